#include "core/settings/setting_table.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/charts.hpp"
#include "ui/widgets/setting_rows.hpp"

namespace voxscope::ui {
namespace {

void threshold_section(Context& context) {
  std::optional<Range<double>>& setting = context.settings.segments.range;
  const Analysis* analysis = context.model.analysis;
  const int white = analysis != nullptr ? analysis->white_level : 255;
  Range<int> range = context.settings.segments.whole_range().value_or(
      analysis != nullptr ? analysis->range : Range<int>{128, 255});
  bool automatic = !setting;
  row_label("Automatic", "Choose the threshold of each frame by Otsu's method.\n--range auto");
  if (toggle(automatic)) setting = automatic ? std::nullopt : std::optional(range.as<double>());
  const auto grey = [&](float value) {
    return rgb(0x010101 * static_cast<u32>(255 * value / greater(white, 1)));
  };
  if (range_slider("Range", range,
                   {.limits = {0, static_cast<float>(white)},
                    .histogram = context.inspector.value_histogram(),
                    .ramp = grey})) {
    setting = range.as<double>();
  }
}

void copy_as_opencv(Context& context) {
  row_label("Copy as OpenCV", "Copies code that selects the same pixels.");
  const float width = shared_width(2);
  if (button("Python", "Copy Python that selects the same pixels.", width))
    context.emit(action::CopyCode{.as_python = true});
  ImGui::SameLine();
  if (button("C++", "Copy C++ that selects the same pixels.", width))
    context.emit(action::CopyCode{.as_python = false});
}

void reference_row(Context& context) {
  const std::array<std::string, 4> kNamed{"", "first", "median", "auto"};
  std::string& reference = context.settings.segments.reference;
  const std::string file = context.settings.segments.reference_is_file()
                               ? std::filesystem::path(reference).filename().string()
                               : "A file…";
  const IdScope id("reference");
  setting_label(context, "reference");
  auto index = static_cast<std::size_t>(std::ranges::find(kNamed, reference) - kNamed.begin());
  int chosen = static_cast<int>(index);
  if (!dropdown(
          std::array<std::string, 5>{"None", "One frame (B)", "The median", "Without the animals", file},
          chosen))
    return;
  if (chosen == std::ssize(kNamed)) {
    context.state.wanted_file = {.title = "Open a picture or a video of the empty scene",
                                 .setting = "reference"};
  } else {
    reference = kNamed.at(chosen);
  }
}

void contrast_section(Context& context) {
  const SegmentSettings& segments = context.settings.segments;
  setting_row(context, "dark");
  const bool is_used =
      segments.contrast != ContrastSettings{.dark = segments.contrast.dark} || !segments.reference.empty();
  if (!folding_heading("Before the threshold", is_used)) return;
  setting_rows(context, {"blur", "flatten", "band-pass", "half-height"});
  reference_row(context);
}

void mode_section(Context& context, const ModeInfo& mode) {
  for (const std::string_view name : mode.settings) {
    if (name == "range") {
      threshold_section(context);
      copy_as_opencv(context);
      return contrast_section(context);
    }
    if (name == "class") {
      classes_section(context);
      if (!context.settings.segments.classes.empty()) copy_as_opencv(context);
    } else if (name == "reference") {
      reference_row(context);
    } else if (setting_named(name).group == "Segments") {
      setting_row(context, name);
    }
  }
  const bool is_of_a_room = mode.seeks_people && context.model.capture.info.kind == SourceKind::Camera;
  if (mode.has_background &&
      (is_of_a_room
           ? button("Record the empty room",
                    "You have five seconds to step out. It is kept for next time (B).", room())
           : button("Reset the background", "Take the present frame as the background (B).", room())))
    context.emit(action::ResetBackground{});
}

void region_row(Context& context) {
  setting_label(context, "roi");
  ImGui::SetNextItemWidth(room() - px(34));
  setting_control(context, "roi");
  ImGui::SameLine(0, px(4));
  Tool& tool = context.state.tool;
  if (!context.settings.segments.roi.empty()) {
    if (tool_button(Icon::Close, "", "Use the whole frame.")) context.settings.segments.roi = {};
  } else if (tool_button(Icon::Region, "", "Draw the region on the 2D view (A).",
                         tool == Tool::Region ? kAccent : 0)) {
    tool = Tool::Region;
  }
}

void clean_up_section(Context& context, const ModeInfo& mode) {
  if (!folding_heading("Clean-up", !mode.seeks_people || !context.settings.segments.roi.empty())) return;
  region_row(context);
  setting_rows(context, {"min-area", "max-area"});
  for (const std::string_view name : mode.settings)
    if (setting_named(name).group == "Clean-up") setting_row(context, name);
  setting_rows(context, {"aspect", "fill", "drop-border"});
  if (!context.model.capture.info.has_masks) connectivity_row(context);
}

void tracks_section(Context& context, const ModeInfo& mode) {
  const Settings& settings = context.settings;
  if (!folding_heading("Tracks", !mode.seeks_people)) return;
  setting_rows(context, {"track-gate", "track-gap"});
  if (mode.covers_frame) return;
  setting_rows(context, {"track-memory", "min-track-length"});
  if (!mode.seeks_people || settings.segments.animals > 0) setting_row(context, "animals");
}

void mark_row(const char* label, const char* help, bool& shown) {
  const IdScope id(label);
  row_label(label, help);
  toggle(shown);
}

}  // namespace

void segments_panel(Context& context) {
  if (!context.model.volume.empty()) return objects_section(context);
  static const ModeInfo kOfMasks;
  const bool has_masks = context.model.capture.info.has_masks;
  const ModeInfo& mode = has_masks ? kOfMasks : context.model.info_of(context.settings.segments.mode);
  if (has_masks) {
    ImGui::TextWrapped("Each value in the masks is one segment.");
  } else {
    ImGui::SetNextItemWidth(room());
    setting_control(context, "segment");
  }
  ImGui::Dummy(px(0, 2));
  mode_section(context, mode);

  clean_up_section(context, mode);
  tracks_section(context, mode);
  places_section(context);
  measure_section(context);
  heading("Marks on the 2D view");
  if (mode.seeks_people || context.settings.draws_landmarks) setting_row(context, "draw-landmarks");
  setting_row(context, "outlines");
  const EnabledIf enabled(context.settings.outlines);
  mark_row("Numbers", "With the outlines, show each segment's track number.", context.state.show_numbers);
  mark_row("Paths", "With the outlines, show where each track has been.", context.state.show_paths);
}

}  // namespace voxscope::ui
