#pragma once

#include <array>
#include <vector>

#include "core/base/geometry.hpp"
#include "core/camera/camera_model.hpp"
#include "core/camera/pose.hpp"

namespace voxscope {

// The truth about the generated sources, for tests: `demo`, `demo:WxH`, `demo:WxH@FPS`, `demo:oct`,
// `demo:room` and `demo:stereo`. That about `demo:dancer` is in gpu/reference/dancer.hpp.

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

constexpr Size2 kDemoDancerSize{640, 480};

constexpr Size2 kDemoRoomSize{640, 480};
constexpr Pinhole kDemoRoomCamera{500, 500, 319.5F, 239.5F};
constexpr float kDemoRoomBaseline = 0.1F;
constexpr int kDemoRoomFrames = 240;

/// Of the camera, or the left one. It starts and ends at the origin.
Pose demo_room_pose(double time_s);
/// From a point to the nearest surface, in metres.
float demo_room_distance(Vec3f point);

}  // namespace voxscope
