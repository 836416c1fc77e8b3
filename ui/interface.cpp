#include "ui/interface.hpp"

#include <GL/glew.h>
#include <GLFW/glfw3.h>

#include "ui/keys.hpp"
#include "ui/panels/panels.hpp"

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

void Interface::hide_pointer_at_rest(const Model& model) {
  constexpr double kRestSeconds = 1;
  const ImGuiIO& io = ImGui::GetIO();
  if (io.MouseDelta.x != 0 || io.MouseDelta.y != 0 || ImGui::IsAnyMouseDown()) pointer_moved_ = Clock::now();
  const bool is_bare =
      model.is_full_screen && !state_.show_panels && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  if (is_bare && (state_.is_locked || seconds_since(pointer_moved_) > kRestSeconds))
    ImGui::SetMouseCursor(ImGuiMouseCursor_None);
}

void Interface::take_key(Context& context, const Press& key) {
  const bool quits = key.control && key.code == GLFW_KEY_Q;
  if (std::exchange(state_.show_keys, false) && !quits) return;
  if (state_.raw_layout && !quits) {
    if (key.code == GLFW_KEY_ESCAPE) state_.raw_layout.reset();
    return;
  }
  if (dialog_.is_open() && !quits) {
    if (key.code == GLFW_KEY_ESCAPE) dialog_.close();
    return;
  }
  if (key.code == GLFW_KEY_ESCAPE && ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) {
    ImGui::SetWindowFocus(nullptr);  // A menu or a list closes when it loses the focus.
    return;
  }
  handle_key(context, key);
}

void Interface::forget_source() {
  state_.steered.reset();
  state_.selected_track = 0;
  state_.crosshair.reset();
  state_.raw_layout.reset();
  state_.has_asked_layout = false;
  state_.framing = {};
  state_.oct_line = -1;
  state_.ruler.clear();
  state_.picture_ruler.reset();
}

std::vector<Action> Interface::lay_out(const Model& model, Inspector& inspector, Settings& settings) {
  window_.set_scale(settings.window.scale);
  if (state_.steered != std::pair(settings.view, settings.swing)) state_.steered.reset();
  if (!gui_ || gui_->is_stale()) {
    dialog_.close();
    gui_.emplace(window_, model.invitation);
  }
  if (const Stamp objects = model.objects != nullptr ? model.objects->stamp : 0;
      std::exchange(state_.objects, objects) != objects)
    state_.selected_track = 0;
  Context context{model, inspector, settings, state_};
  window_.set_locked(state_.is_locked);
  ImGui::GetIO().ConfigFlags = state_.is_locked ? ImGuiConfigFlags_NoMouse : ImGuiConfigFlags_None;
  const std::optional<Press> key = gui_->begin_frame();
  if (!ImGui::IsAnyItemActive()) state_.history.note(settings);
  if (key) take_key(context, *key);
  draw_layout(context);
  dialog_.draw(context);
  if (!dialog_.is_open()) raw_dialog(context);
  key_overlay(context);
  hide_pointer_at_rest(model);
  request_ = context.request;
  ImGui::Render();
  return std::move(context.actions);
}

void Interface::draw() const {
  // The panels' background is the clear colour, and the pictures lie under the widgets, so that software
  // OpenGL touches most pixels once.
  const Size2 size = window_.size();
  clear(whole(size), channels_of(kPanel));
  draw_view(scene_, request_.scene_area, size);
  draw_view(picture_, request_.picture_area, size);
  Gui::draw();
}

}  // namespace voxscope::ui
