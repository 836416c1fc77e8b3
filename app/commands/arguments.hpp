#pragma once

#include <optional>
#include <string>

#include "app/engine/setting_layers.hpp"
#include "app/setup/options.hpp"

namespace voxscope {

/// Everything as typed. The commands share it, so a flag may stand before or after a command's name.
struct Arguments {
  std::string command;  ///< Empty: the window.
  CommonOptions common;
  GivenSettings settings;
  std::string frames, preset, look, save_preset, screenshot, output, size, table = "-", format, labels;
  std::string cycle, virtual_camera, board, per_frame, per_track, send, landmarks;
  std::vector<int> channels;
  std::string invitation = "Step in front of the camera";
  bool json = false, defaults = false, stats = false, show = false, lock = false;
};

/// Nothing if they asked for help or the version, which is then printed. Throws UsageError.
std::optional<Arguments> parse_arguments(int count, const char* const* words);

}  // namespace voxscope
