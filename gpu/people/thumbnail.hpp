#pragma once

#include "core/settings/launch_shape.hpp"
#include "gpu/image/planes.hpp"

// A tiny copy of the frame, which tells a cut or the next photograph from movement.

namespace voxscope::people {

constexpr int kThumbnailSide = 8;
using Thumbnail = std::array<float, std::size_t{kThumbnailSide} * kThumbnailSide>;

inline const NamedKernel kThumbnail{"people.thumbnail", "mask", {8, 8}};

struct ThumbnailPixel {
  DeviceView<const u8> plane;
  Thumbnail* thumbnail;

  VOXSCOPE_HD void operator()(int x, int y) const {
    constexpr int kTaps = 6, kSteps = 2 * kTaps * kThumbnailSide;
    int sum = 0;
    VOXSCOPE_UNROLL
    for (int i = 0; i < kTaps * kTaps; ++i) {
      sum += plane((2 * (x * kTaps + i % kTaps) + 1) * plane.extent.x / kSteps,
                   (2 * (y * kTaps + i / kTaps) + 1) * plane.extent.y / kSteps);
    }
    (*thumbnail)[y * kThumbnailSide + x] = static_cast<float>(sum) / (kTaps * kTaps);
  }
};

/// By their correlation, which a change of exposure leaves alone.
inline bool show_one_scene(const Thumbnail& a, const Thumbnail& b) {
  constexpr double kLeastCorrelation = 0.8, kBlankVariance = 4;
  double mean_a = 0, mean_b = 0, aa = 0, ab = 0, bb = 0;
  const double share = 1.0 / static_cast<double>(a.size());
  for (std::size_t i = 0; i < a.size(); ++i) {
    mean_a += share * a[i], mean_b += share * b[i];
    aa += share * a[i] * a[i], ab += share * a[i] * b[i], bb += share * b[i] * b[i];
  }
  const auto centred = [](double product, double means) { return product - means + kBlankVariance; };
  return centred(ab, mean_a * mean_b) >
         kLeastCorrelation * std::sqrt(centred(aa, mean_a * mean_a) * centred(bb, mean_b * mean_b));
}

}  // namespace voxscope::people
