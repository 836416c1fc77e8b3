#include <fmt/core.h>

#include <algorithm>

#include "core/results/columns.hpp"
#include "ui/logic/empty_view.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/table.hpp"

namespace voxscope::ui {
namespace {

/// These come first, and are drawn in their own ways. The measurements follow.
enum Field { kTrack, kId, kClass, kFirstMeasurement };

Columns measurements(const Model& model) {
  Columns shown = columns_for(*model.analysis, model.facts);
  std::erase_if(shown, [](const SegmentColumn* column) { return column->title == nullptr; });
  return shown;
}

std::vector<Column> headings(const Columns& shown) {
  std::vector<Column> columns{
      {"Track", 1.1F, false, "A number that stays with the object from frame to frame."},
      {"Id", 0.7F, true, "The segment's label in this frame."},
      {"Colour", 1.9F, false, "Its class, or else its mean grey, or red, green and blue."}};
  for (const SegmentColumn* column : shown) columns.push_back({column->title, 0.95F, true, column->help});
  return columns;
}

double value_of(const Model& model, const Columns& shown, std::size_t index, int field) {
  const SegmentRow row{model.capture.position, model.time_s, *model.analysis,
                       *model.tracks,          model.facts,  index};
  const Segment& segment = row.segment;
  if (field == kTrack) return model.tracks->numbers[index];
  if (field == kId) return static_cast<double>(index + 1);
  if (field == kClass)
    return segment.class_index >= 0 ? segment.class_index
                                    : voxscope::dot(segment.mean_colour(), {1.0, 1.0, 1.0});
  const SegmentColumn& column = *shown.at(field - kFirstMeasurement);
  return column.value(row) * column.shown_scale;
}

void segment_row(Context& context, const Columns& shown, std::size_t index) {
  const Segment& segment = context.model.analysis->segments[index];
  const u32 track = context.model.tracks->numbers[index];
  const std::vector<ColourClass>& classes = context.settings.segments.classes;
  const IdScope id(static_cast<int>(track));
  ImGui::TableNextColumn();
  const bool selected = track == context.state.selected_track;
  ImGui::Selectable("##row", selected, ImGuiSelectableFlags_SpanAllColumns);
  // On the press, since a live table's row may have moved by the release.
  if (ImGui::IsItemClicked()) context.state.selected_track = selected ? 0 : track;
  ImGui::SameLine(0, 0);
  dotted_cell(ink(track_colour(track)), std::to_string(track));
  number_cell(std::to_string(index + 1), kMuted);
  ImGui::TableNextColumn();
  const Vec3<double> mean = segment.mean_colour();
  const bool named = segment.class_index >= 0 && segment.class_index < std::ssize(classes);
  // The format is the first frame's, and a folder may go on in colour.
  const bool grey = !is_colour(context.model.capture.info.format) && mean.x == mean.y && mean.y == mean.z;
  const std::string colour =
      grey ? fmt::format("{:.0f}", mean.x) : fmt::format("{:.0f}, {:.0f}, {:.0f}", mean.x, mean.y, mean.z);
  dotted_cell(ink(segment.colour), named ? classes[segment.class_index].name : colour);
  int field = kFirstMeasurement;
  for (const SegmentColumn* column : shown) {
    const int decimals = column->decimals == 0 ? 0 : column->shown_decimals;
    const double scale = std::pow(10, decimals);
    const double exact = value_of(context.model, shown, index, field++);
    // Adding 0 takes the sign off an angle that rounds to -0.
    const double value = std::round(scale * exact) / scale + 0.0;
    if (!std::isfinite(value))
      number_cell("");
    else
      number_cell(column->decimals == kSignificant ? fmt::format("{:.4g}", exact)
                                                   : fmt::format("{:.{}f}", value, decimals));
  }
}

void class_counts(const Context& context) {
  const std::vector<ColourClass>& classes = context.settings.segments.classes;
  ImGui::BeginChild("counts", {px(150), 0});
  note("Count");
  for (int index = 0; index < std::ssize(classes); ++index) {
    dot(ink(swatch_of(classes[index].box)));
    ImGui::SameLine(0, px(4));
    text(elided(classes[index].name, room() - px(48)), kLabel);
    ImGui::SameLine();
    const UsingFont font(Font::Bold);
    text_right(
        std::to_string(std::ranges::count(context.model.analysis->segments, index, &Segment::class_index)));
  }
  ImGui::EndChild();
  ImGui::SameLine(0, px(24));
}

}  // namespace

void segment_table(Context& context) {
  const Model& model = context.model;
  if (model.objects != nullptr) return object_table(context);
  if (const auto empty = why_empty(model, context.settings, View::Segments))
    return note(empty->cause + ". " + empty->remedy);
  if (model.analysis == nullptr) return;
  if (context.settings.segments.mode == SegmentMode::Classes) class_counts(context);
  const Columns shown = measurements(model);
  if (!begin_table("segments", headings(shown), true)) return;
  const std::vector<u32>& tracks = model.tracks->numbers;
  const bool reveals = std::exchange(context.state.reveal_selection, false);
  sorted_rows(
      tracks.size(), [&](std::size_t index, int field) { return value_of(model, shown, index, field); },
      [&](std::size_t index) { segment_row(context, shown, index); },
      reveals ? std::ranges::find(tracks, context.state.selected_track) - tracks.begin() : SIZE_MAX);
  ImGui::EndTable();
}

}  // namespace voxscope::ui
