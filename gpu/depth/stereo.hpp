#pragma once

#include "gpu/depth/margins.hpp"
#include "gpu/depth/matching.hpp"
#include "gpu/segment/components.hpp"

namespace voxscope {

/// The left image's disparities, in 1 / kDisparityOne of a pixel above `least`, as the camera saw it.
struct Disparities {
  DeviceView<const u16> values;  ///< kNoDisparity only in a margin, or where a whole row has no match.
  DeviceView<const u8> matched;  ///< A bit for each pixel. The others were filled in.
  int least = 0;
};

/// Matches a rectified pair.
class Stereo {
 public:
  explicit Stereo(Device& device) : device_(device) {}

  /// `mirrored` says that the planes are, which is undone. The search starts at `least`, which may be
  /// negative.
  Disparities match(Planes<const u8> left, Planes<const u8> right, bool mirrored, int disparities,
                    int least = 0, const std::array<Margins, 2>& margins = {});

 private:
  void find_winners(int disparities, int least);
  Disparities clean_up(int least, Margins left, Margins right);

  Device& device_;
  Buffer<u8> lumas_{device_}, costs_{device_}, matched_{device_};
  std::array<Buffer<u8>, PathJob::kPaths> sums_{Buffer<u8>(device_), Buffer<u8>(device_), Buffer<u8>(device_),
                                                Buffer<u8>(device_)};
  Buffer<Feature> features_{device_};
  Buffer<u16> found_{device_}, filled_{device_};
  Buffer<u32> right_keys_{device_}, sizes_{device_};
  Components patches_{device_};
};

}  // namespace voxscope
