#include "ui/widgets/theme.hpp"

#include <array>
#include <initializer_list>
#include <vector>

#include "ui/platform/embedded.hpp"

namespace voxscope::ui {
namespace {

// Like the ImGui context that they belong to, these are one to a process.
float layout_scale = 1;
std::array<ImFont*, 6> fonts{};
std::vector<ImWchar> headline_letters;

// Latin, punctuation and arrows; then Greek and Cyrillic too, for the names of files and classes.
constexpr std::array<ImWchar, 7> kLatin{0x20, 0x17f, 0x2010, 0x2027, 0x2190, 0x2193, 0};
constexpr std::array<ImWchar, 9> kWide{0x20, 0x24f, 0x370, 0x52f, 0x2010, 0x2027, 0x2190, 0x2193, 0};
constexpr std::array<ImWchar, 3> kNumerals{'0', '9', 0};

ImFont* add_font(std::string_view file, float pixels, const ImWchar* letters) {
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  config.OversampleH = pixels < 60 ? 2 : 1;
  config.RasterizerMultiply = 1.15F;  // Light text on dark looks thin when blended in sRGB.
  return ImGui::GetIO().Fonts->AddFontFromMemoryTTF(
      const_cast<char*>(file.data()), static_cast<int>(file.size()), std::round(pixels), &config, letters);
}

std::vector<ImWchar> letters_of(std::string_view headline) {
  constexpr std::array<ImWchar, 5> kAlways{0x20, 0x7e, 0x2026, 0x2026, 0};
  ImFontGlyphRangesBuilder builder;
  builder.AddRanges(kAlways.data());
  builder.AddText(std::string(headline).c_str());
  ImVector<ImWchar> ranges;
  builder.BuildRanges(&ranges);
  return {ranges.begin(), ranges.end()};
}

void set_colours(ImGuiStyle& style) {
  const auto set = [&](ImU32 colour, std::initializer_list<ImGuiCol> uses) {
    for (const ImGuiCol use : uses) style.Colors[use] = ImGui::ColorConvertU32ToFloat4(colour);
  };
  set(kText, {ImGuiCol_Text});
  set(kMuted, {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabActive});
  set(kPanel, {ImGuiCol_WindowBg, ImGuiCol_TableHeaderBg});
  set(kPopup, {ImGuiCol_PopupBg});
  set(0, {ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg, ImGuiCol_BorderShadow, ImGuiCol_TableRowBg});
  set(kControl, {ImGuiCol_FrameBg, ImGuiCol_Button});
  set(kHovered, {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
                 ImGuiCol_HeaderHovered, ImGuiCol_ScrollbarGrab, ImGuiCol_Border, ImGuiCol_Separator});
  set(kRaised, {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_ScrollbarGrabHovered});
  set(kLine, {ImGuiCol_TableBorderLight, ImGuiCol_TableBorderStrong});
  set(kAccent, {ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive});
  set(faded(kAccent, 0.24F), {ImGuiCol_Header, ImGuiCol_TextSelectedBg});
  set(rgb(0xffffff, 5), {ImGuiCol_TableRowBgAlt});
  set(rgb(0x000000, 140), {ImGuiCol_ModalWindowDimBg});
}

}  // namespace

ImU32 colour_of(Severity severity) {
  return severity == Severity::Failure ? kFailure : (severity == Severity::Warning ? kWarning : kAccent);
}

void apply_theme(float scale, float density, std::string_view headline) {
  layout_scale = scale / density;
  // From 1.92 on, ImGui rasterises fonts at the framebuffer's density by itself.
#if IMGUI_VERSION_NUM >= 19200
  const float font_scale = layout_scale;
#else
  const float font_scale = scale;
  ImGui::GetIO().FontGlobalScale = 1 / density;
#endif
  const std::vector<ImWchar>& letters = headline_letters = letters_of(headline);
  fonts = {add_font(embedded::regular_font(), 16 * font_scale, kWide.data()),
           add_font(embedded::regular_font(), 14 * font_scale, kWide.data()),
           add_font(embedded::bold_font(), 16 * font_scale, kLatin.data()),
           add_font(embedded::bold_font(), 24 * font_scale, kLatin.data()),
           add_font(embedded::bold_font(), 76, letters.data()),
           add_font(embedded::bold_font(), 240, kNumerals.data())};

  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowPadding = px(12, 10);
  style.FramePadding = px(8, 5);
  style.ItemSpacing = px(8, 6);
  style.ItemInnerSpacing = px(6, 4);
  style.CellPadding = px(8, 3);
  style.WindowMinSize = {1, 1};
  style.WindowBorderSize = 0;
  style.PopupBorderSize = 1;
  style.FrameRounding = style.GrabRounding = style.ScrollbarRounding = px(5);
  style.PopupRounding = style.WindowRounding = style.ChildRounding = px(7);
  style.ScrollbarSize = px(10);
  style.GrabMinSize = px(14);
  style.DisabledAlpha = 0.4F;
  set_colours(style);
}

float px(float units) { return std::round(units * layout_scale); }

UsingFont::UsingFont(Font font) {
  ImFont* chosen = fonts.at(static_cast<std::size_t>(font));
#if IMGUI_VERSION_NUM >= 19200
  ImGui::PushFont(chosen, chosen->LegacySize);
#else
  ImGui::PushFont(chosen);
#endif
}

Rect Box::pixels() const {
  const float density = ImGui::GetIO().DisplayFramebufferScale.x;
  const auto pixel = [&](float coordinate) { return static_cast<int>(std::lround(coordinate * density)); };
  return {pixel(min.x), pixel(min.y), pixel(max.x) - pixel(min.x), pixel(max.y) - pixel(min.y)};
}

}  // namespace voxscope::ui
