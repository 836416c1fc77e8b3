#include "gpu/reference/naive.hpp"

#include <algorithm>

namespace voxscope::naive {
namespace {

template <class Visit>
void in_raster_order(Size3 size, const Visit& visit) {
  for (int z = 0; z < size.z; ++z)
    for (int y = 0; y < size.y; ++y)
      for (int x = 0; x < size.x; ++x) visit(Vec3i{x, y, z});
}

}  // namespace

std::vector<u32> label_solids(Size3 size, int connectivity, const IsSolid& is_solid) {
  constexpr u32 kWaiting = ~0U;
  std::vector<Vec3i> steps;
  in_raster_order({3, 3, 3}, [&](Vec3i corner) {
    const Vec3i step = corner - thrice(1);
    if (dot(step, step) <= (connectivity == 6 ? 1 : (connectivity == 18 ? 2 : 3))) steps.push_back(step);
  });
  std::vector<u32> labels(size.count());
  in_raster_order(size, [&](Vec3i at) { labels[size.index_of(at)] = is_solid(at) ? kWaiting : 0; });
  u32 count = 0;
  in_raster_order(size, [&](Vec3i seed) {
    if (labels[size.index_of(seed)] != kWaiting) return;
    labels[size.index_of(seed)] = ++count;
    for (std::vector<Vec3i> open{seed}; !open.empty();) {
      const Vec3i at = open.back();
      open.pop_back();
      for (const Vec3i step : steps) {
        if (!size.contains(at + step) || labels[size.index_of(at + step)] != kWaiting) continue;
        labels[size.index_of(at + step)] = count;
        open.push_back(at + step);
      }
    }
  });
  return labels;
}

std::vector<ObjectSums> measure_objects(Size3 size, const std::vector<u32>& labels,
                                        const std::function<double(Vec3i)>& value) {
  std::vector<ObjectSums> rows(std::ranges::max(labels));
  in_raster_order(size, [&](Vec3i at) {
    if (labels[size.index_of(at)] == 0) return;
    ObjectSums& sums = rows[labels[size.index_of(at)] - 1];
    const auto [x, y, z] = at.as<u64>();
    ++sums.voxels, sums.x += x, sums.y += y, sums.z += z;
    if (size.z == 1) sums.xx += x * x, sums.xy += x * y, sums.yy += y * y;
    sums.total += value(at);
    sums.not_least = std::max(sums.not_least, ~rank_of(value(at)));
    sums.greatest = std::max(sums.greatest, rank_of(value(at)));
    for (int axis = 0; axis < 3; ++axis) {
      sums.not_low[axis] = std::max<u32>(sums.not_low[axis], ~at[axis]);
      sums.high[axis] = std::max<u32>(sums.high[axis], at[axis]);
    }
  });
  return rows;
}

}  // namespace voxscope::naive
