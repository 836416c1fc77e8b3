#pragma once

#include <string_view>

// Files built into the program, so that it runs from any folder.

namespace voxscope::ui::embedded {

std::string_view regular_font();
std::string_view bold_font();
std::string_view vertex_shader();
std::string_view fragment_shader();

}  // namespace voxscope::ui::embedded
