#include "ui/widgets/text.hpp"

#include <algorithm>

namespace voxscope::ui {
namespace {

constexpr double kTooltipDelay = 0.4;

// ImGui takes a null start for a missing string, which an empty view may well have.
const char* start_of(std::string_view words) { return words.empty() ? "" : &words.front(); }
const char* end_of(std::string_view words) { return start_of(words) + words.size(); }

bool continues_a_character(char byte) { return (static_cast<u8>(byte) & 0xc0) == 0x80; }

ImVec2 placed(ImVec2 position, ImVec2 anchor, ImVec2 size) {
  return {std::round(position.x - anchor.x * size.x), std::round(position.y - anchor.y * size.y)};
}

/// Whether the pointer has been on the last item for a while.
bool pointer_has_rested() {
  static ImVec2 item;
  static double since = 0;
  static int last_frame = 0;
  const ImVec2 corner = ImGui::GetItemRectMin();
  if (corner.x != item.x || corner.y != item.y || ImGui::GetFrameCount() > last_frame + 1)
    since = ImGui::GetTime();
  item = corner;
  last_frame = ImGui::GetFrameCount();
  return ImGui::GetTime() - since >= kTooltipDelay;
}

}  // namespace

ImVec2 size_of(std::string_view text) { return ImGui::CalcTextSize(start_of(text), end_of(text)); }

std::string elided(std::string_view text, float width) {
  const float full = size_of(text).x;
  if (full <= width || text.empty()) return std::string(text);
  for (auto kept = static_cast<std::size_t>(text.size() * std::max(width, 0.0F) / full); kept > 0; --kept) {
    std::size_t head = kept / 2;
    std::size_t tail = text.size() - (kept - head);
    while (head > 0 && continues_a_character(text[head])) --head;
    while (tail < text.size() && continues_a_character(text[tail])) ++tail;
    std::string shorter = std::string(text.substr(0, head)) + "…" + std::string(text.substr(tail));
    if (size_of(shorter).x <= width) return shorter;
  }
  return "…";
}

void text(std::string_view words, ImU32 colour) {
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  ImGui::TextUnformatted(start_of(words), end_of(words));
  ImGui::PopStyleColor();
}

void text_right(std::string_view words, ImU32 colour) {
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() +
                       std::max(0.0F, ImGui::GetContentRegionAvail().x - size_of(words).x));
  text(words, colour);
}

void wrapped_text(std::string_view words, ImU32 colour) {
  ImGui::PushTextWrapPos(0);
  text(words, colour);
  ImGui::PopTextWrapPos();
}

void note(std::string_view words, ImU32 colour) {
  const UsingFont font(Font::Small);
  wrapped_text(words, colour);
}

void heading(std::string_view title) {
  if (ImGui::GetCursorPosY() > ImGui::GetCursorStartPos().y + ImGui::GetScrollY() + 1) ImGui::Dummy(px(0, 8));
  const UsingFont font(Font::Bold);
  text(title);
}

void tooltip(std::string_view words) {
  if (words.empty() || !ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) ||
      ImGui::IsAnyMouseDown() || !pointer_has_rested()) {
    return;
  }
  ImGui::PushStyleVar(ImGuiStyleVar_Alpha, 1);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, px(10, 8));
  ImGui::BeginTooltip();
  {
    const UsingFont font(Font::Small);
    ImGui::PushTextWrapPos(px(320));
    text(words);
    ImGui::PopTextWrapPos();
  }
  ImGui::EndTooltip();
  ImGui::PopStyleVar(2);
}

void dot(ImU32 colour) {
  text("   ");
  const Box item{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
  ImGui::GetWindowDrawList()->AddCircleFilled(item.centre(), px(9) / 2, colour);
}

void draw_text(ImVec2 position, ImVec2 anchor, std::string_view words, ImU32 colour) {
  ImGui::GetWindowDrawList()->AddText(placed(position, anchor, size_of(words)), ImGui::GetColorU32(colour),
                                      start_of(words), end_of(words));
}

void draw_tag(ImVec2 position, ImVec2 anchor, std::string_view words, ImU32 colour) {
  const UsingFont font(Font::Small);
  const ImVec2 size = size_of(words) + px(10, 4);
  const ImVec2 corner = placed(position, anchor, size);
  ImGui::GetWindowDrawList()->AddRectFilled(corner, corner + size, faded(kBackdrop, 0.78F), px(4));
  draw_text(corner + px(5, 2), {0, 0}, words, colour);
}

void draw_message(Box area, std::string_view title, std::string_view detail) {
  const float wrap = std::min(area.width() - px(64), px(420));
  const ImVec2 detail_size = ImGui::CalcTextSize(start_of(detail), end_of(detail), false, wrap);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  float top = 0;
  {
    const UsingFont font(Font::Bold);
    const ImVec2 size{std::max(size_of(title).x, detail_size.x), detail_size.y + px(24)};
    const ImVec2 corner = placed(area.centre(), {0.5F, 0.5F}, size);
    list.AddRectFilled(corner - px(18, 14), corner + size + px(18, 14), faded(kPanel, 0.9F), px(8));
    top = corner.y;
    draw_text({area.centre().x, top}, {0.5F, 0}, title, kText);
  }
  list.AddText(nullptr, 0, placed({area.centre().x, top + px(24)}, {0.5F, 0}, detail_size), kMuted,
               start_of(detail), end_of(detail), wrap);
}

}  // namespace voxscope::ui
