#pragma once

#include <optional>
#include <string>

#include "app/commands/commands.hpp"
#include "app/window/window_command.hpp"

namespace voxscope {

/// Everything as typed. The commands share it, so a flag may stand before or after a command's name.
struct Arguments {
  std::string command;  ///< Empty: the window.
  CommonOptions common;
  GivenSettings settings;
  WindowOptions window;  ///< Without its common part.
  AnalyzeOptions analysis;
  std::string frames, preset, look, save_preset, output, size, cycle, board;
  bool json = false, defaults = false;
};

/// Nothing if they asked for help or the version, which is then printed. Throws UsageError.
std::optional<Arguments> parse_arguments(int count, const char* const* words);

}  // namespace voxscope
