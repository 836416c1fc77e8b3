#pragma once

#include <string>

#include "gpu/reference/patterns.hpp"

namespace voxscope::bench {

using patterns::Bgr;

constexpr Size2 k1080p{1920, 1080};
constexpr Size2 k4k{3840, 2160};

/// The two photographs at 1080p, or generated stand-ins where a path is empty.
struct Inputs {
  Inputs(const std::string& label_photo, const std::string& voxel_photo, const std::string& person_photo);

  HostImage<u8> grey;
  HostImage<Bgr> colour;
  HostImage<Bgr> portrait;  ///< 1080 pixels high. Empty if its file is missing.
  int grey_median = 0;
};

/// An image of another size: cropped, or continued by mirrored copies.
template <class T>
HostImage<T> tiled(const HostImage<T>& image, Size2 size) {
  const auto folded = [](int at, int side) { return at / side % 2 == 0 ? at % side : side - 1 - at % side; };
  return patterns::draw<T>(
      size, [&](int x, int y) { return image(folded(x, image.size.width), folded(y, image.size.height)); });
}

HostImage<u8> above(const HostImage<u8>& grey, int level);

using patterns::rgb_of;

}  // namespace voxscope::bench
