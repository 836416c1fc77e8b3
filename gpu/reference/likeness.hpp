#pragma once

#include <cstdlib>

#include "core/base/view.hpp"

namespace voxscope {

/// The share of pixels in which two pictures of one size differ by more than `tolerance` in any channel. The
/// backends' shading differs in rounding, and in the odd ray that grazes an edge.
inline double unlike_share(const HostImage<Rgba>& a, const HostImage<Rgba>& b, int tolerance = 4) {
  std::size_t unlike = 0;
  for (std::size_t i = 0; i < a.pixels.size(); ++i) {
    const auto differs = [&](u8 Rgba::* channel) {
      return std::abs(a.pixels[i].*channel - b.pixels.at(i).*channel) > tolerance;
    };
    unlike += differs(&Rgba::red) || differs(&Rgba::green) || differs(&Rgba::blue) ? 1 : 0;
  }
  return static_cast<double>(unlike) / static_cast<double>(a.pixels.size());
}

}  // namespace voxscope
