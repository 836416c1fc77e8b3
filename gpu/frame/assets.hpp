#pragma once

#include "core/camera/camera_model.hpp"
#include "core/camera/pose.hpp"
#include "core/frames/frame_set.hpp"
#include "core/results/requests.hpp"
#include "gpu/networks/models.hpp"
#include "gpu/render/drawing.hpp"

namespace voxscope {

/// What the files that the settings name hold.
struct Assets {
  OctCurves curves;
  Backdrop backdrop;
  std::shared_ptr<const Calibration> calibration;
  std::shared_ptr<const std::vector<TimedPose>> poses;
  Image reference;                       ///< The fixed background. It owns its pixels.
  Stamp background = 0;                  ///< Changes when the user resets the background. 0: never yet.
  std::shared_ptr<const Models> models;  ///< Null until a mode seeks people, and where there are none.
};

/// What work is done under. Neither part ever changes, so each job in flight keeps its own.
struct Configuration {
  explicit Configuration(Settings chosen = {}, Assets read = {})
      : settings(std::make_shared<const Settings>(std::move(chosen))),
        assets(std::make_shared<const Assets>(std::move(read))) {}

  std::shared_ptr<const Settings> settings;
  std::shared_ptr<const Assets> assets;
};

}  // namespace voxscope
