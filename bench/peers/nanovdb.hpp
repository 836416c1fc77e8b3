#pragma once

#include <vector>

#include "gpu/device/buffer.hpp"
#include "gpu/render/ray_pixels.hpp"

namespace voxscope::bench {

constexpr bool kHasNanoVdb = VOXSCOPE_HAS_NANOVDB;

/// A NanoVDB grid with these voxels active.
std::vector<std::byte> nanovdb_grid(const VoxelModel& model);
/// Enqueues exact first hits through NanoVDB's hierarchical DDA.
void nanovdb_first_hits(Device& device, const std::byte* grid, const RayCamera& camera,
                        DeviceView<FirstHit> hits);

}  // namespace voxscope::bench
