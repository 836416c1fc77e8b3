#include <fmt/core.h>

#include "app/formats/volume_file.hpp"
#include "app/formats/volume_statistics.hpp"
#include "core/base/text.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/files.hpp"

namespace voxscope::test {
namespace {

/// Checks each row of a folder's expected.tsv against the columns that `describe` gives.
template <class Describe>
void expect_table(const std::string& folder, const Describe& describe) {
  const std::string table = contents_of(data_file(folder) / "expected.tsv");
  const std::vector<std::string_view> rows = words_of(table, "\n");
  ASSERT_GT(rows.size(), 1U);
  for (std::size_t row = 1; row < rows.size(); ++row) {
    const std::vector<std::string_view> cells = words_of(rows[row]);
    const std::filesystem::path file = data_file(folder) / cells[0];
    if (cells[1] == "refused") {
      EXPECT_ERROR(read_volume(file), file.string());
      continue;
    }
    const Volume volume = read_volume(file);
    const std::string size = fmt::format("{}x{}x{}", volume.size.x, volume.size.y, volume.size.z);
    EXPECT_EQ(fmt::format("{}\t{}", cells[0], describe(size, statistics_of(volume))), rows[row]);
  }
}

TEST(PublicData, VoxFilesMatchTheirTable) {
  SKIP_WITHOUT_DATA();
  expect_table("vox", [](const std::string& size, const VolumeStatistics& of) {
    return fmt::format("{}\t{}", of.voxels, size);
  });
}

TEST(PublicData, NrrdFilesMatchTheirTable) {
  SKIP_WITHOUT_DATA();
  expect_table("nrrd", [](const std::string& size, const VolumeStatistics& of) {
    return fmt::format("{}\t{:.0f}\t{:.0f}\t{:.0f}", size, of.min, of.max, of.sum);
  });
}

}  // namespace
}  // namespace voxscope::test
