#include <fmt/core.h>

#include "core/settings/looks.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/setting_rows.hpp"

namespace voxscope::ui {
namespace {

void look_chooser(Context& context) {
  std::vector<std::string> titles;
  titles.reserve(kLooks.size());
  for (const Look& look : kLooks) titles.emplace_back(look.title);
  const Look* present = look_of(context.settings);
  const IdScope id("look");
  if (int index = present != nullptr ? static_cast<int>(present - kLooks.data()) : -1; chooser(titles, index))
    apply_look(context.settings, kLooks.at(index));
  tooltip("What the cubes are made of. N takes the next look.");
}

void colour_row(std::string& backdrop, Rgba colour) {
  row_label("Colour");
  const ImVec4 shown = ImGui::ColorConvertU32ToFloat4(ink(colour));
  if (ImGui::ColorButton("colour", shown, ImGuiColorEditFlags_NoTooltip | ImGuiColorEditFlags_NoDragDrop,
                         {room(), 0}))
    ImGui::OpenPopup("picker");
  if (!ImGui::BeginPopup("picker")) return;
  std::array channels{shown.x, shown.y, shown.z};
  ImGui::SetNextItemWidth(px(220));
  if (ImGui::ColorPicker3("##picker", channels.data(),
                          ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoSmallPreview |
                              ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_NoOptions)) {
    const Rgba picked = to_rgba({channels[0], channels[1], channels[2]});
    backdrop = fmt::format("#{:02x}{:02x}{:02x}", picked.red, picked.green, picked.blue);
  }
  ImGui::EndPopup();
}

}  // namespace

void look_bar(Context& context) {
  const bool is_labelled = room() >= px(510);
  const std::string_view souvenir = is_labelled ? "Souvenir" : "";
  const float rain_width = size_of("Rain").x + px(52);
  const float right = rain_width + tool_button_width(Icon::Camera, souvenir);
  ImGui::SetNextItemWidth(std::min(room() - right - px(16), px(420)));
  look_chooser(context);
  align_right(right);
  ImGui::AlignTextToFramePadding();
  text("Rain", kLabel);
  ImGui::SameLine();
  toggle(context.settings.figures.rain);
  tooltip("Drop cubes on everybody (W).");
  ImGui::SameLine(0, px(12));
  if (tool_button(Icon::Camera, souvenir,
                  "Count down from three, and save a picture, a turning GIF and a .glb (Enter)."))
    context.emit(action::TakeSouvenir{});
}

void look_row(Context& context) {
  row_label("Look");
  look_chooser(context);
}

void backdrop_rows(Context& context) {
  enum Kind { Dark, Colour, Transparent, File };
  std::string& backdrop = context.settings.backdrop;
  const std::optional<Rgba> colour = context.model.backdrop_colour;
  Kind kind = backdrop.empty() ? Dark : File;
  if (colour) kind = colour->alpha == 0 ? Transparent : Colour;
  const IdScope id("backdrop");
  setting_label(context, "backdrop");
  const std::string file = std::filesystem::path(backdrop).filename().string();
  const std::array<std::string_view, 4> labels{"Dark", "A colour", "Transparent", file};
  if (begin_dropdown(labels.at(kind))) {
    if (list_item(labels[Dark], kind == Dark)) backdrop.clear();
    if (list_item(labels[Colour], kind == Colour) && kind != Colour)
      backdrop = "#00b140";  // A green screen's.
    if (list_item(labels[Transparent], kind == Transparent)) backdrop = "transparent";
    if (list_item("A picture…", kind == File))
      context.state.wanted_file = {.title = "Open a picture for the backdrop", .setting = "backdrop"};
    ImGui::EndCombo();
  }
  if (kind == Colour) colour_row(backdrop, *colour);
}

}  // namespace voxscope::ui
