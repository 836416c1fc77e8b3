#pragma once

#include <span>
#include <string_view>

namespace voxscope {

/// What a command's --help shows. --help-all shows every flag.
struct BriefHelp {
  std::string_view command;
  std::string_view flags;  ///< Apart from the help's own.
  std::string_view examples;
};

std::span<const BriefHelp> brief_helps();

}  // namespace voxscope
