#include "ui/widgets/controls.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace voxscope::ui {
namespace {

constexpr float kLabelShare = 0.42F;

/// The box that the next control will fill.
Box next_frame() {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  return {corner, corner + ImVec2{std::max(ImGui::CalcItemWidth(), 1.0F), ImGui::GetFrameHeight()}};
}

void fill(Box box, ImU32 colour, float rounding = ImGui::GetStyle().FrameRounding) {
  ImGui::GetWindowDrawList()->AddRectFilled(box.min, box.max, ImGui::GetColorU32(colour), rounding);
}

/// ImGui's slider, with the part below its grab filled.
template <class T>
bool filled_slider(ImGuiDataType type, T& value, Range<T> limits, const char* format, bool logarithmic) {
  const Box frame = next_frame();
  const auto scaled = [&](T x) {
    const auto number = static_cast<float>(x);
    // ImGui's logarithmic sliders start from the last decimal that their format shows.
    return logarithmic ? std::log(std::max(number, type == ImGuiDataType_S32 ? 0.1F : 0.001F)) : number;
  };
  const float span = scaled(limits.high) - scaled(limits.low);
  const float share = span > 0 ? std::clamp((scaled(value) - scaled(limits.low)) / span, 0.0F, 1.0F) : 0;
  fill(frame, kControl);
  ImGui::PushClipRect(frame.min, frame.at(share, 1), true);
  fill(frame, faded(kAccent, 0.3F));
  ImGui::PopClipRect();

  const std::array<std::pair<ImGuiCol, ImU32>, 5> colours{{{ImGuiCol_FrameBg, 0},
                                                           {ImGuiCol_FrameBgHovered, rgb(0xffffff, 12)},
                                                           {ImGuiCol_FrameBgActive, rgb(0xffffff, 18)},
                                                           {ImGuiCol_SliderGrab, 0},
                                                           {ImGuiCol_SliderGrabActive, 0}}};
  for (const auto& [use, colour] : colours) ImGui::PushStyleColor(use, colour);
  const bool changed =
      ImGui::SliderScalar("##slider", type, &value, &limits.low, &limits.high, format,
                          ImGuiSliderFlags_AlwaysClamp | (logarithmic ? ImGuiSliderFlags_Logarithmic : 0));
  ImGui::PopStyleColor(colours.size());
  return changed;
}

}  // namespace

Box last_item() { return {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()}; }

float shared_width(int count) {
  return std::floor((room() - ImGui::GetStyle().ItemSpacing.x * (count - 1)) / count);
}

void align_right(float width) {
  ImGui::SameLine();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(0.0F, room() - width));
}

Pane::Pane(const char* name, Box box, ImVec2 padding, bool scrolls) {
  ImGui::SetNextWindowPos(box.min);
  ImGui::SetNextWindowSize({std::max(box.width(), 1.0F), std::max(box.height(), 1.0F)});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, padding);
  ImGui::Begin(name, nullptr,
               ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoBringToFrontOnFocus |
                   ImGuiWindowFlags_NoFocusOnAppearing |
                   (scrolls ? 0 : ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse));
  ImGui::PopStyleVar();
}

bool begin_dialog(const char* name, ImVec2 size) {
  if (!ImGui::IsPopupOpen(name)) return false;
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos(window * 0.5F, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSizeConstraints({}, window - px(24, 24));
  ImGui::SetNextWindowSize(size);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, px(20, 16));
  const bool open = ImGui::BeginPopupModal(
      name, nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
  ImGui::PopStyleVar();
  return open;
}

void row_label(std::string_view label, std::string_view help) {
  const float start = ImGui::GetCursorPosX();
  const float width = std::round(room() * kLabelShare);
  ImGui::AlignTextToFramePadding();
  const std::string shown = elided(label, width - px(6));
  text(shown, kLabel);
  tooltip(help.empty() && shown != label ? label : help);
  ImGui::SameLine();
  ImGui::SetCursorPosX(start + width);
  ImGui::SetNextItemWidth(room());
}

void fact(std::string_view label, std::string_view value, ImU32 colour) {
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, px(0, 1));
  row_label(label);
  const std::string shown = elided(value, room());
  text(shown, colour);
  if (shown != value) tooltip(value);
  ImGui::PopStyleVar();
}

bool button(const char* label, std::string_view help, float width) {
  const bool pressed = ImGui::Button(label, {width > 0 ? width : size_of(label).x + px(24), 0});
  tooltip(help);
  return pressed;
}

bool primary_button(const char* label, std::string_view help, float width) {
  ImGui::PushStyleColor(ImGuiCol_Button, kAccent);
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered, faded(kAccent, 0.88F));
  ImGui::PushStyleColor(ImGuiCol_ButtonActive, faded(kAccent, 0.75F));
  ImGui::PushStyleColor(ImGuiCol_Text, kBackdrop);
  const UsingFont font(Font::Bold);
  const bool pressed = button(label, help, width);
  ImGui::PopStyleColor(4);
  return pressed;
}

float tool_button_width(Icon icon, std::string_view label) {
  if (label.empty()) return px(30);
  return size_of(label).x + px(icon == Icon::None ? 20 : 42);
}

bool tool_button(Icon icon, std::string_view label, std::string_view help, ImU32 lit) {
  const IdScope id(help);  // The label may be a running clock.
  const bool pressed =
      ImGui::InvisibleButton("tool", {tool_button_width(icon, label), ImGui::GetFrameHeight()});
  const Box box = last_item();
  if (lit != 0) fill(box, faded(lit, 0.16F));
  if (ImGui::IsItemHovered()) fill(box, rgb(0xffffff, 16));
  const ImU32 colour = lit != 0 ? lit : (ImGui::IsItemHovered() ? kText : kLabel);
  draw_icon(icon, label.empty() ? box.centre() : box.at(0, 0.5F) + px(17, 0), colour);
  draw_text(box.at(1, 0.5F) - px(10, 0), {1, 0.5F}, label, colour);
  tooltip(help);
  return pressed;
}

bool tab(std::string_view label, bool chosen, std::string_view badge, ImU32 badge_colour) {
  const IdScope id(label);
  // A badge gets room for three digits, so that a live count does not shake the row.
  const float badge_width =
      badge.empty() ? 0 : px(6) + std::max(badge.size(), std::size_t{3}) * size_of("0").x;
  const bool pressed =
      ImGui::InvisibleButton("tab", {size_of(label).x + badge_width + px(20), ImGui::GetWindowHeight()});
  const Box box = last_item();
  const ImVec2 start = box.at(0, 0.5F) + px(10, 0);
  draw_text(start, {0, 0.5F}, label, chosen || ImGui::IsItemHovered() ? kText : kMuted);
  draw_text(start + ImVec2{size_of(label).x + px(6), 0}, {0, 0.5F}, badge, badge_colour);
  if (chosen) fill({box.at(0, 1) + px(8, -2), box.max - px(8, 0)}, kAccent, 0);
  ImGui::SameLine(0, 0);
  return pressed;
}

bool list_item(std::string_view label, bool chosen, std::string_view detail, Icon icon, ImU32 icon_colour) {
  const IdScope id(label);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  Box box{corner, corner + ImVec2{room(), px(20)}};
  const bool pressed = ImGui::Selectable("##item", chosen, 0, {0, box.height()});
  if (icon != Icon::None) draw_icon(icon, box.cut_left(px(26)).at(0.4F, 0.5F), icon_colour);
  draw_text(box.at(1, 0.5F), {1, 0.5F}, detail, kMuted);
  const std::string shown = elided(label, box.width() - (detail.empty() ? 0 : size_of(detail).x + px(10)));
  draw_text(box.at(0, 0.5F), {0, 0.5F}, shown, kText);
  if (shown != label) tooltip(label);
  return pressed;
}

bool toggle(bool& value) {
  const bool pressed = ImGui::InvisibleButton("toggle", {px(32), ImGui::GetFrameHeight()});
  value = value != pressed;
  const Box item = last_item();
  const Box track{item.at(0, 0.5F) - px(0, 9), item.at(1, 0.5F) + px(0, 9)};
  fill(track, value ? kAccent : (ImGui::IsItemHovered() ? kRaised : kHovered), px(9));
  const ImVec2 knob = value ? track.at(1, 0.5F) - px(9, 0) : track.at(0, 0.5F) + px(9, 0);
  ImGui::GetWindowDrawList()->AddCircleFilled(knob, px(6), ImGui::GetColorU32(value ? kBackdrop : kLabel));
  return pressed;
}

bool slider(int& value, Range<int> limits, bool logarithmic) {
  return filled_slider(ImGuiDataType_S32, value, limits, "%d", logarithmic);
}

bool slider(float& value, Range<float> limits, bool logarithmic) {
  const float span = limits.high - limits.low;
  const char* format =
      span < 10 ? (logarithmic || span < 0.5F ? "%.3f" : "%.2f") : (span < 100 ? "%.1f" : "%.0f");
  return filled_slider(ImGuiDataType_Float, value, limits, span < 0.01F ? "%.3g" : format, logarithmic);
}

template <class T>
void optional_slider(std::optional<T>& value, Range<T> limits, std::optional<T> in_force, bool logarithmic) {
  ImGui::SetNextItemWidth(room() - tool_button_width(Icon::None, "Auto") - px(4));
  const bool is_known = value || in_force;
  T shown = value.value_or(in_force.value_or(limits.low));
  ImGui::PushStyleColor(ImGuiCol_Text, is_known ? (value ? kText : kLabel) : 0);
  if (slider(shown, limits, logarithmic)) value = shown;
  ImGui::PopStyleColor();
  ImGui::SameLine(0, px(4));
  if (tool_button(Icon::None, "Auto", "Leave this value to voxscope.", value ? 0 : kAccent))
    value = value ? std::nullopt
                  : std::optional(is_known ? shown : static_cast<T>(std::sqrt(limits.low * limits.high)));
}
template void optional_slider(std::optional<int>&, Range<int>, std::optional<int>, bool);
template void optional_slider(std::optional<float>&, Range<float>, std::optional<float>, bool);

bool begin_dropdown(std::string_view current, float least_list_width) {
  Box frame = next_frame();
  const float list_width = std::max(frame.width(), least_list_width);
  ImGui::SetNextWindowSizeConstraints({list_width, 0}, {list_width, px(420)});
  // Drawn first, since an open list takes over as the current window.
  fill(frame, kControl);
  draw_icon(Icon::Down, frame.cut_right(px(24)).centre(), kMuted);
  draw_text(frame.at(0, 0.5F) + px(8, 0), {0, 0.5F}, elided(current, frame.width() - px(8)), kText);
  ImGui::PushStyleColor(ImGuiCol_FrameBg, 0U);
  ImGui::PushStyleColor(ImGuiCol_FrameBgHovered, rgb(0xffffff, 12));
  const bool open = ImGui::BeginCombo("##dropdown", "", ImGuiComboFlags_NoArrowButton);
  ImGui::PopStyleColor(2);
  return open;
}

bool dropdown(std::span<const std::string> labels, int& index) {
  const int before = index;
  const int count = static_cast<int>(labels.size());
  if (!begin_dropdown(index >= 0 && index < count ? std::string_view(labels[index]) : "")) return false;
  for (int i = 0; i < count; ++i) {
    const IdScope id(i);
    if (list_item(labels[i], i == before)) index = i;
  }
  ImGui::EndCombo();
  return index != before;
}

bool chooser(std::span<const std::string> labels, int& index) {
  Box frame = next_frame();
  float spare = frame.width();
  for (const std::string& label : labels) spare -= size_of(label).x;
  spare /= static_cast<float>(labels.size());
  if (spare < px(12)) return dropdown(labels, index);

  const int before = index;
  const bool pressed = ImGui::InvisibleButton("chooser", frame.size());
  fill(frame, kControl);
  for (int i = 0; i < static_cast<int>(labels.size()); ++i) {
    const Box part = frame.cut_left(size_of(labels[i]).x + spare);
    const bool pointed = ImGui::IsItemHovered() && ImGui::IsMouseHoveringRect(part.min, part.max);
    if (pressed && pointed) index = i;
    if (i == before) fill({part.min + px(2, 2), part.max - px(2, 2)}, kRaised, px(4));
    draw_text(part.centre(), {0.5F, 0.5F}, labels[i], i == before || pointed ? kText : kMuted);
  }
  return index != before;
}

bool text_input(std::string& value, const char* hint) {
  std::array<char, 4096> buffer{};
  value.copy(buffer.data(), buffer.size() - 1);
  const bool entered =
      ImGui::InputTextWithHint("##text", hint, buffer.data(), buffer.size(),
                               ImGuiInputTextFlags_AutoSelectAll | ImGuiInputTextFlags_EnterReturnsTrue);
  value = buffer.data();
  if (ImGui::IsItemActive())
    ImGui::GetWindowDrawList()->AddRect(last_item().min, last_item().max, kAccent,
                                        ImGui::GetStyle().FrameRounding, 0, px(1));
  return entered;
}

std::optional<std::string> text_entry(std::string value, const char* hint) {
  static std::string typed;  // Only one field is edited at a time.
  if (text_input(value, hint)) return value;
  if (ImGui::IsItemEdited()) typed = value;
  return ImGui::IsItemDeactivatedAfterEdit() ? std::optional(typed) : std::nullopt;
}

bool folding_heading(const char* title, bool is_needed) {
  ImGuiStorage& storage = *ImGui::GetStateStorage();
  const ImGuiID id = ImGui::GetID(title);
  const bool is_open = storage.GetBool(id, is_needed);
  heading(title);
  const Box line{last_item().min, {ImGui::GetCursorScreenPos().x + room(), last_item().max.y}};
  const ImVec2 next = ImGui::GetCursorScreenPos();
  ImGui::SetCursorScreenPos(line.min);
  if (ImGui::InvisibleButton(title, {std::max(line.width(), 1.0F), line.height()}))
    storage.SetBool(id, !is_open);
  draw_icon(is_open ? Icon::Up : Icon::Down, line.at(1, 0.5F) - px(10, 0),
            ImGui::IsItemHovered() ? kText : kMuted);
  ImGui::SetCursorScreenPos(next);
  ImGui::Dummy({});
  return is_open;
}

}  // namespace voxscope::ui
