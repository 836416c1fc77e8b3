#include "core/settings/setting_table.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/charts.hpp"
#include "ui/widgets/setting_rows.hpp"

namespace voxscope::ui {
namespace {

void value_rows(Context& context, const VolumeSummary& summary) {
  VolumeSettings& volume = context.settings.volume;
  float threshold = volume.threshold.value_or(summary.threshold);
  setting_label(context, "volume-threshold");
  if (slider(threshold, summary.values)) volume.threshold = threshold;

  Range<float> levels = volume.levels.value_or(summary.levels);
  if (range_slider("Window and level", levels,
                   {.limits = summary.values, .histogram = summary.histogram, .mark = threshold})) {
    volume.levels = levels;
  }
  if (const EnabledIf enabled(volume.threshold || volume.levels);
      button("Choose both automatically", "Take the threshold and the levels from the histogram.", room())) {
    volume.threshold.reset();
    volume.levels.reset();
  }
  setting_row(context, "colour-map");
}

}  // namespace

void volume_section(Context& context) {
  VolumeSettings& volume = context.settings.volume;
  const std::optional<VolumeSummary>& summary = context.model.scene.volume;
  if (!context.model.volume.empty()) setting_row(context, "3d");
  if (context.model.objects != nullptr) {
    note("The scene shows the objects. The Segments panel chooses them.");
    if (summary && !summary->has_palette) value_rows(context, *summary);
  } else if (summary && summary->has_palette) {
    note("A voxel model, in its own colours.");
  } else {
    ImGui::SetNextItemWidth(room());
    setting_control(context, "volume-mode");
    if (summary) value_rows(context, *summary);
    if (volume.mode == VolumeMode::Translucent) setting_row(context, "opacity");
  }
  if (context.model.volume.empty()) setting_row(context, "stack");

  heading("Clip planes");
  constexpr std::array kNames{"clip-x", "clip-y", "clip-z"};
  for (std::size_t axis = 0; axis < kNames.size(); ++axis) {
    range_slider(std::string(setting_named(kNames[axis]).label).c_str(), volume.clip[axis],
                 {.limits = {0, 1}});
  }
}

}  // namespace voxscope::ui
