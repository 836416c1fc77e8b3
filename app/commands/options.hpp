#pragma once

#include <filesystem>
#include <string>

#include "gpu/core/settings.hpp"

namespace voxscope {

/// What the command line gives every command that reads a source.
struct CommonOptions {
  std::string source;            ///< As typed. Empty: none was given.
  std::string raw;               ///< The text of --raw. Empty: none.
  i64 frames = 0;                ///< --frames. 0: all.
  std::filesystem::path preset;  ///< The file that --preset named. Empty: none.
  /// The defaults (for the window, its last settings), then the preset, then the flags.
  Settings settings;
};

}  // namespace voxscope
