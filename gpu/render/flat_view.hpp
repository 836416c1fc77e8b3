#pragma once

#include "gpu/frame/current_frame.hpp"
#include "gpu/people/landmark_marks.hpp"
#include "gpu/render/canvas.hpp"
#include "gpu/render/point_colours.hpp"

namespace voxscope {

/// Whether a 2D view shows anything of the segments.
bool shows_segments(const PictureRequest& request);

/// The distances at the ends of the colour map for depth. Waits for its answer.
Range<float> depth_scale(CurrentFrame& frame);
PointColours point_colours(CurrentFrame& frame);

/// One 2D view.
class FlatView {
 public:
  explicit FlatView(Device& device) : device_(device), canvas_(device) {}

  Drawing draw(CurrentFrame& frame, const PictureRequest& request, const DrawTarget& target);
  Canvas& canvas() { return canvas_; }

 private:
  Device& device_;
  Canvas canvas_;
  LandmarkMarks landmarks_{device_};
  Version<Stamp, Stamp, Stamp, PictureRequest, ColourSpace, int, Size2> picture_;
};

}  // namespace voxscope
