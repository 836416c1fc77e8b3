#include "ui/keys.hpp"

#include <GLFW/glfw3.h>

#include "core/base/text.hpp"
#include "core/settings/looks.hpp"
#include "ui/widgets/controls.hpp"

namespace voxscope::ui {
namespace {

/// What a shortcut is given: the press, and which key of its run that was.
struct Stroke {
  Context& context;
  int index;
  bool shift;
};

struct Shortcut {
  std::string_view group, keys, meaning;
  Range<int> codes{-2, -2};  ///< None for the mouse. GLFW's unknown key is -1.
  bool control = false;
  void (*run)(Stroke) = nullptr;
  bool passes_lock = false;
};

constexpr Range<int> key(int code) { return {code, code}; }

template <class Kind>
void emit(Stroke stroke) {
  stroke.context.emit(Kind{});
}

void flip(bool& value) { value = !value; }

void show_scene(Stroke stroke) {
  const auto view = static_cast<View>(stroke.index);
  if (stroke.context.model.offers_depth || !needs_depth(view)) return stroke.context.show(view);
  stroke.context.emit(action::Refuse{
      "That view needs distances. Add them under Depth in the Source panel, or open demo:room."});
}

void next_flat_view(Stroke stroke) {
  View& view = stroke.context.flat_view();
  view = stroke.context.model.view_after(view, false);
}

void reset_views(Stroke stroke) {
  stroke.context.reset_camera();
  stroke.context.state.framing = {};
}

void back_out(Stroke stroke) {
  if (stroke.context.model.countdown) return stroke.context.emit(action::CancelCountdown{});
  State& state = stroke.context.state;
  state.ruler.clear();
  state.picture_ruler.reset();
  state.polygon = {};
  if (std::exchange(state.tool, Tool::Select) == Tool::Select) state.selected_track = 0;
  if (!std::exchange(state.show_panels, true) && stroke.context.model.is_full_screen)
    stroke.context.emit(action::ToggleFullScreen{});
}

void next_look(Stroke stroke) {
  Settings& settings = stroke.context.settings;
  apply_look(settings, look_after(settings, stroke.shift ? -1 : 1));
}

void toggle_lock(Stroke stroke) {
  if (!stroke.shift) return;
  flip(stroke.context.state.is_locked);
  stroke.context.emit(
      action::Tell{stroke.context.state.is_locked ? "Locked. Ctrl+Shift+K unlocks." : "Unlocked."});
}

void show_side_panel(Stroke stroke) {
  stroke.context.state.side_panel = static_cast<SidePanel>(stroke.index);
  stroke.context.state.show_panels = true;
}

static_assert(kScenes < 9, "each scene and the 2D view have a digit");
constexpr std::array<char, 6> kSceneKeys{'1', ' ', 't', 'o', ' ', '0' + kScenes};
constexpr char kFlatKey = '1' + kScenes;

// clang-format off
constexpr auto kShortcuts = std::to_array<Shortcut>({
  {"Views", {kSceneKeys.data(), kSceneKeys.size()}, "The scenes, in order", {GLFW_KEY_1, GLFW_KEY_0 + kScenes}, false, show_scene},
  {"Views", {&kFlatKey, 1}, "The 2D view alone", key(kFlatKey), false, [](Stroke s) { s.context.show(s.context.flat_view()); }},
  {"Views", "V", "Next 2D view", key(GLFW_KEY_V), false, next_flat_view},
  {"Views", "O", "Outlines and numbers", key(GLFW_KEY_O), false, [](Stroke s) { flip(s.context.settings.outlines); }},
  {"Views", "M", "Mirror", key(GLFW_KEY_M), false, [](Stroke s) { flip(s.context.settings.input.mirror); }},
  {"Views", "R", "Reset both views", key(GLFW_KEY_R), false, reset_views},
  {"Show", "N", "Next look; with Shift, back", key(GLFW_KEY_N), false, next_look},
  {"Show", "W", "Rain", key(GLFW_KEY_W), false, [](Stroke s) { flip(s.context.settings.figures.rain); }},
  {"Show", "Enter", "Souvenir, in 3 seconds", key(GLFW_KEY_ENTER), false, emit<action::TakeSouvenir>, true},
  {"Show", "Ctrl+Shift+K", "Lock or unlock", key(GLFW_KEY_K), true, toggle_lock, true},
  {"Mouse", "Drag", "Orbit, or use the tool"},
  {"Mouse", "Right drag", "Pan"},
  {"Mouse", "Wheel", "Zoom, or step slices"},
  {"Mouse", "Click", "Select a segment"},
  {"Mouse", "Double click", "Reset that view"},
  {"Mouse", "Ctrl+click", "Type a slider's value"},
  {"Mouse", "Right click", "On a label: its default"},
  {"Tools", "S", "Select", key(GLFW_KEY_S), false, [](Stroke s) { s.context.state.tool = Tool::Select; }},
  {"Tools", "C", "Pick a colour", key(GLFW_KEY_C), false, [](Stroke s) { s.context.start_picking(); }},
  {"Tools", "A", "Draw the region of interest", key(GLFW_KEY_A), false, [](Stroke s) { s.context.state.tool = Tool::Region; }},
  {"Tools", "D", "Measure a distance", key(GLFW_KEY_D), false, [](Stroke s) { s.context.state.tool = Tool::Ruler; }},
  {"Tools", "Delete", "Remove the class", key(GLFW_KEY_DELETE), false, [](Stroke s) { s.context.remove_active_class(); }},
  {"Tools", "B", "Reset the background", key(GLFW_KEY_B), false, emit<action::ResetBackground>},
  {"Tools", "Esc", "Close, drop or deselect", key(GLFW_KEY_ESCAPE), false, back_out},
  {"Tools", "Ctrl+Z", "Undo", key(GLFW_KEY_Z), true, [](Stroke s) {
     (s.context.state.history.*(s.shift ? &SettingsHistory::redo : &SettingsHistory::undo))(s.context.settings); }},
  {"Tools", "Ctrl+Y", "Redo", key(GLFW_KEY_Y), true, [](Stroke s) { s.context.state.history.redo(s.context.settings); }},
  {"Playing", "Space", "Play or pause", key(GLFW_KEY_SPACE), false, emit<action::TogglePause>},
  {"Playing", "← →", "Step; with Shift, by 10", {GLFW_KEY_RIGHT, GLFW_KEY_LEFT}, false, [](Stroke s) {
     s.context.step((s.index == 0 ? 1 : -1) * (s.shift ? 10 : 1)); }},
  {"Playing", "↑ ↓", "The same, also for slices", {GLFW_KEY_DOWN, GLFW_KEY_UP}, false,
   [](Stroke s) { s.context.step((s.index == 0 ? -1 : 1) * (s.shift ? 10 : 1)); }},
  {"Playing", "Home", "First frame", key(GLFW_KEY_HOME), false, emit<action::Seek>},
  {"Playing", "L", "Loop", key(GLFW_KEY_L), false, [](Stroke s) { flip(s.context.settings.loop); }},
  {"Files", "Ctrl+O", "Open", key(GLFW_KEY_O), true, [](Stroke s) { s.context.state.wanted_file = wish::kSource; }},
  {"Files", "Ctrl+S", "Save a preset", key(GLFW_KEY_S), true, [](Stroke s) { s.context.state.wanted_file = wish::kSavePreset; }},
  {"Files", "Ctrl+E", "Export; with Shift, NRRD", key(GLFW_KEY_E), true, [](Stroke s) {
     s.context.state.wanted_file = s.shift ? wish::kNrrd : wish::kVox; }},
  {"Files", "Ctrl+C", "Copy the command line", key(GLFW_KEY_C), true, emit<action::CopyCommandLine>},
  {"Files", "T", "Copy the table", key(GLFW_KEY_T), false, emit<action::CopyTable>},
  {"Files", "P", "Snapshot", key(GLFW_KEY_P), false, emit<action::Snapshot>},
  {"Files", "Ctrl+R", "Record; with Shift, raw", key(GLFW_KEY_R), true, [](Stroke s) {
     s.context.emit(action::Record{.raw = s.shift}); }},
  {"Files", "Ctrl+L", "Log to CSV", key(GLFW_KEY_L), true, emit<action::ToggleLog>},
  {"Window", "F2 to F5", "Lower panels", {GLFW_KEY_F2, GLFW_KEY_F5}, false, [](Stroke s) {
     s.context.toggle_drawer(static_cast<DrawerPanel>(s.index)); }},
  {"Window", "G", "Plots", key(GLFW_KEY_G), false, [](Stroke s) { s.context.toggle_drawer(DrawerPanel::Plot); }},
  {"Window", "F6 to F9", "Side panels", {GLFW_KEY_F6, GLFW_KEY_F9}, false, show_side_panel},
  {"Window", "H", "Hide the panels", key(GLFW_KEY_H), false, [](Stroke s) { flip(s.context.state.show_panels); }},
  {"Window", "F11", "Full screen", key(GLFW_KEY_F11), false, emit<action::ToggleFullScreen>},
  {"Window", "Ctrl+T", "Tune the kernels", key(GLFW_KEY_T), true, [](Stroke s) { s.context.toggle_tuning(); }},
  {"Window", "F1", "This list", key(GLFW_KEY_F1), false, [](Stroke s) { s.context.state.show_keys = true; }},
  {"Window", "Ctrl+Q", "Quit", key(GLFW_KEY_Q), true, emit<action::Quit>},
});
// clang-format on

void list_group(std::string_view group) {
  {
    const UsingFont font(Font::Bold);
    text(group);
  }
  for (const Shortcut& shortcut : kShortcuts) {
    if (shortcut.group != group) continue;
    const float start = ImGui::GetCursorPosX();
    text(shortcut.keys, kAccent);
    ImGui::SameLine();
    ImGui::SetCursorPosX(start + px(group == "Files" || group == "Window" ? 68 : 92));
    text(shortcut.meaning, kLabel);
  }
  ImGui::Dummy(px(0, 8));
}

}  // namespace

void handle_key(Context& context, const Press& key) {
  for (const Shortcut& shortcut : kShortcuts) {
    if (shortcut.codes.contains(key.code) && shortcut.control == key.control &&
        (shortcut.passes_lock || !context.state.is_locked)) {
      shortcut.run({context, key.code - shortcut.codes.low, key.shift});
    }
  }
}

void key_overlay(Context& context) {
  bool& shown = context.state.show_keys;
  if (shown && !ImGui::IsPopupOpen("keys")) ImGui::OpenPopup("keys");
  if (!begin_dialog("keys", px(860, 0))) return;
  if (ImGui::BeginTable("groups", 3)) {
    for (const std::string_view groups : {"Show Views Playing", "Mouse Tools", "Files Window"}) {
      ImGui::TableNextColumn();
      for (const std::string_view group : words_of(groups)) list_group(group);
    }
    ImGui::EndTable();
  }
  note("Press any key to close this.");
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) shown = false;
  if (!shown) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace voxscope::ui
