#pragma once

#include <filesystem>
#include <string_view>

#include "core/frames/volume.hpp"

// MagicaVoxel's .vox.

namespace voxscope {

constexpr std::size_t kMaxVoxFileBytes = std::size_t{1} << 30;

/// The visible voxels of the first animation frame, as palette indices in their bounding box.
/// Errors start with `source`.
Volume parse_vox(std::string_view bytes, std::string_view source);

/// Splits the model into pieces of at most 256 a side and reduces its colours to 255.
void write_vox(const std::filesystem::path& file, const VoxelModel& model);

}  // namespace voxscope
