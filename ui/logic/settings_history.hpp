#pragma once

#include <deque>

#include "core/settings/settings.hpp"

namespace voxscope::ui {

/// Undo and redo for every setting but the view, its orbit and the window's own, which are ways of looking,
/// not edits.
class SettingsHistory {
 public:
  static constexpr std::size_t kCapacity = 100;

  /// Makes a step if the settings have changed. Call it between drags, so that each is one step.
  void note(const Settings& settings);
  bool can_undo() const { return present_ > 0; }
  bool can_redo() const { return present_ + 1 < steps_.size(); }
  void undo(Settings& settings);
  void redo(Settings& settings);

 private:
  Settings present_seen_as(const Settings& settings) const;

  std::deque<Settings> steps_;
  std::size_t present_ = 0;
};

}  // namespace voxscope::ui
