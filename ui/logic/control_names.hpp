#pragma once

#include <string>
#include <string_view>

namespace voxscope::ui {

/// A message that was written for the command line, with the window's controls in place of its flags:
/// "give --track-gate auto" becomes "set “Gate” to auto (Segments panel)".
std::string naming_controls(std::string_view message);

}  // namespace voxscope::ui
