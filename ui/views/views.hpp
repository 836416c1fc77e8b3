#pragma once

#include "ui/context.hpp"
#include "ui/widgets/controls.hpp"

// The pipeline draws both pictures. These take the mouse, draw over them and say what to draw next.

namespace voxscope::ui {

/// Each draws a header at the top of `area`, and has the picture fill the rest.
void scene_view(Context& context, Box area);
void picture_view(Context& context, Box area);
/// The 2D view of a volume.
void slice_view(Context& context, Box area);

/// Of the crosshair's lines along x, y and z.
constexpr std::array<ImU32, 3> kAxisColours{rgb(0xf7706a), rgb(0x5fcf8b), rgb(0x56b6f7)};

/// Labels the axes of colour and of time, rings the colour that is pointed at, and draws a volume's
/// crosshair.
void draw_scene_axes(const Context& context, Box area);
/// The ruler, the grid's pitch and the state of a scan, over a scene in metres.
void draw_metric_marks(const Context& context, Box area);
/// While the camera is being calibrated: the corners found, the coverage and what to do next.
void draw_board_guide(const Context& context, Box area);
/// The invitation, the countdown, or why there is neither.
void draw_show_marks(const Context& context, Box area);
void draw_depth_legend(const DepthLegend& legend, Box area);
/// Track numbers and recent paths.
void draw_segment_marks(const Context& context, Box area);

/// What the mouse does in a view. Positions are in the view's pixels.
struct Gesture {
  bool hovered = false;
  bool held = false;  ///< From the press up to and including the release.
  bool released = false, double_clicked = false;
  bool dragged = false;                               ///< It has left the place of the press.
  bool left = false, shift = false, control = false;  ///< At the press.
  Vec2f start, position, moved;
  float zoom = 1;  ///< The factor that the wheel asks for.

  bool clicked() const { return released && left && !dragged; }
};
Gesture gesture_in(Box area);

/// Draws the arena, the zones and the lines, and lets the mouse draw and drag them. Returns whether it took
/// the gesture.
bool edit_places(Context& context, const Gesture& gesture, Box area);
/// Likewise for the 2D ruler. It also draws the scale bar.
bool edit_ruler(Context& context, const Gesture& gesture, Box area);

Box view_header(Box& area);
/// Fills it with a title, a hint where that fits, and a button to reset the view. Returns whether that was
/// pressed.
bool titled_header(const char* name, Box box, std::string_view title, std::string_view hint, bool can_reset,
                   const char* reset_help);
/// Where a point of the frame lies in the window, for the 2D picture on show in `area`.
ImVec2 place_of(const Model& model, Box area, Vec2f in_frame);
/// The same where pixel centres are whole numbers, and the reverse for a position in the view.
ImVec2 place_of_centre(const Model& model, Box area, Vec2f centre);
Vec2f centre_at(const Model& model, Vec2f in_view);
/// Joins points with a line that reads over any picture.
void draw_stroke(std::span<const ImVec2> points, ImU32 colour, bool closed = false);
/// Says why `view` is empty, if it is.
void explain_if_empty(const Context& context, View view, Box area);

}  // namespace voxscope::ui
