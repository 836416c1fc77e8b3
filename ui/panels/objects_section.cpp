#include "core/base/text.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/charts.hpp"
#include "ui/widgets/controls.hpp"
#include "ui/widgets/setting_rows.hpp"
#include "ui/widgets/text.hpp"

#include <algorithm>
#include <cmath>

namespace voxscope::ui {
namespace {

void range_rows(Context& context, const VolumeSummary& summary, Range<double> in_force) {
  std::optional<Range<double>>& setting = context.settings.segments.range;
  const bool is_whole = context.model.voxels.type < VoxelType::F32;
  const auto shown = [&](double value) {
    return clamped(static_cast<float>(value), summary.values.low, summary.values.high);
  };
  Range<float> range{shown(is_whole ? std::ceil(in_force.low) : in_force.low),
                     shown(is_whole ? std::floor(in_force.high) : in_force.high)};
  const auto chosen = [&] { return Range<double>{as_written(range.low), as_written(range.high)}; };

  bool automatic = !setting;
  row_label("Automatic", "Take the values from the scene's threshold on.\n--range auto");
  if (toggle(automatic)) setting = automatic ? std::nullopt : std::optional(chosen());
  if (range_slider("Range", range,
                   {.limits = summary.values, .histogram = summary.histogram, .whole_numbers = is_whole}))
    setting = chosen();
  if (automatic) setting_row(context, "dark");
}

}  // namespace

void connectivity_row(Context& context) {
  int& connectivity = context.settings.segments.connectivity;
  const std::vector<int> choices = context.model.volume.empty() ? std::vector{4, 8} : std::vector{6, 18, 26};
  std::vector<std::string> labels(choices.size());
  std::ranges::transform(choices, labels.begin(), [](int choice) { return std::to_string(choice); });
  const IdScope id("connectivity");
  setting_label(context, "connectivity");
  int index = connectivity <= 6 ? 0 : (connectivity == 18 ? 1 : static_cast<int>(choices.size()) - 1);
  if (chooser(labels, index)) connectivity = choices.at(index);
}

void objects_section(Context& context) {
  const Model& model = context.model;
  setting_row(context, "3d");
  if (model.objects == nullptr || !model.scene.volume)
    return note(
        "Finds the connected voxels within a range of values, gives each object a colour, and lists them.");
  range_rows(context, *model.scene.volume, context.settings.segments.range.value_or(model.objects->range));
  connectivity_row(context);
  heading("Before the threshold");
  setting_rows(context, {"blur", "flatten", "band-pass", "half-height"});
  heading("Clean-up");
  setting_rows(context, {"fill-holes", "split", "min-area", "max-area", "drop-border"});
}

}  // namespace voxscope::ui
