#include "core/base/text.hpp"
#include "ui/logic/wording.hpp"
#include "ui/views/views.hpp"
#include "ui/widgets/text.hpp"

#include <fmt/format.h>
#include <cmath>

namespace voxscope::ui {

namespace {

std::string length_text(double length, const std::string& unit) {
  return fmt::format("{:.4g} {}", length, unit_text(unit));
}

void draw_scale_bar(const Model& model, Box area, const PixelScale& scale) {
  const double units_a_point = scale.size.x / (place_of(model, area, {1, 0}).x - place_of(model, area, {}).x);
  const double length = round_step(px(90) * units_a_point);
  const ImVec2 corner =
      place_of(model, area, {1.0F * model.analysis->size.width, 1.0F * model.analysis->size.height});
  const ImVec2 right = ImVec2{std::min(corner.x, area.max.x), std::min(corner.y, area.max.y)} - px(14, 14);
  const ImVec2 left{right.x - static_cast<float>(length / units_a_point), right.y};
  draw_stroke(std::array{left - px(0, 4), left, right, right - px(0, 4)}, kText);
  draw_tag((left + right) * 0.5F - px(0, 6), {0.5F, 1}, length_text(length, scale.unit));
}

}  // namespace

bool edit_ruler(Context& context, const Gesture& gesture, Box area) {
  const Model& model = context.model;
  auto& ruler = context.state.picture_ruler;
  const std::optional<PixelScale>& scale = model.facts.scale;
  if (scale) draw_scale_bar(model, area, *scale);
  const bool is_held = context.state.tool == Tool::Ruler;
  if (is_held && gesture.held && gesture.left) {
    ruler = {centre_at(model, gesture.start), centre_at(model, gesture.position)};
    if (!gesture.dragged || ruler->first == ruler->second) ruler.reset();
    if (gesture.released) context.state.tool = Tool::Select;
  } else if (is_held) {
    draw_hint(area, "Drag from one point to another");
  }
  if (!ruler) return is_held;
  const std::array ends{place_of_centre(model, area, ruler->first),
                        place_of_centre(model, area, ruler->second)};
  draw_stroke(ends, kText);
  for (const ImVec2 end : ends) ImGui::GetWindowDrawList()->AddCircleFilled(end, px(3), kText);
  const Vec2f step{ruler->second.x - ruler->first.x, ruler->second.y - ruler->first.y};
  std::string words = fmt::format("{:.1f} px", std::hypot(step.x, step.y));
  if (scale)
    words += ", " + length_text(std::hypot(step.x * scale->size.x, step.y * scale->size.y), scale->unit);
  draw_tag((ends[0] + ends[1]) * 0.5F - px(0, 8), {0.5F, 1}, words);
  return is_held;
}

}  // namespace voxscope::ui
