#pragma once

#include <filesystem>
#include <vector>

#include "app/setup/options.hpp"
#include "core/base/error.hpp"

namespace voxscope {

struct WindowOptions : CommonOptions {
  std::filesystem::path screenshot;  ///< Empty: none.
  Size2 size;                        ///< Empty: one that suits the screen.
  bool stats = false;                ///< Print rates and times as JSON on closing.
  std::vector<Problem> problems;     ///< Met while starting, for the Errors panel.
  SettingLayers layers{};            ///< Of `settings`.
  bool show = false;                 ///< Full screen, with no panels.
  bool lock = false;
  bool takes_any_camera = false;                           ///< A show that was given no source.
  std::string invitation = "Step in front of the camera";  ///< Over the dancer. Empty: none.
  double cycle_s = 0;                                      ///< The time on each look or scene. 0: it stays.
  std::string virtual_camera{};                            ///< A v4l2loopback device. Empty: none.
  std::string send{};                                      ///< Where the targets go. Empty: nowhere.
};

/// Names a source in the last settings: the same from any folder, and without a password.
std::string source_key(const std::string& source);

/// What the user had chosen when the last window closed, as far as it suits `source`.
Preset last_settings(const std::string& source, std::vector<Problem>& problems);
/// Saves them for the next window, or warns that it cannot.
void keep_settings(const Settings& settings, const SettingLayers& layers, const std::string& source);

/// Runs the window until it closes or `interrupted()`, saves its settings to `last_settings_file()` and
/// returns the exit status. An Error that it throws is printed, with status 1.
int run_window(const WindowOptions& options);

}  // namespace voxscope
