#pragma once

#include "app/engine/engine.hpp"

#include <string>

namespace voxscope {

// One frame's targets as a message: at most 100, the largest first. docs/live-output.md has the formats.

/// One line.
std::string json_message(const FrameResult& result, const Settings& settings);
std::string osc_message(const FrameResult& result, const Settings& settings);

}  // namespace voxscope
