#pragma once

#include <atomic>
#include <filesystem>

// What the engine and the commands need of Linux. No folder is created here.

namespace voxscope {

/// $XDG_CONFIG_HOME/voxscope: the user's own presets.
std::filesystem::path config_folder();
/// $XDG_STATE_HOME/voxscope: the last settings, recent sources and tuning.
std::filesystem::path state_folder();
/// The settings that the window had when it last closed, as a preset.
std::filesystem::path last_settings_file();
std::filesystem::path tuning_file();
/// The files that come with the program: share/voxscope once installed, else the build's assets.
std::filesystem::path assets_folder();

/// Makes Ctrl-C, SIGTERM and SIGHUP set `interrupted`, and a closed pipe fail a write, instead of ending the
/// process. Another, two seconds later, ends it at once.
void catch_interruptions();
/// Makes a write past `ulimit -f` fail, instead of ending the process.
void survive_size_limits();
const std::atomic<bool>& interrupted();

bool stderr_is_terminal();
bool stdout_is_terminal();

}  // namespace voxscope
