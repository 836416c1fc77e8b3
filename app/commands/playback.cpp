#include "app/commands/playback.hpp"

#include <fmt/core.h>

#include "app/common/console.hpp"
#include "app/engine/platform.hpp"
#include "app/formats/volume_file.hpp"

namespace voxscope {
namespace {

InputFrame input_of(const FrameHandle& frame) { return {frame->view, frame, frame->index, frame->time_s}; }

}  // namespace

Playback::Playback(const CommonOptions& options)
    : limit_(options.frames),
      engine_(options.settings, {.tuning_file = tuning_file(), .on_problem = [this](const Problem& problem) {
                                   if (open_) print_problem(problem);
                                 }}) {
  if (opens_as_volume(options)) {
    engine_.load(std::make_shared<const Volume>(read_volume(options.source)));
    catch_interruptions();
  } else {
    catch_interruptions();
    SourceOptions source = source_options(options);
    source.pin = engine_.device().is_cuda();
    capture_ = std::make_unique<Capture>(options.source, source, Delivery::EveryFrame);
    source_ = capture_->wait_until_open(&interruption());
    if (!source_) throw Error(display_name(options.source) + ": stopped before it had opened");
  }
  // Held back until now, so that a source that cannot be opened gets one message.
  open_ = true;
  for (const LoggedProblem& entry : engine_.problems().entries()) print_problem(entry.problem);
}

void Playback::end_endless_source() {
  constexpr int kSettlingFrames = 30;
  if (!source_ || !source_->endless || limit_ > 0) return;
  const Settings& settings = engine_.settings();
  limit_ = kSettlingFrames;
  if (settings.view == View::Trails) limit_ = settings.trails.length;
  if (settings.view == View::Volume) limit_ = settings.volume.stack;
  print_message(Severity::Note,
                fmt::format("{} has no end, so {} frames are taken; --frames sets another number",
                            source_->name, limit_));
}

void Playback::print_problems() {
  for (Problem& problem : capture_->take_problems()) engine_.report(std::move(problem));
}

void Playback::play(const Work& work, const std::function<bool()>& visit) {
  std::optional<i64> total = source_->frames;
  if (limit_ > 0) total = lesser(total.value_or(limit_), limit_);
  ProgressBar progress("frames", show_progress_);
  i64 done = 0;
  Stamp epoch = 0;
  FrameHandle ahead;
  for (bool more = true; more && !interrupted();) {
    const FrameHandle frame = ahead ? ahead : capture_->next(&interruption());
    print_problems();
    if (!frame) break;
    engine_.submit(input_of(frame));
    after_break_ = std::exchange(epoch, frame->epoch) != frame->epoch && done > 0;
    if (after_break_) engine_.forget_history();
    engine_.begin(work);
    more = ++done != limit_;
    // The next frame uploads while this one is worked on, but no row waits for a frame that is not there.
    ahead = more ? capture_->poll() : nullptr;
    if (ahead) engine_.prefetch(input_of(ahead));
    engine_.finish();
    more = visit() && more;
    progress.show(done, total);
  }
  if (done == 0 && interrupted()) throw Error(source_->name + ": stopped before the first frame");
  if (done == 0) throw Error(source_->name + ": it has no frames");
  if (interrupted()) print_message(Severity::Note, fmt::format("stopped after {} frames", done));
}

void Playback::play_to_last_view() {
  i64 frames = 0;
  play(history_work(engine_.settings()), [&] {
    ++frames;
    return true;
  });
  const int stacked = engine_.scene().frame.size.z;
  if (engine_.settings().view != View::Volume || frames <= stacked) return;
  print_message(Severity::Warning,
                fmt::format("the scene holds the last {} of {} frames; it keeps --stack frames, up to 2 GiB, "
                            "and starts again when their size or type changes",
                            stacked, frames));
}

}  // namespace voxscope
