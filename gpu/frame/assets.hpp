#pragma once

#include "core/camera/camera_model.hpp"
#include "core/camera/pose.hpp"
#include "core/frames/frame_set.hpp"
#include "core/results/requests.hpp"
#include "gpu/render/drawing.hpp"

namespace voxscope {

/// What the files that the settings name hold.
struct Assets {
  OctCurves curves;
  Backdrop backdrop;
  std::shared_ptr<const Calibration> calibration;
  std::shared_ptr<const std::vector<TimedPose>> poses;
  Image reference;  ///< The fixed background. It owns its pixels.
};

}  // namespace voxscope
