#pragma once

#include <string>
#include <string_view>

#include "ui/widgets/theme.hpp"

// Text of any origin is safe in all of these: none treats it as a format or an ImGui label.

namespace voxscope::ui {

ImVec2 size_of(std::string_view text);
/// `text` with its middle replaced by an ellipsis if it is wider than `width`.
std::string elided(std::string_view text, float width);

void text(std::string_view words, ImU32 colour = kText);
/// Against the right edge of the cell or window.
void text_right(std::string_view words, ImU32 colour = kText);
void wrapped_text(std::string_view words, ImU32 colour = kText);
/// A small explanation under a control.
void note(std::string_view words, ImU32 colour = kMuted);
/// Starts a group of controls.
void heading(std::string_view title);
/// Explains the last item once the pointer has rested on it.
void tooltip(std::string_view words);
/// A coloured dot, as an item one line high.
void dot(ImU32 colour);

/// Draws without taking room. `anchor` is the fraction of the text's size that lies on `position`.
void draw_text(ImVec2 position, ImVec2 anchor, std::string_view words, ImU32 colour);
/// The same in small type on a dark plate, which reads over any picture.
void draw_tag(ImVec2 position, ImVec2 anchor, std::string_view words, ImU32 colour = kText);
/// Such a tag at the top of `area`.
inline void draw_hint(Box area, std::string_view words, ImU32 colour = kAccent) {
  draw_tag(area.at(0.5F, 0) + px(0, 8), {0.5F, 0}, words, colour);
}
/// A title and an explanation on a plate in the middle of `area`.
void draw_message(Box area, std::string_view title, std::string_view detail);

}  // namespace voxscope::ui
