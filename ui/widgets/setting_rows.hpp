#pragma once

#include <initializer_list>
#include <string_view>

#include "ui/context.hpp"

// Controls that take their label, range, choices and tooltip from the setting table.

namespace voxscope::ui {

/// A label and whichever control suits the setting. A right click on the label restores the default.
void setting_row(Context& context, std::string_view name);
void setting_rows(Context& context, std::initializer_list<std::string_view> names);
/// The label alone, for a control of the caller's.
void setting_label(Context& context, std::string_view name);
/// The control alone, at ImGui's item width.
void setting_control(Context& context, std::string_view name);
/// A setting that names a file, with buttons to choose and to drop it. `title` heads the dialog.
void file_row(Context& context, std::string_view name, const char* title);
/// A setting's choices as the panels spell them.
std::vector<std::string> choice_labels(std::string_view name);

std::vector<std::string> view_labels(const std::vector<View>& views);

}  // namespace voxscope::ui
