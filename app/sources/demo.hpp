#pragma once

#include <array>
#include <vector>

#include "core/geometry.hpp"

namespace voxscope {

// The truth about the generated sources, for tests: `demo`, `demo:WxH`, `demo:WxH@FPS` and `demo:oct`.

constexpr Size2 kDemoSize{640, 360};
constexpr double kDemoRate = 30;

struct DemoBall {
  Vec2f centre;  ///< In pixels, whose centres are whole numbers.
  float radius = 0;
  Rgba colour{};  ///< Fully lit. Shading keeps the hue; the background has little saturation.
};

/// The balls from back to front. The first two are red and their paths cross; each other has its own hue.
std::vector<DemoBall> demo_balls(Size2 size, double time_s);

constexpr Size2 kDemoOctSize{1024, 1000};  ///< Samples by lines.

/// The depths, in bins of the transform, of the phantom's bright interfaces, from the top.
std::array<float, 4> demo_oct_depths(i64 frame, int line);

}  // namespace voxscope
