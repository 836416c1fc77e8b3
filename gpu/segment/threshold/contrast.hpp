#pragma once

#include "core/settings/settings.hpp"
#include "gpu/device/buffer.hpp"

#include <array>

namespace voxscope {

/// Blurs the values of a picture or a volume, or turns them into how far each stands out from its ground.
class Contrast {
 public:
  explicit Contrast(Device& device) : device_(device) {}

  /// Gives the values that the caller is to write. Sizes count in lengths of 1, of which a voxel has `sides`.
  DeviceView<u16> start(Size3 size, Vec3f sides = thrice(1.0F));
  DeviceView<const u16> values() const { return values_.view(); }

  /// Enqueues the steps before the threshold.
  void apply(const ContrastSettings& settings);
  /// Drops the pixels that are no higher than half of the highest within `radius`.
  void keep_upper_half(int radius, DeviceView<u8> mask);
  /// The least or greatest in each square or cube, in a scratch plane. `from` may be the latest such result.
  DeviceView<const u16> extremes(DeviceView<const u16> from, int radius, bool least);

 private:
  void blur(Buffer<u16>& to, float sigma);
  void subtract(DeviceView<const u16> ground);

  Device& device_;
  Vec3f sides_;
  Buffer<u16> values_{device_};
  std::array<Buffer<u16>, 2> scratch_{Buffer<u16>(device_), Buffer<u16>(device_)};
};

/// Whether the steps measure values from a ground, so that objects come out high even if they are dark.
inline bool has_ground(const ContrastSettings& settings) {
  return settings.flatten > 0 || settings.band_pass || settings.half_height > 0;
}

/// The share of Otsu's threshold that applies. Where half height draws the outlines, the threshold need only
/// keep the noise out.
inline int threshold_percent(const ContrastSettings& settings) { return settings.half_height > 0 ? 60 : 100; }

}  // namespace voxscope
