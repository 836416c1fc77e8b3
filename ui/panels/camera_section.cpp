#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "ui/logic/wording.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/setting_rows.hpp"

namespace voxscope::ui {
namespace {

/// One thing to ask of the camera, with what it granted beside it. The empty value leaves it the choice.
template <class T, class Describe>
void mode_row(Context& context, std::string_view setting, T& asked, const std::vector<T>& offered,
              const T& granted, Describe describe) {
  const IdScope id(setting);
  setting_label(context, setting);
  if (begin_dropdown(asked == T{} ? "Automatic" : describe(asked))) {
    if (list_item("Automatic", asked == T{})) asked = T{};
    for (auto at = offered.begin(); at != offered.end(); ++at) {
      if (std::find(offered.begin(), at, *at) == at && list_item(describe(*at), *at == asked)) asked = *at;
    }
    ImGui::EndCombo();
  }
  if (granted == T{}) return;
  const UsingFont font(Font::Small);
  const bool as_asked = asked == T{} || describe(asked) == describe(granted);
  fact("", "Granted " + describe(granted), as_asked ? kMuted : kWarning);
}

void mode_rows(Context& context) {
  const SourceInfo& info = context.model.capture.info;
  CameraSettings& camera = context.settings.camera;
  std::vector<Size2> sizes;
  std::vector<float> rates;
  std::vector<std::string> formats;
  for (const CameraMode& mode : info.camera_modes) {
    formats.push_back(mode.format);
    if (!camera.format.empty() && mode.format != camera.format) continue;
    sizes.push_back(mode.size);
    if (mode.size == info.size) rates.insert(rates.end(), mode.rates.begin(), mode.rates.end());
  }
  std::ranges::sort(sizes, std::greater{}, &Size2::area);
  std::ranges::sort(rates, std::greater{});
  mode_row(context, "camera-size", camera.size, sizes, info.size, size_text);
  mode_row(context, "camera-rate", camera.rate, rates, static_cast<float>(info.fps),
           [](float rate) { return fmt::format("{:.4g} fps", rate); });
  mode_row(context, "camera-format", camera.format, formats, info.camera_format,
           [](const std::string& format) { return format; });
}

void control_row(const CameraControl& control, std::map<std::string, int>& values) {
  const IdScope id(control.name);
  const EnabledIf enabled(control.active);
  const auto asked = values.find(control.name);
  int value = asked != values.end() && control.active ? asked->second : control.value;
  const int before = value;
  row_label(control.label, fmt::format("{}\n--camera-control {}=N (the default is {})", control.label,
                                       control.name, control.default_value));
  if (control.type == CameraControl::Type::Switch) {
    if (bool on = value != 0; toggle(on)) value = on ? 1 : 0;
  } else if (control.type == CameraControl::Type::Menu) {
    std::vector<std::string> labels(control.choices.size());
    std::ranges::transform(control.choices, labels.begin(), &CameraControl::Choice::label);
    auto index = static_cast<int>(std::ranges::find(control.choices, value, &CameraControl::Choice::value) -
                                  control.choices.begin());
    if (dropdown(labels, index)) value = control.choices[index].value;
  } else {
    constexpr int kSliderLimit = 1 << 29;  // ImGui's sliders need room to subtract their ends.
    const int low = std::max(control.range.low, -kSliderLimit);
    if (slider(value, {low, std::min(control.range.high, kSliderLimit)}))
      value -= (value - low) % std::max(control.step, 1);
  }
  if (value != before) values[control.name] = value;
}

}  // namespace

void camera_section(Context& context) {
  heading("Camera mode");
  mode_rows(context);
  const std::vector<CameraControl>& controls = context.model.capture.controls;
  if (controls.empty()) return;
  std::map<std::string, int>& values = context.settings.camera.controls;
  heading("Camera controls");
  const bool locked = exposure_is_locked(controls);
  if (button(locked ? "Unlock exposure and white balance" : "Lock exposure and white balance",
             "Locked, colours stay as they are when the scene changes, so a class keeps matching. Presets "
             "keep the values.",
             room())) {
    lock_exposure(controls, !locked, values);
  }
  for (const CameraControl& control : controls) control_row(control, values);
  if (button("Restore the camera's defaults", "Sets every control above to the driver's default.", room())) {
    for (const CameraControl& control : controls) {
      if (!control.active) {
        values.erase(control.name);
      } else if (control.value != control.default_value || values.contains(control.name)) {
        values[control.name] = control.default_value;
      }
    }
  }
}

}  // namespace voxscope::ui
