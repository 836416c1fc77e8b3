#include <algorithm>

#include "core/settings/setting_table.hpp"
#include "ui/logic/colour_picking.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/charts.hpp"
#include "ui/widgets/setting_rows.hpp"

namespace voxscope::ui {
namespace {

void class_list(Context& context) {
  std::vector<ColourClass>& classes = context.settings.segments.classes;
  for (int index = 0; index < static_cast<int>(classes.size()); ++index) {
    const IdScope id(index);
    const Analysis* analysis = context.model.analysis;
    const std::string count =
        analysis != nullptr
            ? std::to_string(std::ranges::count(analysis->segments, index, &Segment::class_index))
            : "";
    if (list_item(classes[index].name, index == context.state.active_class, count, Icon::Record,
                  ink(swatch_of(classes[index].box)))) {
      context.state.active_class = index;
    }
    tooltip("A pixel takes the first class that matches. The number counts its segments.");
  }
}

void name_row(Context& context) {
  std::vector<ColourClass>& classes = context.settings.segments.classes;
  int& active = context.state.active_class;
  row_label("Name", "The name in the table and in CSV files.");
  ImGui::SetNextItemWidth(room() - px(64));
  const IdScope id(active);
  if (const std::optional<std::string> name = text_entry(classes[active].name, "Name");
      name && context.attempt([&] { check_name(*name); }))
    classes[active].name = *name;
  ImGui::SameLine(0, px(4));
  if (const EnabledIf enabled(active > 0);
      tool_button(Icon::Up, "", "Move this class up, so that it matches first.")) {
    std::swap(classes[active], classes[active - 1]);
    --active;
  }
  ImGui::SameLine(0, 0);
  if (tool_button(Icon::Close, "", "Remove this class (Delete).")) context.remove_active_class();
}

void channel_sliders(Context& context, ColourBox& box) {
  const std::array<Histogram, 3>& histograms = context.inspector.channel_histograms(box.space);
  const Vec3i typical = to_space(box.space, swatch_of(box));
  constexpr std::array kAxes{&Vec3i::x, &Vec3i::y, &Vec3i::z};
  for (int axis = 0; axis < 3; ++axis) {
    const int most = channel_maximum(box.space, axis);
    const bool is_hue = most < 255;
    const auto ramp = [&](float value) {
      Vec3i colour = is_hue ? Vec3i{0, 220, 240} : typical;
      colour.*kAxes[axis] = static_cast<int>(value);
      return ink(from_space(box.space, colour));
    };
    Range<int> range{box.low[axis], box.high[axis]};
    if (range_slider(channel_name(box.space, axis), range,
                     {.limits = {0, static_cast<float>(most)},
                      .histogram = std::span(histograms[axis]).first(most + 1),
                      .wraps = is_hue,
                      .ramp = ramp})) {
      box.low.*kAxes[axis] = range.low;
      box.high.*kAxes[axis] = range.high;
    }
  }
}

}  // namespace

void classes_section(Context& context) {
  std::vector<ColourClass>& classes = context.settings.segments.classes;
  State& state = context.state;
  class_list(context);
  if (state.tool == Tool::PickColour) {
    note("Click or drag on the 2D view. Shift adds to the class, Ctrl subtracts, Ctrl+Z undoes.");
  } else if ((classes.empty() ? primary_button : button)("Pick a colour",
                                                         "Then click or drag on the 2D view (C).", room())) {
    context.start_picking();
  }
  if (classes.empty()) return;

  state.active_class = std::clamp(state.active_class, 0, static_cast<int>(classes.size()) - 1);
  name_row(context);
  if (classes.empty()) return;
  ColourBox& box = classes[state.active_class].box;
  row_label("Space", "HSV and Lab keep a colour together under light and shade.");
  if (int space = static_cast<int>(box.space); chooser(choice_labels("space"), space))
    box = state.spaces.switched(box, static_cast<ColourSpace>(space));
  channel_sliders(context, box);
}

}  // namespace voxscope::ui
