#pragma once

#include "core/base/cached.hpp"
#include "core/camera/camera_model.hpp"
#include "gpu/device/for_each.hpp"
#include "gpu/image/device_frame.hpp"

namespace voxscope {

namespace kernels {
inline const NamedKernel kRectify{"rectify", "rectify", kTile};
}  // namespace kernels

/// Fetches a pixel from where the lens put it.
template <class T>
struct RemapPixel {
  DeviceView<const T> from;
  DeviceView<const Vec2i> remap;
  int samples;  ///< Per pixel.
  bool blends;  ///< Distances must not be blended across an edge, and a margin has none.
  DeviceView<T> to;

  VOXSCOPE_HD void operator()(int x, int y) const {
    const Vec2i last{remap.extent.x - 1, remap.extent.y - 1};
    const Vec2i entry = remap(x, y), place{is_margin(entry) ? ~entry.x : entry.x, entry.y};
    const bool inside = blends || !is_margin(entry);
    const Vec2i nearest{place.x + kRemapOne / 2, place.y + kRemapOne / 2};
    const Vec2i at = blends ? place : Vec2i{nearest.x & -kRemapOne, nearest.y & -kRemapOne};
    for (int sample = 0; sample < samples; ++sample) {
      // Integers, and floats' products in doubles, are exact, so both backends round alike.
      std::conditional_t<std::is_integral_v<T>, u32, double> sum = 0;
      for (int corner = 0; corner < 4 && inside; ++corner) {
        const int weight = share(at.x, corner & 1) * share(at.y, corner >> 1);
        if (weight == 0) continue;
        sum += static_cast<decltype(sum)>(weight) *
               from(clamped((at.x >> kShift) + (corner & 1), 0, last.x) * samples + sample,
                    clamped((at.y >> kShift) + (corner >> 1), 0, last.y));
      }
      constexpr int kWhole = kRemapOne * kRemapOne;
      to(x * samples + sample, y) = static_cast<T>((sum + (std::is_integral_v<T> ? kWhole / 2 : 0)) / kWhole);
    }
  }

 private:
  static constexpr int kShift = 5;
  static_assert(1 << kShift == kRemapOne);
  VOXSCOPE_HD static int share(int at, int side) {
    return side != 0 ? at & (kRemapOne - 1) : kRemapOne - (at & (kRemapOne - 1));
  }
};

/// Undistorts and rectifies one of a frame set's images.
class Rectifier {
 public:
  explicit Rectifier(Device& device) : device_(device) {}

  /// Gives `frame` itself if it is empty or there is no remap.
  DeviceFrame run(const DeviceFrame& frame, const std::shared_ptr<const Remap>& remap, bool blends);
  /// The remap on the device. Without data if there is none.
  DeviceView<const Vec2i> places(const std::shared_ptr<const Remap>& remap);

 private:
  Device& device_;
  Buffer<Vec2i> remap_{device_};
  Cached<DeviceView<const Vec2i>, std::shared_ptr<const Remap>> uploaded_;
  Buffer<std::byte> corrected_{device_}, converted_{device_};
};

}  // namespace voxscope
