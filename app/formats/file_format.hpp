#pragma once

#include <filesystem>
#include <string_view>

namespace voxscope {

/// Which reader takes a file.
enum class FileKind {
  Tiff,
  Fits,
  Picture,  ///< PNG, JPEG and the others that OpenCV decodes.
  Heif,     ///< HEIC, and AVIF that is no animation.
  Nrrd,
  Vox,
  World,    ///< A scan that voxscope has saved.
  Foreign,  ///< A known format that voxscope does not read.
  Other,    ///< Left to FFmpeg.
};

struct FileFormat {
  FileKind kind = FileKind::Other;
  std::string_view name;    ///< Empty unless the content showed it.
  std::string_view remedy;  ///< How to convert a foreign one.

  bool is_stack() const { return kind == FileKind::Tiff || kind == FileKind::Fits; }
  bool is_image() const { return is_stack() || kind == FileKind::Picture || kind == FileKind::Heif; }
  bool is_volume() const { return kind == FileKind::Nrrd || kind == FileKind::Vox; }
};

/// What the extension promises, in any case.
FileFormat format_by_name(const std::filesystem::path& file);
/// What the first bytes show. The name decides where they show nothing, and for a pipe, which is not read.
FileFormat format_of(const std::filesystem::path& file);
/// Likewise, but a foreign format is an Error that says how to convert it.
FileFormat readable_format_of(const std::filesystem::path& file);

}  // namespace voxscope
