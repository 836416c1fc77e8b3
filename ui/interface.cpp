#include "ui/interface.hpp"

#include <GL/glew.h>
#include <GLFW/glfw3.h>

#include "core/base/clock.hpp"
#include "ui/keys.hpp"
#include "ui/layout.hpp"
#include "ui/panels/file_dialog.hpp"
#include "ui/panels/panels.hpp"
#include "ui/platform/gui.hpp"

namespace voxscope::ui {
namespace {

Vec3f channels_of(ImU32 colour) {
  const ImVec4 channels = ImGui::ColorConvertU32ToFloat4(colour);
  return {channels.x, channels.y, channels.z};
}

void clear(Rect area, Vec3f colour) {
  glEnable(GL_SCISSOR_TEST);
  glScissor(area.left, area.top, area.width, area.height);
  glClearColor(colour.x, colour.y, colour.z, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  glDisable(GL_SCISSOR_TEST);
}

void draw_view(const Surface& surface, Rect area, Size2 window) {
  if (area.empty()) return;
  area.top = window.height - area.bottom();
  if (surface.size().empty()) {
    clear(area, channels_of(kBackdrop));
  } else {
    surface.draw(area, channels_of(kBackdrop));
  }
}

}  // namespace

struct Interface::Parts {
  Window& window;
  std::optional<Gui> gui{};
  Surface scene{}, picture{};
  State state{};
  Layout layout{};
  FileDialog dialog{};
  ViewRequest request{};
  Clock::time_point pointer_moved{};

  /// Over a view that fills the screen, it shows only while it is in use.
  void hide_pointer_at_rest(const Model& model) {
    constexpr double kRestSeconds = 1;
    const ImGuiIO& io = ImGui::GetIO();
    if (io.MouseDelta.x != 0 || io.MouseDelta.y != 0 || ImGui::IsAnyMouseDown()) pointer_moved = Clock::now();
    const bool is_bare =
        model.is_full_screen && !state.show_panels && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
    if (is_bare && (state.is_locked || seconds_since(pointer_moved) > kRestSeconds))
      ImGui::SetMouseCursor(ImGuiMouseCursor_None);
  }

  void take_key(Context& context, const Press& key) {
    const bool quits = key.control && key.code == GLFW_KEY_Q;
    if (std::exchange(state.show_keys, false) && !quits) return;
    if (state.raw_layout && !quits) {
      if (key.code == GLFW_KEY_ESCAPE) state.raw_layout.reset();
      return;
    }
    if (dialog.is_open() && !quits) {
      if (key.code == GLFW_KEY_ESCAPE) dialog.close();
      return;
    }
    if (key.code == GLFW_KEY_ESCAPE && ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) {
      ImGui::SetWindowFocus(nullptr);  // A menu or a list closes when it loses the focus.
      return;
    }
    handle_key(context, key);
  }
};

Interface::Interface(Window& window) : parts_(new Parts{window}) {}
Interface::~Interface() = default;

Surface& Interface::scene_surface() { return parts_->scene; }
Surface& Interface::picture_surface() { return parts_->picture; }
const ViewRequest& Interface::request() const { return parts_->request; }

void Interface::hide_panels() { parts_->state.show_panels = false; }
void Interface::lock() { parts_->state.is_locked = true; }

void Interface::forget_source() {
  parts_->state.steered.reset();
  parts_->state.selected_track = 0;
  parts_->state.crosshair.reset();
  parts_->state.raw_layout.reset();
  parts_->state.has_asked_layout = false;
  parts_->state.framing = {};
  parts_->state.oct_line = -1;
  parts_->state.ruler.clear();
  parts_->state.picture_ruler.reset();
}

std::vector<Action> Interface::lay_out(const Model& model, Inspector& inspector, Settings& settings) {
  Parts& parts = *parts_;
  parts.window.set_scale(settings.window.scale);
  if (parts.state.steered != std::pair(settings.view, settings.swing)) parts.state.steered.reset();
  if (!parts.gui || parts.gui->is_stale()) {
    parts.dialog.close();
    parts.gui.emplace(parts.window, model.invitation);
  }
  if (const Stamp objects = model.objects != nullptr ? model.objects->stamp : 0;
      std::exchange(parts.state.objects, objects) != objects)
    parts.state.selected_track = 0;
  Context context{model, inspector, settings, parts.state};
  parts.window.set_locked(parts.state.is_locked);
  ImGui::GetIO().ConfigFlags = parts.state.is_locked ? ImGuiConfigFlags_NoMouse : ImGuiConfigFlags_None;
  const std::optional<Press> key = parts.gui->begin_frame();
  if (!ImGui::IsAnyItemActive()) parts.state.history.note(settings);
  if (key) parts.take_key(context, *key);
  parts.layout.draw(context);
  parts.dialog.draw(context);
  if (!parts.dialog.is_open()) raw_dialog(context);
  key_overlay(context);
  parts.hide_pointer_at_rest(model);
  parts.request = context.request;
  ImGui::Render();
  return std::move(context.actions);
}

void Interface::draw() const {
  const Parts& parts = *parts_;
  // The panels' background is the clear colour, and the pictures lie under the widgets, so that software
  // OpenGL touches most pixels once.
  const Size2 size = parts.window.size();
  clear(whole(size), channels_of(kPanel));
  draw_view(parts.scene, parts.request.scene_area, size);
  draw_view(parts.picture, parts.request.picture_area, size);
  Gui::draw();
}

}  // namespace voxscope::ui
