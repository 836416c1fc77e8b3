#include <nanovdb/util/GridBuilder.h>

#include "bench/peers/nanovdb.hpp"

namespace voxscope::bench {

std::vector<std::byte> nanovdb_grid(const VoxelModel& model) {
  nanovdb::GridBuilder<float> builder(0);
  auto accessor = builder.getAccessor();
  for (const VoxelModel::Voxel& voxel : model.voxels) accessor.setValue({voxel.x, voxel.y, voxel.z}, 1);
  builder.setStats(nanovdb::StatsMode::BBox);
  builder.setChecksum(nanovdb::ChecksumMode::Disable);
  const auto handle = builder.getHandle();
  const auto* bytes = reinterpret_cast<const std::byte*>(handle.data());
  return {bytes, bytes + handle.size()};
}

}  // namespace voxscope::bench
