#include "ui/context.hpp"

#include "core/settings/setting_table.hpp"

namespace voxscope::ui {

bool Context::attempt(const std::function<void()>& change) {
  try {
    change();
    return true;
  } catch (const Error& error) {
    emit(action::Refuse{error.what()});
    return false;
  }
}

void Context::assign(std::string_view setting, const std::string& text) {
  if (text.empty()) return setting_named(setting).reset(settings);
  attempt([&] { setting_named(setting).assign(settings, {&text, 1}); });
}

void Context::show(View next) {
  if (next == settings.view) return;
  if (!is_3d(settings.view)) settings.side_view = settings.view;
  settings.orbit = {};
  settings.view = next;
  state.ruler.clear();
}

void Context::take_camera() {
  if (state.steered) return;
  state.steered = {settings.view, settings.swing};
  settings.orbit.yaw += model.swing;
}

void Context::reset_camera() {
  state.steered.reset();
  settings.orbit = {};
}

void Context::select_track(u32 track) {
  state.selected_track = track;
  state.reveal_selection = track != 0;
}

void Context::select_segment(u32 label) {
  const bool known = model.tracks != nullptr && label > 0 && label <= model.tracks->numbers.size();
  select_track(known ? model.tracks->numbers[label - 1] : 0);
}

Vec3i Context::crosshair() const {
  const Vec3i size = model.voxels.size.vec();
  return greatest_of(least_of(state.crosshair.value_or(size / thrice(2)), size - thrice(1)), {});
}

void Context::step(int count) {
  if (model.volume.empty()) return emit(action::Step{count});
  state.crosshair = crosshair() + on_axis(state.slice, count);
}

void Context::ask_for_layout() {
  if (model.raw) state.raw_layout = model.raw->layout.value_or(likely_layout(*model.raw));
}

void Context::toggle_drawer(DrawerPanel panel) {
  settings.window.drawer = !settings.window.drawer || !state.show_panels || state.drawer_panel != panel;
  state.show_panels = true;
  state.drawer_panel = panel;
}

void Context::start_picking() {
  state.tool = Tool::PickColour;
  flat_view() = View::Frame;
}

void Context::pick_colour(Rect area, PickMode mode) {
  const std::vector<Rgba> samples = inspector.colours_in(area);
  if (samples.empty()) return;
  SegmentSettings& segments = settings.segments;
  HostImage<Rgba> frame;
  if (mode == PickMode::Subtract) {
    frame.pixels = inspector.colours_in(whole(model.analysis->size));
    if (!frame.pixels.empty()) frame.size = model.analysis->size;
  }
  int& active = state.active_class;
  if (!attempt([&] { active = apply_pick(segments.classes, active, mode, samples, frame); }) ||
      segments.classes.empty())
    return;
  if (std::exchange(segments.mode, SegmentMode::Classes) != SegmentMode::Classes ||
      segments.classes.size() == 1) {
    settings.outlines = true;
  }
  state.side_panel = SidePanel::Segments;
}

void Context::toggle_tuning() {
  emit(action::ToggleTuning{});
  state.show_panels = settings.window.drawer = state.show_heat_map = true;
  state.drawer_panel = DrawerPanel::Launches;
  state.shape_refusal.clear();
}

void Context::remove_active_class() {
  std::vector<ColourClass>& classes = settings.segments.classes;
  if (settings.segments.mode != SegmentMode::Classes || state.active_class >= std::ssize(classes)) return;
  classes.erase(classes.begin() + state.active_class);
  state.active_class = greater(state.active_class - 1, 0);
}

}  // namespace voxscope::ui
