#include "ui/platform/gui.hpp"

#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <algorithm>

#include "ui/widgets/theme.hpp"

#if IMGUI_VERSION_NUM < 18800
#include <imgui_internal.h>
#endif

namespace voxscope::ui {
namespace {

// Before 1.88 a field that is entered again keeps its undo steps, though its text may have changed. Ctrl+Z
// then deletes letters that are not there, and the next one is written before the buffer.
void forget_finished_edit() {
#if IMGUI_VERSION_NUM < 18800
  ImGuiContext& gui = *ImGui::GetCurrentContext();
  if (gui.ActiveId != gui.InputTextState.ID) gui.InputTextState.ID = 0;
#endif
}

}  // namespace

Gui::Gui(Window& window, std::string_view headline) : window_(window), scale_(window.scale()) {
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGui_ImplGlfw_InitForOpenGL(window.handle(), true);
  ImGui_ImplOpenGL3_Init("#version 330 core");
  int width = 0;
  glfwGetWindowSize(window.handle(), &width, nullptr);
  apply_theme(scale_, static_cast<float>(greater(window.size().width, width)) / greater(width, 1), headline);
}

Gui::~Gui() {
  ImGui_ImplOpenGL3_Shutdown();
  ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

// Before 1.87 ImGui samples the input once a frame. When frames are slow it would miss a quick key, and
// put a click where the pointer has moved on to, so it is told of each press as it happened.
void Gui::replay([[maybe_unused]] const std::vector<Press>& presses) {
#if IMGUI_VERSION_NUM < 18700
  ImGuiIO& io = ImGui::GetIO();
  for (const int key : std::exchange(tapped_keys_, {}))
    io.KeysDown[key] = glfwGetKey(window_.handle(), key) == GLFW_PRESS;
  io.KeyShift = io.KeysDown[GLFW_KEY_LEFT_SHIFT] || io.KeysDown[GLFW_KEY_RIGHT_SHIFT];
  io.KeyCtrl = io.KeysDown[GLFW_KEY_LEFT_CONTROL] || io.KeysDown[GLFW_KEY_RIGHT_CONTROL];
  io.InputQueueCharacters.clear();
  for (const Press& press : presses) {
    io.AddInputCharacter(press.letter);
    io.KeyShift = press.shift;
    io.KeyCtrl = press.control;
    if (!press.is_key) {
      held_buttons_ = press.down ? held_buttons_ | (1U << press.code) : held_buttons_ & ~(1U << press.code);
      io.MousePos = {press.pointer.x, press.pointer.y};
    } else if (press.code != GLFW_KEY_UNKNOWN) {
      io.KeysDown[press.code] = true;
      tapped_keys_.push_back(press.code);
    }
  }
  for (int button = 0; button < ImGuiMouseButton_COUNT; ++button)
    io.MouseDown[button] = (held_buttons_ >> button & 1U) != 0;
#endif
}

std::optional<Press> Gui::begin_frame() {
  const bool typing = ImGui::GetIO().WantTextInput;
  std::vector<Press> presses;
  std::optional<Press> shortcut;
  // A run of letters may share a frame. Any other press has one to itself, so that their order holds.
  while (const Press* next = window_.next_press()) {
    const bool spells = next->letter != 0 || (typing && next->is_key && !next->control &&
                                              next->code >= GLFW_KEY_SPACE && next->code <= GLFW_KEY_WORLD_2);
    const bool still_down = next->is_key && std::ranges::count(tapped_keys_, next->code) > 0;
    if (!spells && typing && (!presses.empty() || still_down)) break;
    const Press& press = presses.emplace_back(*next);
    window_.take_press();
    if (spells) continue;
    const bool is_for_field =
        typing && press.code != GLFW_KEY_ESCAPE && !(press.control && press.code == GLFW_KEY_Q);
    if (press.is_key && !is_for_field) shortcut = press;
    break;
  }
  ImGui_ImplOpenGL3_NewFrame();
  ImGui_ImplGlfw_NewFrame();
  replay(presses);
  ImGui::NewFrame();
  forget_finished_edit();
  return shortcut;
}

void Gui::draw() { ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData()); }

}  // namespace voxscope::ui
