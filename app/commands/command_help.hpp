#pragma once

#include <string>
#include <vector>

namespace voxscope {

struct FlagHelp {
  std::vector<std::string> names;  ///< With their dashes.
  std::string value;               ///< Its syntax. Empty for a switch.
  std::string help, group;
};

struct CommandHelp {
  std::string name, summary, footer;
  bool takes_source = false;
  std::vector<FlagHelp> flags;
};

/// What --help says, for the man page and the shell completion: the window, then each command.
std::vector<CommandHelp> describe_commands();

}  // namespace voxscope
