#include "core/settings/setting_table.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/controls.hpp"
#include "ui/widgets/setting_rows.hpp"
#include "ui/widgets/text.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>

namespace voxscope::ui {

namespace {

/// `figure` gives what has been counted in a place.
template <class Figure>
void named_rows(Context& context, std::vector<NamedPlace>& places, const Figure& figure) {
  for (std::size_t index = 0; index < places.size(); ++index) {
    const IdScope id(places[index].name);
    ImGui::SetNextItemWidth(px(110));
    if (const std::optional<std::string> name = text_entry(places[index].name, "Name");
        name && *name != places[index].name) {
      context.attempt([&] {
        check_name(*name);
        if (std::ranges::count(places, *name, &NamedPlace::name) > 0) throw Error("That name is taken.");
        places[index].name = *name;
      });
    }
    ImGui::SameLine();
    text(figure(index), kLabel);
    align_right(px(30));
    if (tool_button(Icon::Close, "", "Remove it."))
      return void(places.erase(places.begin() + static_cast<std::ptrdiff_t>(index)));
  }
}

void scale_from_ruler(Context& context) {
  const auto& [from, to] = *context.state.picture_ruler;
  const IdScope id("ruler");
  row_label("The ruler is", "Type its true length, as in 50um, to set the pixel size.");
  const std::optional<std::string> typed = text_entry("", "50um");
  if (!typed || typed->empty()) return;
  const std::optional<Length> length = length_in(*typed);
  if (!length) return context.emit(action::Refuse{"Give a length with its unit, as in 50um."});
  const double pixels = std::hypot(to.x - from.x, to.y - from.y);
  context.assign("pixel-size", fmt::format("{:.6g}{}", length->value / pixels, length->unit));
}

}  // namespace

void places_section(Context& context) {
  const Model& model = context.model;
  State& state = context.state;
  if (!folding_heading("Places", !places_in(context.settings).empty())) return;
  const IdScope places("places");
  row_label("Shape", "Of the next arena or zone.");
  if (auto shape = static_cast<int>(state.place_shape);
      dropdown(std::array<std::string, 3>{"Circle", "Rectangle", "Polygon"}, shape))
    state.place_shape = static_cast<Place::Kind>(shape);
  const float width = shared_width(3);
  for (const auto& [tool, label, help] :
       {std::tuple{Tool::Arena, "Arena", "Draw the only place to search."},
        {Tool::Zone, "Zone", "Draw a place in which objects are counted and timed."},
        {Tool::Line, "Line", "Draw a line that counts crossings."}}) {
    if (tool != Tool::Arena) ImGui::SameLine();
    if ((state.tool == tool ? primary_button : button)(label, help, width))
      state.tool = tool, state.polygon = {};
  }
  if (!context.settings.segments.arena.empty()) setting_row(context, "arena");
  std::vector<NamedPlace>& zones = context.settings.measure.zones;
  named_rows(context, zones, [&](std::size_t index) {
    if (model.analysis == nullptr) return std::string();
    const auto is_inside = [&](const Segment& segment) {
      return zones[index].place.contains(segment.centroid().x, segment.centroid().y);
    };
    return fmt::format("{} inside", std::ranges::count_if(model.analysis->segments, is_inside));
  });
  const IdScope id("lines");
  named_rows(context, context.settings.measure.lines, [&](std::size_t index) {
    const Crossings crossings = index < model.crossings.size() ? model.crossings[index] : Crossings{};
    return fmt::format("{} forward, {} back", crossings.forward, crossings.back);
  });
}

void measure_section(Context& context) {
  const MeasureSettings& measure = context.settings.measure;
  if (!folding_heading("Measurements", measure.pixel_size || measure.speed ||
                                           measure.details != DetailSettings{} ||
                                           context.state.picture_ruler))
    return;
  setting_row(context, "pixel-size");
  if (context.state.picture_ruler) scale_from_ruler(context);
  setting_rows(context, {"measure-shape", "measure-intensity", "measure-speed"});
}

}  // namespace voxscope::ui
