#pragma once

#include <filesystem>
#include <optional>

#include "core/frames/volume.hpp"

namespace voxscope {

/// Whether it is a .vox or NRRD file, by its content or else by its name.
bool is_volume_file(const std::filesystem::path& file);
/// Whether the name ends in .nrrd or .nhdr, in any case.
bool is_nrrd_file(const std::filesystem::path& file);
/// Whether the name ends in .tif or .tiff, in any case.
bool is_tiff_file(const std::filesystem::path& file);
/// Whether it is a TIFF or FITS file of several slices. Throws an Error for a damaged one.
bool is_tiff_stack(const std::filesystem::path& file);

/// Reads a .vox, an NRRD, or the pictures of a TIFF or FITS file. Throws an Error that names the file and
/// the cause.
Volume read_volume(const std::filesystem::path& file, std::optional<int> channel = {});

}  // namespace voxscope
