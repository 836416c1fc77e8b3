#pragma once

#include <optional>
#include "gpu/depth/depth_map.hpp"
#include "gpu/depth/stereo.hpp"
#include "gpu/device/bounds.hpp"
#include "gpu/image/device_frame.hpp"

namespace voxscope {

/// Where a frame's points lie, in metres. Both boxes are empty if it has none.
struct DepthSurvey {
  Range<Vec3f> all, most;
  float median_depth = 0;
};

/// Turns a sensor's values or a pair's disparities into metres.
class DepthStage {
 public:
  /// How the result is laid out. The pinhole is that of the picture, so mirrored if that is.
  struct Form {
    const CameraModel& camera;
    std::optional<Range<float>> range;
    bool mirror;
  };

  explicit DepthStage(Device& device) : device_(device) {}

  DepthMap of_sensor(const DeviceFrame& stored, float units_per_metre, const Form& form);
  DepthMap of_pair(const Disparities& found, const Form& form);
  /// Waits for its answer.
  DepthSurvey survey(const DepthMap& depth);

 private:
  Device& device_;
  Buffer<float> metres_{device_}, measured_{device_}, disparities_{device_};
  Buffer<Vec3f> samples_{device_};
  Buffer<Bounds> bounds_{device_};
};

}  // namespace voxscope
