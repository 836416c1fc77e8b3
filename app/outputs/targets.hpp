#pragma once

#include "app/engine/engine.hpp"

#include <string>
#include <vector>

namespace voxscope {

// One frame's targets as a message: at most 100, the largest first. docs/live-output.md has the formats.

/// One line.
std::string json_message(const FrameResult& result, const Settings& settings, bool with_landmarks);
/// The frame's message, and then one for each pose and hand. They use OSC 1.0's required types only.
std::vector<std::string> osc_messages(const FrameResult& result, const Settings& settings,
                                      Clock::time_point start);

}  // namespace voxscope
