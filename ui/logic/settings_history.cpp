#include "ui/logic/settings_history.hpp"

namespace voxscope::ui {

Settings SettingsHistory::present_seen_as(const Settings& settings) const {
  Settings step = steps_[present_];
  step.view = settings.view;
  step.orbit = settings.orbit;
  step.window = settings.window;
  return step;
}

void SettingsHistory::note(const Settings& settings) {
  if (!steps_.empty()) {
    if (present_seen_as(settings) == settings) return;
    steps_.resize(present_ + 1);
  }
  steps_.push_back(settings);
  if (steps_.size() > kCapacity) steps_.pop_front();
  present_ = steps_.size() - 1;
}

void SettingsHistory::undo(Settings& settings) {
  note(settings);
  if (!can_undo()) return;
  --present_;
  settings = present_seen_as(settings);
}

void SettingsHistory::redo(Settings& settings) {
  note(settings);
  if (!can_redo()) return;
  ++present_;
  settings = present_seen_as(settings);
}

}  // namespace voxscope::ui
