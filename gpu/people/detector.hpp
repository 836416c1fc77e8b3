#pragma once

#include "gpu/people/crop_network.hpp"

namespace voxscope::people {

/// The crop for the pose network, from the middle of the hips and a point on a circle round the whole body.
inline Crop body_crop(Vec2f hips, Vec2f top, bool mirrored) { return {hips, (top - hips) * 1.25F, mirrored}; }

struct Detection {
  float score = 0;
  Vec2f face;
  Crop body;
};

/// Overlapping upright squares that cover a frame. Their side is `share` of its shorter one.
std::vector<Crop> tiles_of(Size2 frame, float share, bool mirrored);

/// Says where people may be.
class Detector {
 public:
  Detector(Device& device, const Models& models);

  /// The people whom a shot shows, the surest first. Waits for its answer.
  std::vector<Detection> detect(Planes<const u8> frame, const Shot& shot, const Owners& owners);

 private:
  Device& device_;
  CropNetwork network_;
  std::vector<Vec2f> anchors_;  ///< In pixels of the input.
};

}  // namespace voxscope::people
