#pragma once

#include "core/camera/depth_sensor.hpp"
#include "gpu/depth/margins.hpp"
#include "gpu/image/device_frame.hpp"

namespace voxscope {

/// Redraws a depth sensor's image as the camera beside it would see it.
class Registration {
 public:
  /// The picture to register to, not mirrored.
  struct Target {
    Size2 size;
    Pinhole pinhole;
    Margins margins;
  };

  explicit Registration(Device& device) : device_(device) {}

  /// The result has the format and the units of `depth`, and is 0 where the sensor saw nothing.
  DeviceFrame run(const DeviceFrame& depth, float units_per_metre, const DepthSensor& sensor,
                  const Target& target);

 private:
  Device& device_;
  Buffer<u32> nearest_{device_};
  Buffer<std::byte> registered_{device_};
};

}  // namespace voxscope
