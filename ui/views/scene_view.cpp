#include <fmt/core.h>

#include <algorithm>

#include "core/settings/setting_table.hpp"
#include "ui/logic/wording.hpp"
#include "ui/views/views.hpp"
#include "ui/widgets/setting_rows.hpp"

namespace voxscope::ui {
namespace {

constexpr float kDegreesPerUnit = 0.3F;

void scene_header(Context& context, Box box) {
  if (titled_header("scene header", box, choice_labels("view").at(static_cast<std::size_t>(context.view())),
                    "Drag to orbit, right-drag to pan, scroll to zoom",
                    context.settings.orbit != Orbit{} || context.state.steered, "Reset the view (R)."))
    context.reset_camera();
}

void move_camera(Context& context, const Gesture& gesture, Size2 view) {
  Orbit& orbit = context.settings.orbit;
  const SceneFrame& frame = context.model.scene.frame;
  if (gesture.moved != Vec2f{} || gesture.zoom != 1) context.take_camera();
  if (gesture.moved != Vec2f{}) {
    const float degrees = kDegreesPerUnit * 100 / (px(100) * ImGui::GetIO().DisplayFramebufferScale.x);
    orbit = gesture.left && !gesture.shift
                ? turned(frame, orbit, -gesture.moved.x * degrees, gesture.moved.y * degrees)
                : panned(frame, orbit, gesture.moved, view);
  }
  orbit = zoomed(orbit, gesture.zoom);
  if (gesture.double_clicked) context.reset_camera();
}

std::string pick_text(const Context& context, const ScenePick& pick) {
  const ColourSpace space = context.settings.colours.space;
  if (pick.colour) {
    return fmt::format("{} {}   {} {}   {} {}", channel_name(space, 0), pick.colour->x,
                       channel_name(space, 1), pick.colour->y, channel_name(space, 2), pick.colour->z);
  }
  if (pick.pixel) return fmt::format("x {}   y {}   height {}", pick.pixel->x, pick.pixel->y, pick.voxel.z);
  if (pick.track != 0 && !pick.value) return fmt::format("Track {}", pick.track);
  const std::optional<PixelSize>& given = context.settings.measure.pixel_size;
  std::string words = voxel_text(pick.voxel, pick.position, given ? given->unit : context.model.voxels.unit);
  if (pick.value) {
    const bool is_oct = context.settings.oct.enabled && context.model.volume.empty();
    words += is_oct ? fmt::format("   {:.1f} dB", *pick.value) : fmt::format("   value {:.6g}", *pick.value);
  }
  return pick.track != 0 ? fmt::format("{}   object {}", words, pick.track) : words;
}

void point(Context& context, const Gesture& gesture, Box area) {
  if (!gesture.hovered || gesture.dragged) return;
  const Size2 view = area.pixels().size();
  const Size2 picture = context.model.scene_size;
  const std::optional<ScenePick> pick = context.inspector.pick(
      {gesture.position.x * picture.width / view.width, gesture.position.y * picture.height / view.height});
  // Without the panels the view is on show, and a pointer that rests on it leaves no marks.
  if (pick && context.state.show_panels) {
    draw_tag(area.at(0, 1) + px(8, -8), {0, 1},
             context.model.scene.metric && pick->position ? position_text(*pick->position)
                                                          : pick_text(context, *pick));
    context.request.highlight.colour = pick->colour;
  }
  if (!gesture.clicked()) return;
  if (context.model.scene.metric) {
    std::vector<Vec3<double>>& ruler = context.state.ruler;
    if (!pick || ruler.size() == 2) ruler.clear();
    if (pick && pick->position) ruler.push_back(*pick->position);
  } else if (pick && pick->pixel) {
    context.select_segment(context.inspector.probe(*pick->pixel).value_or(PixelProbe{}).segment);
  } else {
    context.select_track(pick ? pick->track : 0);
    if (pick && !context.model.volume.empty())
      context.state.crosshair = pick->voxel * context.model.scene.reduction;
  }
}

/// The largest box of this shape in the middle of `area`.
Box fitted(Box area, Size2 shape) {
  const float scale = std::min(area.width() / shape.width, area.height() / shape.height);
  const ImVec2 margin{std::round((area.width() - scale * shape.width) / 2),
                      std::round((area.height() - scale * shape.height) / 2)};
  return {area.min + margin, area.max - margin};
}

}  // namespace

void scene_view(Context& context, Box area) {
  if (context.state.show_panels) scene_header(context, view_header(area));
  if (!context.model.output_size.empty()) area = fitted(area, context.model.output_size);
  const Pane pane("scene", area, {});
  context.request.scene_area = area.pixels();
  const Gesture gesture = gesture_in(area);
  if (!context.model.scene_size.empty() && !area.pixels().empty()) {
    move_camera(context, gesture, area.pixels().size());
    if (!context.model.is_dancing && !context.model.countdown) point(context, gesture, area);
    draw_scene_axes(context, area);
    draw_metric_marks(context, area);
  }
  if (!context.model.is_show || !context.model.failure.empty())
    explain_if_empty(context, context.view(), area);
  draw_show_marks(context, area);
}

}  // namespace voxscope::ui
