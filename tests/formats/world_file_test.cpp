#include "app/formats/world_file.hpp"

#include <sstream>

#include "tests/support/errors.hpp"
#include "tests/support/files.hpp"

namespace voxscope::test {
namespace {

/// A wall 1 m before a camera at 500000, 5400000, 300, in voxels of 5 cm.
constexpr const char* kWall = "tests/formats/fixtures/wall-v1.vxworld";

Scan parsed(const std::string& bytes) {
  std::istringstream stream(bytes);
  return parse_world(stream, "a.vxworld");
}

TEST(WorldFile, Version1OpensWholeAndIsWrittenBackAlike) {
  const Scan scan = read_world(kWall);
  EXPECT_EQ(scan.voxel_m, 0.05);
  ASSERT_EQ(scan.path.size(), 1U);
  EXPECT_EQ(scan.path[0].pose.position, (Vec3<double>{500000, 5400000, 300}));
  EXPECT_EQ(scan.keyframes.at(0).depth_and_luma->pixels.at(5).x, 20);
  EXPECT_EQ(scan.blocks.at(0)->places.size(), 4U);
  const ScratchFolder folder;
  write_world(folder / "a.vxworld", scan);
  EXPECT_EQ(contents_of(folder / "a.vxworld"), contents_of(kWall));
}

TEST(WorldFile, AnyDamageIsNamed) {
  const std::string whole = contents_of(kWall);
  for (std::size_t at = 12; at < whole.size(); at += at < 200 ? 1 : 997) {
    EXPECT_ERROR(parsed(whole.substr(0, at)), "a.vxworld: the saved world is damaged");
    std::string changed = whole;
    changed[at] ^= 0x40;
    EXPECT_ERROR(parsed(changed), "damaged");
  }
  EXPECT_ERROR(parsed(whole + "more"), "follows its end");
  EXPECT_ERROR(parsed(std::string(whole).replace(8, 1, "\2")), "version 2");
  EXPECT_ERROR(parsed("something else"), "no saved world");
}

}  // namespace
}  // namespace voxscope::test
