#include "app/window/performer.hpp"

#include "app/setup/options.hpp"
#include "app/sources/demo.hpp"
#include "ui/platform/window.hpp"

namespace voxscope {
namespace {

/// The window's own, less all that describes its source.
Settings settings_for_dance(const Engine& watching) {
  Settings settings = watching.settings();
  if (!watching.device().is_cuda()) settings.backend = BackendChoice::Cpu;
  settings.segments = {.mode = SegmentMode::People};
  settings.input = {};
  settings.depth = {};
  settings.measure = {};
  settings.world = {};
  settings.oct = {};
  return settings;
}

}  // namespace

Performer::Performer(Engine& watching)
    : watching_(watching),
      engine_(settings_for_dance(watching), engine_options()),
      capture_("demo:dancer", {.pin = engine_.device().is_cuda()}, Delivery::Paced, ui::Window::wake) {
  engine_.tell([&watching](const Problem& problem) { watching.report(problem); });
  capture_.set_loop(true);
}

bool Performer::advance() {
  engine_.set_settings(settings_for_dance(watching_));
  capture_.set_paused(false);
  const FrameHandle frame = capture_.poll();
  if (!frame) return false;
  // The dance ends as it began, so its loops are made one take, in which the rain goes on.
  next_.index += greater<i64>(frame->index - std::exchange(last_step_, frame->index), 1);
  FrameSet frames = frame_set_of(frame);
  frames.id = next_;
  frames.time_s = static_cast<double>(next_.index) / kDemoRate;
  engine_.push(std::move(frames));
  return true;
}

}  // namespace voxscope
