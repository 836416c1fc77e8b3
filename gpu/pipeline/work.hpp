#pragma once

#include <memory>

#include "core/results/objects.hpp"
#include "core/results/people.hpp"
#include "core/results/report.hpp"
#include "core/results/requests.hpp"
#include "gpu/render/drawing.hpp"

namespace voxscope {

/// What a caller needs of the current input. Only that is computed, and whatever is up to date costs nothing.
struct Work {
  bool segments = false;                  ///< Measure.
  bool tracks = false;                    ///< Measure and track.
  bool paths = false;                     ///< With `tracks`: keep recent paths too.
  Landmarks landmarks = Landmarks::Pose;  ///< With either, if the segments are people.
  bool scene = false;                     ///< Build the 3D view's scene even if it is not drawn.
  DrawTarget scene_target;
  Highlight highlight;  ///< In the scene. With `tracks`, its track's segment is marked in both views.
  float yaw = 0;  ///< Degrees by which a sway or a turn has carried the camera on from the settings' orbit.
  Orbit framing;  ///< Its zoom and its pan are laid over that orbit too.
  DrawTarget picture_target;
  PictureRequest picture;
  bool refine = true;   ///< Improve a scene's picture that has not changed.
  bool keep_up = true;  ///< Take what the settings' view of a later frame needs of this one.
};

/// What finished work gives. A part that nothing needed is empty.
struct Results {
  std::shared_ptr<const Analysis> analysis;
  SceneReport scene;
  Drawing scene_picture, picture;
  std::optional<Range<float>> depths;      ///< At the ends of the picture's colours, if it is of distances.
  std::shared_ptr<const Objects> objects;  ///< Of a volume, if the settings ask for them.
  std::shared_ptr<const std::vector<Person>> people;  ///< With the analysis, if the segments are people.
};

}  // namespace voxscope
