#include "core/frames/source_info.hpp"

#include <algorithm>
#include <array>

namespace voxscope {
namespace {

/// A control that runs others, and its value for "manual".
struct Automatic {
  std::string_view name;
  int manual;
  std::array<std::string_view, 3> governs;
};

// Linux renamed the UVC controls in 5.14, so both spellings are here.
constexpr std::array<Automatic, 5> kAutomatics{{
    {"auto_exposure", 1, {"exposure_time_absolute", "exposure", "gain"}},
    {"exposure_auto", 1, {"exposure_absolute", "gain"}},
    {"gain_automatic", 0, {"gain"}},
    {"white_balance_automatic", 0, {"white_balance_temperature", "red_balance", "blue_balance"}},
    {"white_balance_temperature_auto", 0, {"white_balance_temperature"}},
}};

const CameraControl* find_control(const std::vector<CameraControl>& offered, std::string_view name) {
  const auto found = std::ranges::find(offered, name, &CameraControl::name);
  return found == offered.end() ? nullptr : &*found;
}

int automatic_value(const CameraControl& control, int manual) {
  if (control.default_value != manual) return control.default_value;
  for (const auto& choice : control.choices)
    if (choice.value != manual) return choice.value;
  return 1 - manual;
}

}  // namespace

std::string_view name_of(SourceKind kind) {
  constexpr std::array<std::string_view, 8> kNames{"camera", "stream", "video", "image",
                                                   "folder", "stack",  "raw",   "demo"};
  return kNames.at(static_cast<std::size_t>(kind));
}

void lock_exposure(const std::vector<CameraControl>& offered, bool lock,
                   std::map<std::string, int>& controls) {
  for (const Automatic& automatic : kAutomatics) {
    const CameraControl* mode = find_control(offered, automatic.name);
    if (mode == nullptr) continue;
    controls[mode->name] = lock ? automatic.manual : automatic_value(*mode, automatic.manual);
    for (const std::string_view name : automatic.governs) {
      const CameraControl* governed = find_control(offered, name);
      if (governed == nullptr) continue;
      if (lock)
        controls[governed->name] = governed->value;
      else
        controls.erase(governed->name);
    }
  }
}

std::optional<std::pair<std::string, int>> manual_mode_for(const std::vector<CameraControl>& offered,
                                                           std::string_view name) {
  for (const Automatic& automatic : kAutomatics) {
    const CameraControl* mode = find_control(offered, automatic.name);
    if (mode != nullptr && mode->value != automatic.manual && std::ranges::count(automatic.governs, name) > 0)
      return std::pair(mode->name, automatic.manual);
  }
  return {};
}

bool exposure_is_locked(const std::vector<CameraControl>& offered) {
  bool any = false;
  for (const Automatic& automatic : kAutomatics) {
    const CameraControl* mode = find_control(offered, automatic.name);
    if (mode != nullptr && mode->value != automatic.manual) return false;
    any = any || mode != nullptr;
  }
  return any;
}

}  // namespace voxscope
