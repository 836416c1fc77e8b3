#include "app/formats/volume_file.hpp"

#include <fmt/core.h>

#include "app/formats/input_file.hpp"
#include "app/formats/nrrd.hpp"
#include "app/formats/tiff.hpp"
#include "app/formats/vox.hpp"
#include "core/error.hpp"

namespace voxscope {

namespace fs = std::filesystem;

bool is_volume_file(const fs::path& file) { return lower_extension(file) == ".vox" || is_nrrd_file(file); }

bool is_nrrd_file(const fs::path& file) {
  return lower_extension(file) == ".nrrd" || lower_extension(file) == ".nhdr";
}

bool is_tiff_file(const fs::path& file) {
  return lower_extension(file) == ".tif" || lower_extension(file) == ".tiff";
}

bool is_tiff_stack(const fs::path& file) {
  std::error_code ignored;
  return is_tiff_file(file) && fs::is_regular_file(file, ignored) && TiffReader(file).page_count() > 1;
}

Volume read_volume(const fs::path& file) {
  if (lower_extension(file) == ".vox") return parse_vox(read_file(file, kMaxVoxFileBytes), file.string());
  if (is_tiff_file(file)) return TiffReader(file).read_stack();
  if (!is_nrrd_file(file))
    throw Error(fmt::format("{}: not a volume; give a .vox, .nrrd, .nhdr or .tif file", file.string()));
  std::ifstream stream = open_input(file);
  return parse_nrrd(stream, file);
}

}  // namespace voxscope
