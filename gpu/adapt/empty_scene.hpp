#pragma once

#include "core/frames/frame_set.hpp"
#include "gpu/adapt/sketchpad.hpp"

namespace voxscope {

/// The background of some footage with the animals taken out, however long they rest.
struct EmptyScene {
  Image picture;
  bool are_dark = false, are_bright = false;  ///< Neither, if there are both kinds or they differ in colour.
  std::vector<Vec2i> still;  ///< The places of animals that never leave them, known only by their contrast.
  std::vector<Sketch> differences;  ///< Of some of the frames from the picture.
  float noise = 0;                  ///< Of those.
  float least_contrast = 0;         ///< That stands out from their noise.
  float brightness = 0;             ///< Of the picture's lighter parts.
};

/// Starts from the frames' median. Where an animal rested, it takes a frame in which the animal had left. If
/// fewer than `animals` move, it paints out the likeliest things that never do. The frames are plain and
/// alike.
EmptyScene empty_scene(Sketchpad& pad, const std::vector<Image>& frames, const Settings& settings);

}  // namespace voxscope
