#include "core/camera/camera_use.hpp"

#include <fmt/core.h>
#include "core/base/error.hpp"

namespace voxscope {

void check_pinhole(const Pinhole& pinhole, Size2 size, bool is_sized) {
  constexpr float kFarShare = 0.095F, kGrossShare = 0.15F, kLeastFocalInWidths = 0.05F;
  const auto share_off = [](float centre, int side) {
    // Some count from a pixel's corner, or from 1.
    return (std::abs(centre - static_cast<float>(side) / 2) - 0.5F) / static_cast<float>(side);
  };
  const float across = share_off(pinhole.cx, size.width), down = share_off(pinhole.cy, size.height);
  if (is_sized ? lesser(across, down) > kGrossShare : greater(across, down) > kFarShare) {
    throw Error(
        fmt::format("the principal point ({:.4g}, {:.4g}) is far from the middle of these {}x{} frames, so "
                    "it seems to be for "
                    "another resolution; give the numbers for this one, or --cropped if they are right",
                    pinhole.cx, pinhole.cy, size.width, size.height));
  }
  if (const float focal = lesser(pinhole.fx, pinhole.fy);
      focal < kLeastFocalInWidths * static_cast<float>(greater(size.width, size.height))) {
    throw Error(fmt::format("a focal length of {:.4g} is too short for {}x{} frames; give it in pixels",
                            focal, size.width, size.height));
  }
}

}  // namespace voxscope
