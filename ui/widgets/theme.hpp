#pragma once

#include <imgui.h>

#include "core/base/error.hpp"
#include "core/base/geometry.hpp"

namespace voxscope::ui {

constexpr ImU32 rgb(u32 hex, u32 alpha = 255) {
  return IM_COL32(hex >> 16, (hex >> 8) & 255, hex & 255, alpha);
}
constexpr ImU32 ink(Rgba colour) { return IM_COL32(colour.red, colour.green, colour.blue, 255); }
constexpr ImU32 faded(ImU32 colour, float opacity) {
  return (colour & ~IM_COL32_A_MASK) | (static_cast<u32>(opacity * 255) << IM_COL32_A_SHIFT);
}

// Greys that stay out of the pictures' way, one accent for what is chosen, and three for status.
constexpr ImU32 kBackdrop = rgb(0x0d0f13);
constexpr ImU32 kPanel = rgb(0x16191f);
constexpr ImU32 kPopup = rgb(0x1d2129);
constexpr ImU32 kControl = rgb(0x242933);
constexpr ImU32 kHovered = rgb(0x2f3542);
constexpr ImU32 kRaised = rgb(0x3a4251);
constexpr ImU32 kLine = rgb(0x272c36);
constexpr ImU32 kText = rgb(0xe8ebf0);
constexpr ImU32 kLabel = rgb(0xb4bbc8);
constexpr ImU32 kMuted = rgb(0x838c9c);
constexpr ImU32 kAccent = rgb(0x56b6f7);
constexpr ImU32 kGood = rgb(0x5fcf8b);
constexpr ImU32 kWarning = rgb(0xf2b84b);
constexpr ImU32 kFailure = rgb(0xf7706a);

ImU32 colour_of(Severity severity);

enum class Font { Regular, Small, Bold, Large, Headline, Numeral };

/// Gives the current ImGui context its fonts and style. A unit of layout is `scale` pixels, and a unit of
/// the window's coordinates is `density` pixels. The headline's font has only ASCII and these letters.
void apply_theme(float scale, float density, std::string_view headline);
/// Units of layout as the window's coordinates, on a whole pixel.
float px(float units);
inline ImVec2 px(float x, float y) { return {px(x), px(y)}; }

/// Uses a font until the end of the scope.
class UsingFont {
 public:
  explicit UsingFont(Font font);
  ~UsingFont() { ImGui::PopFont(); }
  UsingFont(const UsingFont&) = delete;
  UsingFont& operator=(const UsingFont&) = delete;
};

inline ImVec2 operator+(ImVec2 a, ImVec2 b) { return {a.x + b.x, a.y + b.y}; }
inline ImVec2 operator-(ImVec2 a, ImVec2 b) { return {a.x - b.x, a.y - b.y}; }
inline ImVec2 operator*(ImVec2 a, float scale) { return {a.x * scale, a.y * scale}; }

/// A rectangle in the window's coordinates.
struct Box {
  ImVec2 min, max;

  float width() const { return max.x - min.x; }
  float height() const { return max.y - min.y; }
  ImVec2 size() const { return max - min; }
  ImVec2 at(float x, float y) const { return {min.x + x * width(), min.y + y * height()}; }
  ImVec2 centre() const { return at(0.5F, 0.5F); }
  /// The same area in the window's pixels.
  Rect pixels() const;

  // Each cuts a strip off this box and returns it.
  Box cut_top(float side) { return {min, {max.x, min.y += side}}; }
  Box cut_left(float side) { return {min, {min.x += side, max.y}}; }
  Box cut_bottom(float side) { return {{min.x, max.y -= side}, {max.x, max.y + side}}; }
  Box cut_right(float side) { return {{max.x -= side, min.y}, {max.x + side, max.y}}; }
};

}  // namespace voxscope::ui
