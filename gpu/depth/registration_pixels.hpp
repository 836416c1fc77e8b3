#pragma once

#include "core/camera/depth_sensor.hpp"
#include "core/settings/launch_shape.hpp"
#include "gpu/depth/margins.hpp"
#include "gpu/device/intrinsics.hpp"

namespace voxscope {

namespace kernels {
inline const NamedKernel kRegister{"register", "rectify", kTile};
}  // namespace kernels

/// Offers a reading to each pixel of the picture that its own pixel covers. The nearest wins.
template <class T>
struct SplatReading {
  DeviceView<const T> stored;
  float units_per_metre;
  DepthSensor sensor;
  Pinhole pinhole;
  DeviceView<u32> nearest;  ///< The complement of a depth's bits, so 0 is none.

  VOXSCOPE_HD void operator()(int x, int y) const {
    // A little over half a pixel, which closes the cracks that parallax opens on a slope.
    constexpr float kReach = 0.6F, kWidest = 64;
    const T value = stored(x, y);
    const float depth = static_cast<float>(value) / units_per_metre;
    if (!(depth > 0 && depth < INFINITY) || (std::is_integral_v<T> && value == 0xFFFF)) return;
    Vec2f low{INFINITY, INFINITY}, high{-INFINITY, -INFINITY};
    for (int corner = 0; corner < 4; ++corner) {
      const Vec3f point = sensor.point(static_cast<float>(x) + ((corner & 1) != 0 ? kReach : -kReach),
                                       static_cast<float>(y) + ((corner & 2) != 0 ? kReach : -kReach), depth);
      if (!(point.z > 0)) return;
      const Vec2f at = pinhole.project(point);
      low = {lesser(at.x, low.x), lesser(at.y, low.y)};
      high = {greater(at.x, high.x), greater(at.y, high.y)};
    }
    if (!(high.x - low.x < kWidest && high.y - low.y < kWidest)) return;
    const u32 key = ~bits_as<u32>(sensor.point(static_cast<float>(x), static_cast<float>(y), depth).z);
    const Range<int> columns = between(low.x, high.x, nearest.extent.x),
                     rows = between(low.y, high.y, nearest.extent.y);
    for (int row = rows.low; row <= rows.high; ++row)
      for (int column = columns.low; column <= columns.high; ++column) atomic_max(&nearest(column, row), key);
  }

  /// The pixels of a side whose centres lie between two places.
  VOXSCOPE_HD static Range<int> between(float low, float high, int side) {
    const auto last = static_cast<float>(side - 1);
    return {static_cast<int>(ceilf(clamped(low, 0.0F, last + 1))),
            static_cast<int>(floorf(clamped(high, -1.0F, last)))};
  }
};

template <class T>
struct StoreNearest {
  DeviceView<const u32> nearest;
  float units_per_metre;
  Margins margins;
  DeviceView<T> stored;

  VOXSCOPE_HD void operator()(int x, int y) const {
    const u32 key = nearest(x, y);
    const float value = key == 0 || margins.contain(x, y) ? 0 : bits_as<float>(~key) * units_per_metre;
    stored(x, y) = static_cast<T>(std::is_integral_v<T> ? clamped(value + 0.5F, 0.0F, 65535.0F) : value);
  }
};

}  // namespace voxscope
