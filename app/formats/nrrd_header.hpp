#pragma once

#include <filesystem>
#include <istream>
#include <string_view>
#include <vector>

#include "core/frames/volume.hpp"

namespace voxscope {

enum class NrrdEncoding { Raw, Gzip, Bzip2, Text };

struct NrrdHeader {
  Volume shape;  ///< All but the data. It is within the limits.
  NrrdEncoding encoding = NrrdEncoding::Raw;
  bool big_endian = false;
  i64 line_skip = 0;
  i64 byte_skip = 0;  ///< After decompression. -1: the data is the last bytes.
  /// Each holds an equal share of the voxels. None: the data follows the header.
  std::vector<std::filesystem::path> data_files;
};

/// The key-value line that marks `Volume::is_picture_stack`. Other readers ignore it.
constexpr std::string_view kNrrdPicturesLine = "voxscope_slices:=pictures";

/// The format's own name for a type.
std::string_view nrrd_name_of(VoxelType type);

/// Leaves the stream after the header. Errors name `file`, and data files are found beside it.
NrrdHeader parse_nrrd_header(std::istream& stream, const std::filesystem::path& file);

}  // namespace voxscope
