#pragma once

#include "gpu/people/crop_network.hpp"
#include "gpu/people/pose_points.hpp"

namespace voxscope::people {

struct PoseEstimate {
  std::vector<Landmark> landmarks;
  Core core;
  Crop next;           ///< Where to look in the next frame.
  float presence = 0;  ///< That the crop shows a person. This and the next two run from 0 to 1.
  float clarity = 0;   ///< The part of the mask that the network is sure of. Furniture's is blurred.
  float taken = 0;     ///< The part of it that lies on the hidden people.
};

/// Finds the pose and the mask of the person in the middle of each crop.
class PoseEstimator {
 public:
  PoseEstimator(Device& device, const Models& models);

  /// Waits for its answer, and for whatever else has been enqueued.
  std::vector<PoseEstimate> estimate(Planes<const u8> frame, std::span<const Shot> shots,
                                     const Owners& owners);
  /// Of the latest shots: what the network saw, and the logits of each mask in a row.
  DeviceView<const NetworkPixel> pictures() { return network_.network().input(); }
  DeviceView<const float> masks();

 private:
  PoseEstimate read(const Crop& crop, std::size_t shot) const;

  Device& device_;
  CropNetwork network_;
  Readback<PointPlace> places_{device_, std::size_t{kMostPeople} * kModelPoints};
  Readback<MaskCounts> counts_{device_, std::size_t{kMostPeople} * CountMask::kSpans};
};

}  // namespace voxscope::people
