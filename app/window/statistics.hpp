#pragma once

#include <string>

#include "ui/model.hpp"

namespace voxscope {

/// What `--stats` prints. docs/window.md lists the keys.
std::string statistics_text(const ui::Model& model, const ui::Rates& rates, Size2 window, i64 frames,
                            i64 redraws);

}  // namespace voxscope
