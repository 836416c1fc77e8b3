#include "app/engine/depth_mismatches.hpp"

#include <cmath>

#include "core/base/problem_log.hpp"

namespace voxscope {
namespace {

bool has_readings(const FrameView& depth) {
  for (int y = 0; y < depth.size.height; ++y)
    for (int x = 0; x < depth.size.width; ++x)
      if (const float value = grey_at(depth, x, y); value > 0 && std::isfinite(value)) return true;
  return false;
}

}  // namespace

std::vector<Problem> depth_mismatches(const Settings& settings, const Calibration* calibration,
                                      const FrameSet& frames) {
  if (!gives_depth(frames, settings)) return {};
  CameraModel camera;
  try {
    camera = camera_of(frames, settings, calibration);
  } catch (const Error&) {
    return {};  // The work on the frame fails with it.
  }
  std::vector<Problem> problems;
  if (camera.is_assumed) {
    problems.push_back(remark("depth", "sizes are approximate, since the camera is not calibrated",
                              frames.right ? "give --calibration, or --intrinsics and --baseline"
                                           : "give --calibration or --intrinsics"));
  }
  if (const FrameView& depth = (frames.depth ? frames.depth : frames.colour).view;
      !frames.right && !depth.on_gpu && !has_readings(depth)) {
    problems.push_back(warning("depth", "the depth image is all zero, which means no reading",
                               "check that the sensor is uncovered and within its range"));
  }
  return problems;
}

std::vector<Problem> world_news(const WorldReport& before, const WorldReport& now, const Settings& settings) {
  std::vector<Problem> problems;
  if (now.is_lost && !before.is_lost) {
    const std::string& poses = settings.world.poses_file;
    problems.push_back(
        poses.empty()
            ? warning("world", "tracking is lost, and nothing is fused until it is found",
                      "point the camera at what has been scanned")
            : warning("world", poses + " has no pose for the time of some frames, which are not fused", ""));
  }
  if (now.is_full && !before.is_full)
    problems.push_back(warning("world",
                               "the world has reached its memory budget; it is kept, and grows no further",
                               "raise --world-memory or --voxel-size"));
  return problems;
}

}  // namespace voxscope
