#pragma once

#include "gpu/segment/mode.hpp"

namespace voxscope {

/// Blurs the grey values, or turns them into how far each pixel stands out from its ground.
class Contrast {
 public:
  explicit Contrast(Device& device) : device_(device) {}

  /// Whether the values will be measured from a ground, so that objects are high even if they are dark.
  static bool has_ground(const ModeInput& input);
  /// Enqueues the steps that the settings ask for. Without data if they ask for none.
  FilteredValues run(const ModeInput& input);
  /// Drops the pixels that are no higher than half of the highest within `radius`.
  void keep_upper_half(int radius, DeviceView<u8> mask);

 private:
  void blur(DeviceView<u16> to, float sigma);
  /// The least or greatest in each square. It returns one of the two scratch planes.
  DeviceView<u16> extremes(DeviceView<const u16> from, int radius, bool least);
  void subtract(DeviceView<const u16> ground);

  Device& device_;
  Buffer<u16> values_{device_};
  std::array<Buffer<u16>, 2> scratch_{Buffer<u16>(device_), Buffer<u16>(device_)};
};

}  // namespace voxscope
