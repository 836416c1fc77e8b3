#include "app/window/feed.hpp"

#include "app/common/options.hpp"
#include "app/engine/platform.hpp"
#include "app/sources/spec.hpp"
#include "app/window/background.hpp"

namespace voxscope {

Feed::Feed(CommonOptions options, bool pin, std::function<void()> wake) : options_(std::move(options)) {
  if (opens_as_volume(options_)) {
    volume_status_.info.name = options_.source;
    loading_ =
        in_background([file = options_.source] { return std::make_shared<const Volume>(read_volume(file)); });
    return;
  }
  SourceOptions source = source_options(options_);
  source.pin = pin;
  capture_ = std::make_unique<Capture>(options_.source, source, Delivery::Paced, std::move(wake));
  capture_->set_paused(true);  // Until there is a window, so that a file is seen from its start.
}

void Feed::wait_until_open() {
  if (!capture_) {
    loaded_ = loading_.get();
  } else if (!is_camera(options_.source) && !is_url(options_.source)) {
    capture_->wait_until_open(&interruption());
  }
}

bool Feed::take_volume(Engine& engine) {
  if (!loaded_ && !is_ready(loading_)) return false;
  try {
    std::shared_ptr<const Volume> volume = loaded_ ? std::move(loaded_) : loading_.get();
    engine.load(volume);
    if (const std::optional<Problem> problem = mixed_slices(options_)) engine.report(*problem);
    volume_ = std::move(volume);
    volume_status_.state = CaptureState::Ended;
  } catch (const std::exception& error) {
    volume_status_.state = CaptureState::Failed;
    volume_status_.message = error.what();
    engine.report({.stage = "open", .explanation = error.what()});
  }
  return volume_ != nullptr;
}

bool Feed::advance(Engine& engine) {
  if (!capture_) return take_volume(engine);
  if (!std::exchange(started_, true)) capture_->set_paused(false);
  for (Problem& problem : capture_->take_problems()) engine.report(std::move(problem));
  FrameHandle frame = capture_->poll();
  if (!frame) return false;
  engine.submit({frame->view, frame, frame->index, frame->time_s});
  if (!frame_ || frame->epoch != frame_->epoch) engine.forget_history();
  frame_ = std::move(frame);
  return true;
}

void Feed::follow(const Settings& settings, bool lossless) {
  if (!capture_) return;
  capture_->set_loop(settings.loop);
  capture_->set_camera(settings.camera);
  // A stack with a frame missing is distorted, and the first frame is the one to start from.
  capture_->set_lossless(lossless || settings.view == View::Volume || !frame_);
}

void Feed::toggle_pause() {
  if (!capture_) return;
  const CaptureState state = capture_->status().state;
  if (state == CaptureState::Ended) capture_->seek(0);
  capture_->set_paused(state == CaptureState::Playing);
}

void Feed::step(int frames) {
  if (capture_) capture_->step(frames);
}

void Feed::seek(i64 index) {
  if (capture_) capture_->seek(index);
}

}  // namespace voxscope
