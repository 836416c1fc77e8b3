#include "app/formats/volume_file.hpp"

#include <fmt/core.h>

#include "app/formats/file_format.hpp"
#include "app/formats/input_file.hpp"
#include "app/formats/nrrd.hpp"
#include "app/formats/stack_reader.hpp"
#include "app/formats/vox.hpp"
#include "core/base/error.hpp"

namespace voxscope {

namespace fs = std::filesystem;

bool is_volume_file(const fs::path& file) { return format_of(file).is_volume(); }

bool is_nrrd_file(const fs::path& file) { return format_by_name(file).kind == FileKind::Nrrd; }

bool is_tiff_file(const fs::path& file) {
  return lower_extension(file) == ".tif" || lower_extension(file) == ".tiff";
}

bool is_tiff_stack(const fs::path& file) {
  std::error_code ignored;
  return fs::is_regular_file(file, ignored) && format_of(file).is_stack() && open_stack(file)->count() > 1;
}

Volume read_volume(const fs::path& file, std::optional<int> channel) {
  const FileFormat format = readable_format_of(file);
  if (format.is_stack()) return open_stack(file, {.channel = channel, .as_volume = true})->read_volume();
  if (!format.is_volume())
    throw Error(fmt::format("{}: not a volume; give a .vox, .nrrd, .nhdr or .tif file", file.string()));
  check_channel(channel, 1, file.string());
  if (format.kind == FileKind::Vox) return parse_vox(read_file(file, kMaxVoxFileBytes), file.string());
  std::ifstream stream = open_input(file);
  return parse_nrrd(stream, file);
}

}  // namespace voxscope
