#include "ui/views/views.hpp"

#include <algorithm>

#include "ui/logic/control_names.hpp"
#include "ui/logic/empty_view.hpp"
#include "ui/widgets/controls.hpp"

namespace voxscope::ui {

Gesture gesture_in(Box area) {
  static Gesture press;  // The mouse is in one view at a time.
  const ImGuiIO& io = ImGui::GetIO();
  ImGui::InvisibleButton("view", {std::max(area.width(), 1.0F), std::max(area.height(), 1.0F)},
                         ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                             ImGuiButtonFlags_MouseButtonMiddle);
  if (!ImGui::IsMousePosValid()) return {};
  const ImVec2 offset = (io.MousePos - area.min) * io.DisplayFramebufferScale.x;
  Gesture gesture{.position = {offset.x, offset.y}};
  if (ImGui::IsItemActivated()) {
    press = {.held = true,
             .left = io.MouseDown[0],
             .shift = io.KeyShift,
             .control = io.KeyCtrl,
             .start = gesture.position,
             .position = gesture.position};
  }
  if (ImGui::IsItemActive() || ImGui::IsItemDeactivated()) {
    press.dragged = press.dragged || std::hypot(offset.x - press.start.x, offset.y - press.start.y) > px(4);
    if (press.dragged) {
      press.moved = {offset.x - press.position.x, offset.y - press.position.y};
      press.position = gesture.position;
    }
    gesture = press;
    gesture.released = ImGui::IsItemDeactivated();
  }
  gesture.hovered = ImGui::IsItemHovered();
  gesture.double_clicked = gesture.hovered && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
  if (gesture.hovered) gesture.zoom = std::pow(1.2F, io.MouseWheel);
  return gesture;
}

Box view_header(Box& area) { return area.cut_top(px(38)); }

bool titled_header(const char* name, Box box, std::string_view title, std::string_view hint, bool can_reset,
                   const char* reset_help) {
  const Pane pane(name, box, px(14, 6));
  ImGui::AlignTextToFramePadding();
  {
    const UsingFont font(Font::Bold);
    text(title);
  }
  ImGui::SameLine(0, px(12));
  text(size_of(hint).x < room() - px(40) ? hint : "", kMuted);
  align_right(px(24));
  const EnabledIf enabled(can_reset);
  return tool_button(Icon::Fit, "", reset_help);
}

ImVec2 place_of(const Model& model, Box area, Vec2f in_frame) {
  const Vec2f in_view = to_view(model.picture, in_frame);
  return area.min + ImVec2{in_view.x, in_view.y} * (1 / ImGui::GetIO().DisplayFramebufferScale.x);
}

void explain_if_empty(const Context& context, View view, Box area) {
  if (const auto empty = why_empty(context.model, context.settings, view))
    draw_message(area, empty->cause, naming_controls(empty->remedy));
}

ImVec2 place_of_centre(const Model& model, Box area, Vec2f centre) {
  return place_of(model, area, {centre.x + 0.5F, centre.y + 0.5F});
}

Vec2f centre_at(const Model& model, Vec2f in_view) {
  const Vec2f position = to_frame(model.picture, in_view);
  const Size2 frame = model.analysis->size;
  // An arena may reach past the frame, though not out of all proportion.
  return {clamped(position.x - 0.5F, -1.0F * frame.width, 2.0F * frame.width),
          clamped(position.y - 0.5F, -1.0F * frame.height, 2.0F * frame.height)};
}

void draw_stroke(std::span<const ImVec2> points, ImU32 colour, bool closed) {
  for (const auto& [ink, width] : {std::pair{faded(kBackdrop, 0.6F), px(4)}, {colour, px(2)}})
    ImGui::GetWindowDrawList()->AddPolyline(points.data(), static_cast<int>(points.size()), ink,
                                            closed ? ImDrawFlags_Closed : 0, width);
}

}  // namespace voxscope::ui
