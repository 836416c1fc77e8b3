#include "app/formats/volume_statistics.hpp"

#include <algorithm>
#include <limits>
#include <span>

namespace voxscope {

void VolumeStatistics::add(const std::byte* values, std::size_t count, VoxelType type) {
  voxels += count;
  with_voxel_type(type, [&]<class T>(T) {
    are_whole = are_whole && std::is_integral_v<T>;
    T low = std::numeric_limits<T>::max(), high = std::numeric_limits<T>::lowest();
    // Within the limit on voxels, sums of the smaller integers fit 64 bits, which vectorise.
    using Whole = std::conditional_t<sizeof(T) <= 4, i64, __int128>;
    std::conditional_t<std::is_integral_v<T>, Whole, long double> total = 0;
    for (const T value : std::span(reinterpret_cast<const T*>(values), count)) {
      if (!std::isfinite(value)) continue;
      low = lesser(low, value);
      high = greater(high, value);
      total += value;
    }
    if (low > high) return;
    min = lesser<long double>(min, low);
    max = greater<long double>(max, high);
    sum += static_cast<long double>(total);
  });
}

VolumeStatistics statistics_of(const Volume& volume) {
  VolumeStatistics statistics;
  statistics.add(volume.data.data(), volume.size.count(), volume.type);
  if (!volume.palette.empty()) statistics.voxels -= std::ranges::count(volume.data, std::byte{0});
  return statistics;
}

}  // namespace voxscope
