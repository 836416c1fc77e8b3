#include <fmt/core.h>

#include "ui/logic/control_names.hpp"
#include "ui/logic/health.hpp"
#include "ui/panels/panels.hpp"

namespace voxscope::ui {
namespace {

/// The backend and the way that its pictures reach the screen, and why if that is not the best way.
std::pair<std::string, std::string> backend_text(const Model& model) {
  if (model.device.backend == Backend::Cuda) {
    if (model.host_copy_reason.empty()) return {model.device.name, {}};
    return {model.device.name + ", copying through the host", model.host_copy_reason};
  }
  const std::string scale =
      model.render_scale < 1 ? fmt::format(" at {:.0f}% scale", model.render_scale * 100) : "";
  return {(model.cpu_reason.empty() ? "CPU" : "No GPU: CPU") + scale, model.cpu_reason};
}

}  // namespace

void status_bar(Context& context) {
  const Model& model = context.model;
  State& state = context.state;
  const auto drawer_tab = [&](DrawerPanel panel, const char* label, const char* help,
                              const std::string& badge = {}, ImU32 colour = kMuted) {
    if (tab(label, context.settings.window.drawer && state.drawer_panel == panel, badge, colour))
      context.toggle_drawer(panel);
    tooltip(help);
  };
  const Health health = health_of(model);
  const bool troubled = health.severity != Severity::Note;
  if (model.volume.empty())
    drawer_tab(DrawerPanel::Table, "Table", "Every segment's measurements (F2).",
               model.analysis != nullptr ? std::to_string(model.analysis->segments.size()) : "");
  if (model.objects != nullptr)
    drawer_tab(DrawerPanel::Table, "Table", "Every object's measurements (F2).",
               std::to_string(model.objects->rows.size()));
  if (model.volume.empty())
    drawer_tab(DrawerPanel::Plot, "Plot", "A column over time, its histogram, or a line profile (G).");
  drawer_tab(DrawerPanel::Fps, "FPS", "Rates, latency and time per stage (F3).",
             model.rates.display_fps > 0 ? fmt::format("{:.0f}", model.rates.display_fps) : "–");
  drawer_tab(DrawerPanel::Launches, "Launches", "Each kernel's launch parameters (F4).");
  drawer_tab(DrawerPanel::Errors, "Errors", "What has gone wrong, and what to do (F5).",
             health.problems > 0 ? std::to_string(health.problems) : "",
             troubled ? colour_of(health.severity) : kMuted);

  const UsingFont font(Font::Small);
  const auto [backend, reason] = backend_text(model);
  const std::string shown = elided(backend, room() - px(40));
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + room() - size_of(shown).x - px(32));
  if (ImGui::InvisibleButton("status", {size_of(shown).x + px(32), ImGui::GetWindowHeight()})) {
    context.toggle_drawer(troubled ? DrawerPanel::Errors : DrawerPanel::Fps);
  }
  draw_text(last_item().at(0, 0.5F), {0, 0.5F}, shown, kMuted);
  ImGui::GetWindowDrawList()->AddCircleFilled(last_item().at(1, 0.5F) - px(16, 0), px(5),
                                              troubled ? colour_of(health.severity) : kGood);
  tooltip(troubled ? naming_controls(health.reason) : (reason.empty() ? "All is well." : reason));
}

}  // namespace voxscope::ui
