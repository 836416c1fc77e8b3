#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "ui/widgets/icons.hpp"
#include "ui/widgets/text.hpp"

// Controls in the theme's style. Each returns whether it was pressed or changed. Those that have no width
// of their own take ImGui's item width.

namespace voxscope::ui {

Box last_item();
inline float room() { return ImGui::GetContentRegionAvail().x; }
/// The width of each of `count` items that share a line.
float shared_width(int count);
/// Continues the line so that items `width` wide in all end at its right edge.
void align_right(float width);

/// An ImGui window without decoration or background that fills a box until the end of the scope.
class Pane {
 public:
  Pane(const char* name, Box box, ImVec2 padding, bool scrolls = false);
  ~Pane() { ImGui::End(); }
  Pane(const Pane&) = delete;
  Pane& operator=(const Pane&) = delete;
};

/// Begins a modal popup in the middle of the window, if it is open. A height of 0 fits the contents.
bool begin_dialog(const char* name, ImVec2 size);

/// Greys out the controls of a scope unless `enabled`.
class EnabledIf {
 public:
  explicit EnabledIf(bool enabled) { ImGui::BeginDisabled(!enabled); }
  ~EnabledIf() { ImGui::EndDisabled(); }
  EnabledIf(const EnabledIf&) = delete;
  EnabledIf& operator=(const EnabledIf&) = delete;
};

/// Keeps the controls of a scope apart from others of the same name.
class IdScope {
 public:
  explicit IdScope(int id) { ImGui::PushID(id); }
  explicit IdScope(std::string_view id) { ImGui::PushID(std::string(id).c_str()); }
  ~IdScope() { ImGui::PopID(); }
  IdScope(const IdScope&) = delete;
  IdScope& operator=(const IdScope&) = delete;
};

/// Writes a label, and leaves the rest of the line to the next control.
void row_label(std::string_view label, std::string_view help = {});
/// A label and a value that cannot be edited.
void fact(std::string_view label, std::string_view value, ImU32 colour = kText);

bool button(const char* label, std::string_view help, float width = 0);
/// The one button that a dialog or panel leads to.
bool primary_button(const char* label, std::string_view help, float width = 0);
/// A flat button with an icon, a label or both. `lit` is its colour while it is switched on, else 0.
bool tool_button(Icon icon, std::string_view label, std::string_view help, ImU32 lit = 0);
float tool_button_width(Icon icon, std::string_view label);
/// Starts a group of controls that is folded away until it is clicked, or `is_needed`. Returns whether it is
/// open.
bool folding_heading(const char* title, bool is_needed);
/// One of a row of tabs, as high as its pane. `badge` follows the label in `badge_colour`.
bool tab(std::string_view label, bool chosen, std::string_view badge = {}, ImU32 badge_colour = kMuted);
/// A line of a list. `detail` goes on the right.
bool list_item(std::string_view label, bool chosen, std::string_view detail = {}, Icon icon = Icon::None,
               ImU32 icon_colour = kAccent);

bool toggle(bool& value);
/// Ctrl+click types a value.
bool slider(int& value, Range<int> limits, bool logarithmic = false);
bool slider(float& value, Range<float> limits, bool logarithmic = false);
/// A slider, and a button that leaves the value to the program. It then rests at `in_force`, if that is
/// known.
template <class T>
void optional_slider(std::optional<T>& value, Range<T> limits, std::optional<T> in_force, bool logarithmic);
/// Opens a list under a box that shows `current`. If it returns true, add items and call ImGui::EndCombo.
bool begin_dropdown(std::string_view current, float least_list_width = 0);
bool dropdown(std::span<const std::string> labels, int& index);
/// Every choice side by side, or a dropdown where they do not fit.
bool chooser(std::span<const std::string> labels, int& index);
/// Edits `value` as it is typed. Returns whether Enter was pressed.
bool text_input(std::string& value, const char* hint);
/// Shows `value`, and returns what was typed in its place once Enter is pressed or the field is left.
std::optional<std::string> text_entry(std::string value, const char* hint);

}  // namespace voxscope::ui
