#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/settings/settings.hpp"

namespace voxscope {

/// Chooses the few settings that decide whether a source or a scene opens on something worth seeing. Each is
/// the window's to choose until the user changes it. So a camera opens mirrored, and a file after it does
/// not.
class Suggestions {
 public:
  /// At first every one of them is the window's, at its default.
  Suggestions();

  /// Takes up where the window left off. What it had chosen in `last` goes back to the default.
  void restore(Settings& last);
  /// Notes for `restore` which of these settings are the window's choice.
  void keep(const Settings& settings) const;

  /// The user has given this setting, if only as its default.
  void leave_alone(std::string_view name);
  /// The user has given these settings as a whole.
  void leave_all_alone(const Settings& settings);

  /// Suits the settings to a source.
  void open(Settings& settings, const std::string& source, bool is_still = false, bool has_depth = false);
  /// Suits them to the scene, if that has changed.
  void follow(Settings& settings);

 private:
  void apply(Settings& settings);

  std::map<std::string_view, std::vector<std::string>>
      own_;  ///< Each with the value that the window gave it.
  Settings for_source_;
  bool is_still_ = false;
  std::optional<View> view_;
};

}  // namespace voxscope
