#pragma once

#include "app/window/feed.hpp"
#include "app/window/window_command.hpp"

namespace voxscope {

/// For a display without OpenGL 3.3: one view in an OpenCV window, with a few keys and `reason` on show.
/// Returns the exit status.
int run_plain_window(const WindowOptions& options, Engine& engine, Feed& feed, const std::string& reason);

}  // namespace voxscope
