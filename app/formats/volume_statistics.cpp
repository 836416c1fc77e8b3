#include "app/formats/volume_statistics.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

namespace voxscope {
namespace {

using Number = VolumeStatistics::Number;

Number number_of(__int128 value) {
  if (value == static_cast<i64>(value)) return static_cast<i64>(value);
  if (value == static_cast<u64>(value)) return static_cast<u64>(value);
  return static_cast<double>(value);
}

Number number_of(long double value) { return static_cast<double>(value); }

template <class T>
VolumeStatistics statistics_of_values(std::span<const T> values) {
  using Wide = std::conditional_t<std::is_integral_v<T>, __int128, long double>;
  T low = std::numeric_limits<T>::max();
  T high = std::numeric_limits<T>::lowest();
  // Within the limit on voxels, sums of the smaller integers fit 64 bits, which vectorise.
  std::conditional_t<std::is_integral_v<T> && sizeof(T) <= 4, i64, Wide> sum = 0;
  for (const T value : values) {
    if (!std::isfinite(value)) continue;
    low = lesser(low, value);
    high = greater(high, value);
    sum += value;
  }
  if (low > high) low = high = 0;
  return {values.size(), number_of(static_cast<Wide>(low)), number_of(static_cast<Wide>(high)),
          number_of(static_cast<Wide>(sum))};
}

}  // namespace

VolumeStatistics statistics_of(const Volume& volume) {
  VolumeStatistics statistics = with_voxel_type(volume.type, [&](auto zero) {
    using T = decltype(zero);
    return statistics_of_values<T>({reinterpret_cast<const T*>(volume.data.data()), volume.size.count()});
  });
  if (!volume.palette.empty()) statistics.voxels -= std::ranges::count(volume.data, std::byte{0});
  return statistics;
}

}  // namespace voxscope
