#include <algorithm>

#include "ui/logic/control_names.hpp"
#include "ui/panels/panels.hpp"
#include "ui/platform/window.hpp"
#include "ui/views/views.hpp"

namespace voxscope::ui {
namespace {

void rule(ImVec2 from, ImVec2 to, ImU32 colour = kLine) {
  ImGui::GetBackgroundDrawList()->AddRectFilled(
      from, {std::max(to.x, from.x + 1), std::max(to.y, from.y + 1)}, colour);
}

/// A strip that can be dragged. Returns how far it has been.
ImVec2 splitter(const char* name, Box strip, ImGuiMouseCursor cursor) {
  const Pane pane(name, strip, {});
  ImGui::InvisibleButton(name, {std::max(strip.width(), 1.0F), std::max(strip.height(), 1.0F)});
  if (ImGui::IsItemHovered() || ImGui::IsItemActive()) {
    ImGui::SetMouseCursor(cursor);
    rule(strip.min, strip.max, kRaised);
  }
  const bool held = ImGui::IsItemActive() || ImGui::IsItemDeactivated();
  return held && ImGui::IsMousePosValid() ? ImGui::GetIO().MousePos - strip.centre() : ImVec2{};
}

/// Spectra are grey, and a webcam's are not.
bool offers_oct(const Context& context) {
  const Model& model = context.model;
  return context.settings.oct.enabled || context.state.side_panel == SidePanel::Oct ||
         (model.has_input && model.volume.empty() && !is_colour(model.capture.info.format));
}

void draw_side(Context& context, Box side) {
  constexpr std::array<std::pair<const char*, void (*)(Context&)>, 4> kPanels{
      {{"Source", source_panel}, {"Segments", segments_panel}, {"Scene", scene_panel}, {"OCT", oct_panel}}};
  SidePanel& chosen = context.state.side_panel;
  rule(side.min, side.at(0, 1));
  {
    const Box tabs = side.cut_top(px(38));
    rule(tabs.at(0, 1), tabs.max);
    const Pane pane("side tabs", tabs, px(6, 0));
    for (std::size_t index = 0; index < kPanels.size() - (offers_oct(context) ? 0 : 1); ++index) {
      if (tab(kPanels[index].first, chosen == static_cast<SidePanel>(index)))
        chosen = static_cast<SidePanel>(index);
    }
  }
  side.cut_top(1);
  const auto& [name, panel] = kPanels.at(static_cast<std::size_t>(chosen));
  const Pane pane(name, side, px(16, 14), true);
  panel(context);
}

void draw_notice(Context& context, const Notice& notice, Box stage) {
  ImGui::SetNextWindowPos(stage.at(0.5F, 1) - px(0, 52), ImGuiCond_Always, {0.5F, 1});
  const float offer = notice.offer ? size_of(notice.offer->label).x + px(32) : 0;
  const float wrap = std::min(stage.width() - px(80) - offer, px(620));
  const std::string words = naming_controls(notice.text);
  const ImVec2 size = ImGui::CalcTextSize(words.c_str(), nullptr, false, wrap);
  ImGui::SetNextWindowSize(size + px(50, notice.offer ? 28 : 20) + ImVec2{offer, 0});
  ImGui::PushStyleColor(ImGuiCol_WindowBg, kHovered);
  ImGui::Begin("notice", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoFocusOnAppearing |
                   (notice.offer ? 0 : ImGuiWindowFlags_NoInputs));
  if (notice.offer) ImGui::AlignTextToFramePadding();
  dot(colour_of(notice.severity));
  ImGui::SameLine();
  ImGui::PushTextWrapPos(ImGui::GetCursorPosX() + wrap);
  text(words);
  ImGui::PopTextWrapPos();
  if (notice.offer) {
    ImGui::SameLine();
    if (primary_button(notice.offer->label, "")) context.emit(notice.offer->action);
  }
  ImGui::End();
  ImGui::PopStyleColor();
}

void draw_drawer(Context& context, Box& stage) {
  constexpr std::array<std::pair<const char*, void (*)(Context&)>, 5> kPanels{{{"Table", segment_table},
                                                                               {"FPS", fps_panel},
                                                                               {"Launches", launches_panel},
                                                                               {"Errors", errors_panel},
                                                                               {"Plot", plot_panel}}};
  const DrawerPanel chosen = context.state.drawer_panel;
  // The laboratory needs more room than the others, and keeps a height of its own.
  float& share = chosen == DrawerPanel::Launches ? context.state.launches_share : context.state.drawer_share;
  const float window = ImGui::GetIO().DisplaySize.y;
  const bool open =
      context.settings.window.drawer &&
      (context.model.volume.empty() ||
       (chosen == DrawerPanel::Table ? context.settings.volume.has_objects : chosen != DrawerPanel::Plot));
  const float height =
      open ? std::round(clamped(share * window, px(110), std::max(stage.height() - px(220), 0.0F))) : 0;
  const Box drawer = stage.cut_bottom(height);
  const Box tabs = stage.cut_bottom(px(34));
  rule(tabs.min, tabs.at(1, 0));
  {
    const Pane pane("status", tabs, px(6, 0));
    status_bar(context);
  }
  const Box grip = stage.cut_bottom(px(4));
  if (!open) return;
  if (const float moved = splitter("drawer splitter", grip, ImGuiMouseCursor_ResizeNS).y; moved != 0)
    share = (height - moved) / window;
  rule(drawer.min, drawer.at(1, 0));
  const auto& [name, panel] = kPanels.at(static_cast<std::size_t>(chosen));
  const Pane pane(name, drawer, px(16, 8));
  panel(context);
}

void draw_views(Context& context, Box stage) {
  if (!is_3d(context.view())) return picture_view(context, stage);
  if (!context.state.show_panels || context.model.is_saved_world) return scene_view(context, stage);
  const float width = stage.width();
  const float least = std::min(px(300), width / 2);
  Box scene = stage.cut_left(std::round(clamped(context.state.scene_share * width, least, width - least)));
  if (const float moved = splitter("view splitter", stage.cut_left(px(4)), ImGuiMouseCursor_ResizeEW).x;
      moved != 0) {
    context.state.scene_share = (scene.width() + moved) / width;
  }
  if (context.view() == View::Figures) {
    const Pane pane("looks", scene.cut_bottom(px(44)), px(10, 9));
    look_bar(context);
  }
  scene_view(context, scene);
  (context.model.volume.empty() ? picture_view : slice_view)(context, stage);
}

}  // namespace

void draw_layout(Context& context) {
  const Model& model = context.model;
  Box stage{{}, ImGui::GetIO().DisplaySize};
  // A window manager may ignore the least size. Then the views get what there is.
  const bool fits = stage.width() >= px(kRoomForPanels.width) && stage.height() >= px(kRoomForPanels.height);
  if (context.state.show_panels && fits) {
    {
      const Box bar = stage.cut_top(px(44));
      rule(bar.at(0, 1), bar.max);
      const Pane pane("top bar", bar, px(10, 9));
      top_bar(context);
    }
    stage.cut_top(1);
    draw_side(context, stage.cut_right(px(324)));
    draw_drawer(context, stage);
    if (model.volume.empty() && model.capture.info.kind != SourceKind::Image) {
      const Pane pane("transport", stage.cut_bottom(px(34)), px(8, 6));
      transport_bar(context);
    }
  }
  draw_views(context, stage);
  context.request.has_panels = context.state.show_panels;
  context.request.is_locked = context.state.is_locked;
  context.request.highlight.track = context.state.selected_track;
  context.request.crosshair = context.crosshair();
  context.request.steered = context.state.steered.has_value();
  if (model.notice && fits) draw_notice(context, *model.notice, stage);
}

}  // namespace voxscope::ui
