#pragma once

#include "core/results/requests.hpp"

namespace voxscope::ui {

/// The zoom and pan of the 2D view. At first the whole frame fits, and it keeps fitting as sizes change.
class PictureFraming {
 public:
  /// The origin and scale that show `frame` in `view` pixels.
  PictureRequest request(Size2 frame, Size2 view) const;
  /// Zooms so that the frame position under `anchor`, in the view's pixels, stays there.
  void zoom(float factor, Vec2f anchor, Size2 frame, Size2 view);
  /// Follows a drag of the view's pixels.
  void pan(Vec2f pixels, Size2 frame, Size2 view);
  /// How many times taller than wide a frame's pixel is.
  void set_stretch(float stretch) { stretch_ = clamped(stretch, 1.0F / 64, 64.0F); }

  bool operator==(const PictureFraming&) const = default;
  bool fits() const { return zoom_ == 1; }

 private:
  void keep_in_sight(Size2 frame, Size2 view);

  float fitting_scale(Size2 frame, Size2 view) const;

  float zoom_ = 1, stretch_ = 1;
  Vec2f centre_{0.5F, 0.5F};  ///< In fractions of the frame.
};

Vec2f to_frame(const PictureRequest& picture, Vec2f in_view);
Vec2f to_view(const PictureRequest& picture, Vec2f in_frame);
/// The frame's pixels that a drag between two frame positions touches.
Rect pixels_between(Vec2f from, Vec2f to, Size2 frame);

}  // namespace voxscope::ui
