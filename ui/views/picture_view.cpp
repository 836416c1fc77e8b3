#include <fmt/core.h>

#include "ui/logic/wording.hpp"
#include "ui/views/views.hpp"
#include "ui/widgets/setting_rows.hpp"

namespace voxscope::ui {
namespace {

void picture_header(Context& context, Box box) {
  const Pane pane("picture header", box, px(8, 6));
  State& state = context.state;
  const std::vector<View> views = context.model.views(false, context.flat_view());
  ImGui::SetNextItemWidth(px(112));
  if (auto index = static_cast<int>(std::ranges::find(views, context.flat_view()) - views.begin());
      dropdown(view_labels(views), index))
    context.flat_view() = views[index];
  tooltip("The frame, one of its channels, the segments in their mean colours, or as a mask (V).");

  align_right(6 * px(30) + px(10));
  const auto tool = [&](Tool which, Icon icon, const char* help) {
    const bool pressed = tool_button(icon, "", help, state.tool == which ? kAccent : 0);
    if (pressed) state.tool = which;
    ImGui::SameLine(0, which == Tool::Region ? px(10) : 0);
    return pressed;
  };
  tool(Tool::Select, Icon::Pointer, "Select a segment, or drag to pan (S).");
  if (tool(Tool::PickColour, Icon::Dropper, "Pick a colour: click or drag. Shift adds, Ctrl subtracts (C)."))
    context.start_picking();
  tool(Tool::Ruler, Icon::Ruler, "Measure a distance, or draw a line for a profile (D).");
  tool(Tool::Region, Icon::Region, "Drag the region of interest. A click removes it (A).");
  bool& outlines = context.settings.outlines;
  if (tool_button(Icon::Outline, "", "Outlines, numbers and paths (O).", outlines ? kAccent : 0))
    outlines = !outlines;
  ImGui::SameLine(0, 0);
  const EnabledIf enabled(!state.framing.fits());
  if (tool_button(Icon::Fit, "", "Show the whole frame (R).")) state.framing = {};
}

Box box_of(const Model& model, Box area, Rect pixels) {
  return {place_of(model, area, {1.0F * pixels.left, 1.0F * pixels.top}),
          place_of(model, area, {1.0F * pixels.right(), 1.0F * pixels.bottom()})};
}

void outline(Box box, ImU32 colour) {
  ImGui::GetWindowDrawList()->AddRect(box.min, box.max, faded(kBackdrop, 0.6F), 0, 0, px(3));
  ImGui::GetWindowDrawList()->AddRect(box.min, box.max, colour, 0, 0, px(1));
}

/// Dims the frame outside the region of interest.
void draw_region(const Model& model, Box area, Rect region) {
  const Rect frame = whole(model.analysis->size);
  region = intersection(region, frame);
  if (region.empty()) return;
  Box rest = box_of(model, area, frame);
  const Box inside = box_of(model, area, region);
  for (const Box strip :
       {rest.cut_top(inside.min.y - rest.min.y), rest.cut_bottom(rest.max.y - inside.max.y),
        rest.cut_left(inside.min.x - rest.min.x), rest.cut_right(rest.max.x - inside.max.x)}) {
    ImGui::GetWindowDrawList()->AddRectFilled(strip.min, strip.max, faded(kBackdrop, 0.5F));
  }
  outline(inside, kAccent);
}

void use_tool(Context& context, const Gesture& gesture, Box area) {
  if (!gesture.held || !gesture.left) return;
  const Model& model = context.model;
  State& state = context.state;
  const Rect swept = pixels_between(to_frame(model.picture, gesture.start),
                                    to_frame(model.picture, gesture.position), model.analysis->size);
  if (state.tool != Tool::Select && gesture.dragged && !swept.empty()) {
    const Box box = box_of(model, area, swept);
    outline(box, kText);
    draw_tag(box.max + px(4, 4), {0, 0}, size_text(swept.size()));
  }
  if (!gesture.released) return;
  if (state.tool == Tool::Region) {
    context.settings.segments.roi = gesture.dragged && !swept.empty() ? swept : Rect{};
    state.tool = Tool::Select;
  } else if (state.tool == Tool::PickColour && !swept.empty()) {
    // A click takes its neighbours too, since one pixel says nothing of the noise.
    const Rect sampled = gesture.dragged ? swept : Rect{swept.left - 1, swept.top - 1, 3, 3};
    context.pick_colour(
        sampled, gesture.control ? PickMode::Subtract : (gesture.shift ? PickMode::Add : PickMode::New));
  } else if (gesture.clicked()) {
    context.select_segment(
        swept.empty() ? 0 : context.inspector.probe({swept.left, swept.top}).value_or(PixelProbe{}).segment);
    if (!swept.empty()) state.oct_line = swept.left;
  }
}

void show_pixel(Context& context, const Gesture& gesture, Box area) {
  const Model& model = context.model;
  const Vec2f position = to_frame(model.picture, gesture.position);
  const Rect pixel = pixels_between(position, position, model.analysis->size);
  const std::optional<PixelProbe> probe =
      pixel.empty() ? std::nullopt : context.inspector.probe({pixel.left, pixel.top});
  if (!probe) return;
  std::string words = fmt::format("x {}   y {}     ", pixel.left, pixel.top);
  if (is_colour(model.capture.info.format) && !context.settings.oct.enabled) {
    const Vec3i hsv = to_space(ColourSpace::Hsv, probe->shown);
    words += fmt::format("RGB {}, {}, {}     HSV {}, {}, {}", probe->value.x, probe->value.y, probe->value.z,
                         hsv.x, hsv.y, hsv.z);
  } else {
    words += probe->decibels ? fmt::format("{:.1f} dB", *probe->decibels)
                             : fmt::format("value {}", probe->value.x);
  }
  if (probe->position) words += '\n' + position_text(probe->position->as<double>());
  draw_tag(area.at(0, 1) + px(8, -8), {0, 1}, words);
  if (context.view() == View::Colours)
    context.request.highlight.colour = to_space(context.settings.colours.space, probe->shown);
}

void draw_guides(const Context& context, Box area) {
  const Model& model = context.model;
  const State& state = context.state;
  draw_region(model, area, context.settings.segments.roi);
  if (context.settings.oct.enabled && state.side_panel == SidePanel::Oct && state.oct_line >= 0) {
    const Box column = box_of(model, area, {state.oct_line, 0, 1, model.analysis->size.height});
    ImGui::GetWindowDrawList()->AddLine(column.at(0.5F, 0), column.at(0.5F, 1), faded(kAccent, 0.8F), px(1));
  }
  if (state.tool != Tool::Region && state.tool != Tool::PickColour) return;
  draw_hint(area, state.tool == Tool::Region ? "Drag the region of interest"
                                             : "Click or drag a colour. Shift adds, Ctrl subtracts");
}

}  // namespace

void picture_view(Context& context, Box area) {
  if (context.state.show_panels) picture_header(context, view_header(area));
  const Pane pane("picture", area, {});
  const Model& model = context.model;
  PictureFraming& framing = context.state.framing;
  framing.set_stretch(
      model.facts.scale ? static_cast<float>(model.facts.scale->size.y / model.facts.scale->size.x) : 1);
  const Gesture gesture = gesture_in(area);
  const Size2 view = area.pixels().size();
  const Size2 frame = model.analysis != nullptr ? model.analysis->size : Size2{};
  if (!frame.empty()) {
    if (gesture.zoom != 1) framing.zoom(gesture.zoom, gesture.position, frame, view);
    draw_guides(context, area);
    draw_segment_marks(context, area);
    draw_board_guide(context, area);
    const bool is_measuring = edit_ruler(context, gesture, area);
    const bool is_taken = edit_places(context, gesture, area) || is_measuring;
    const bool selects = context.state.tool == Tool::Select && !is_taken;
    if (!gesture.left || selects) framing.pan(gesture.moved, frame, view);
    if (gesture.double_clicked && selects) framing = {};
    if (!is_taken) use_tool(context, gesture, area);
    if (gesture.hovered) show_pixel(context, gesture, area);
  }
  if (model.depth_legend && context.state.show_panels) draw_depth_legend(*model.depth_legend, area);
  explain_if_empty(context, context.flat_view(), area);
  if (!is_3d(context.view())) draw_show_marks(context, area);

  ViewRequest& request = context.request;
  request.picture_area = area.pixels();
  request.framing = framing;
  request.paths =
      context.state.show_paths && (context.settings.outlines || context.state.selected_track != 0);
}

}  // namespace voxscope::ui
