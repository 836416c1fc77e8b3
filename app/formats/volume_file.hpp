#pragma once

#include <filesystem>

#include "core/volume.hpp"

namespace voxscope {

/// Whether the name ends in .vox, .nrrd or .nhdr, in any case.
bool is_volume_file(const std::filesystem::path& file);
/// Whether the name ends in .nrrd or .nhdr, in any case.
bool is_nrrd_file(const std::filesystem::path& file);
/// Whether the name ends in .tif or .tiff, in any case.
bool is_tiff_file(const std::filesystem::path& file);
/// Whether it is a TIFF file of several pages. Throws an Error for a damaged one.
bool is_tiff_stack(const std::filesystem::path& file);

/// Reads a .vox, .nrrd, .nhdr or the pages of a TIFF. Throws an Error that names the file and the cause.
Volume read_volume(const std::filesystem::path& file);

}  // namespace voxscope
