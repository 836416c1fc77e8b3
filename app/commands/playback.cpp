#include "app/commands/playback.hpp"

#include <fmt/core.h>

#include <deque>

#include "app/engine/platform.hpp"
#include "app/export/scene_export.hpp"
#include "app/formats/output_file.hpp"
#include "app/formats/tum.hpp"
#include "app/formats/volume_file.hpp"
#include "app/formats/world_file.hpp"
#include "app/setup/console.hpp"
#include "app/setup/reference.hpp"
#include "app/setup/scan_start.hpp"
#include "app/sources/failure_text.hpp"
#include "gpu/scenes/scenes.hpp"

namespace voxscope {

Playback::Playback(const CommonOptions& options) : Playback(options, Unopened{}) { open(options); }

Playback::Playback(const CommonOptions& options, Unopened /*tag*/)
    : options_(options), engine_(options.settings, engine_options()) {
  start_scan(engine_, options);
}

int Playback::run_batch(CommonOptions options,
                        const std::function<bool(Playback&, const CommonOptions&)>& use) {
  const std::vector<std::string> names = options.sources();
  options.more_sources.clear();
  options.skips_unreadable = true;
  Playback playback(options, Unopened{});
  playback.batch_ = names;
  for (const std::string& name : names) {
    options.source = name;
    try {
      playback.open(options);
      if (!use(playback, options)) break;
    } catch (const OutputError&) {
      throw;
    } catch (const std::exception& error) {
      if (names.size() == 1 || dynamic_cast<const UsageError*>(&error) != nullptr) throw;
      const std::string cause = failure_text(error), shown = display_name(name);
      print_message(Severity::Failure,
                    cause.starts_with(shown) ? cause : fmt::format("{}: {}", shown, cause));
      playback.has_failed_ = true;
    }
    if (interrupted()) break;
  }
  if (const std::optional<Problem> chosen = playback.engine_.batch_summary()) print_problem(*chosen);
  return playback.has_failed_ ? 1 : 0;
}

void Playback::open(const CommonOptions& options) {
  done_ = 0;
  source_.reset();
  if (is_world_file(options.source) && options.settings.view != View::World)
    throw Error(options.source +
                ": a saved world has no frames; open it in the window, or render or export it");
  if (opens_as_volume(options)) {
    engine_.preview({.is_series = true});
    engine_.load(std::make_shared<const Volume>(read_volume(options.source, options.settings.file.channel)));
    catch_interruptions();
  } else {
    catch_interruptions();
    SourceOptions source = source_options(options);
    source.pin = engine_.device().is_cuda();
    capture_ = std::make_unique<Capture>(options.source, source, Delivery::EveryFrame);
    source_ = capture_->wait_until_open(&interrupted());
    if (!source_) throw Error(display_name(options.source) + ": stopped before it had opened");
    // One range serves the whole run, so that its files can be compared.
    if (!floats_ && preview_need(options.settings, *source_).floats && batch_.size() > 1)
      floats_ = float_values_of(options, batch_);
    Preview preview = read_preview(options, *source_, floats_.value_or(FloatValues{}));
    preview.footage.is_batch =
        !batch_.empty() && (source_->kind == SourceKind::Folder || source_->kind == SourceKind::Image);
    std::move(preview).give_to(engine_);
  }
  // Held back until now, so that a source that cannot be opened gets one message.
  engine_.tell(print_problem);
}

void Playback::end_endless_source() {
  constexpr int kSettlingFrames = 30;
  if (!source_ || !source_->endless || limit_ > 0) return;
  const Settings& settings = engine_.settings();
  if (settings.view == View::World)
    return print_message(Severity::Note, source_->name + " is scanned until Ctrl-C; --frames sets a number");
  const auto frames_held = info_of(settings.view).frames_held;
  limit_ = frames_held != nullptr ? frames_held(settings) : kSettlingFrames;
  print_message(Severity::Note,
                fmt::format("{} has no end, so {} frames are taken; --frames sets another number",
                            source_->name, limit_));
}

void Playback::print_problems() {
  for (Problem& problem : capture_->take_problems()) {
    has_failed_ = has_failed_ || problem.severity == Severity::Failure;
    engine_.report(std::move(problem));
  }
}

void Playback::play(const Work& work, Pace pace, const std::function<bool(const FrameResult&)>& visit) {
  try {
    play_frames(work, pace, visit);
  } catch (const std::exception&) {
    finish_scan();
    throw;
  }
  finish_scan();
}

void Playback::play_frames(const Work& work, Pace pace,
                           const std::function<bool(const FrameResult&)>& visit) {
  std::optional<i64> total = source_->frames;
  if (limit_ > 0) total = lesser(total.value_or(limit_), limit_);
  ProgressBar progress("frames", show_progress_);
  const std::size_t most_in_flight = pace == Pace::Lockstep ? 1 : kFramesInFlight;
  std::deque<Ticket> in_flight;
  i64 last_index = -1;
  for (bool more = true; more;) {
    const bool takes_more = !interrupted() && (limit_ == 0 || done_ + std::ssize(in_flight) < limit_);
    FrameHandle frame;
    // No result waits for a frame that is not there.
    if (takes_more && in_flight.size() < most_in_flight)
      frame = in_flight.empty() ? capture_->next(&interrupted()) : capture_->poll();
    print_problems();
    if (frame) {
      engine_.push(frame_set_of(frame, engine_.settings().file));
      if (done_ == 0) check_scannable(engine_, options_);
      in_flight.push_back(engine_.submit(work));
      // The CPU backend has done the work already.
      if (engine_.device().is_cuda()) continue;
    }
    if (in_flight.empty()) break;
    const FrameResult result = engine_.wait(in_flight.front());
    last_index = result.id.index;
    world_ = result.scene.world;
    if (keeper_) keeper_->follow();
    more = visit(result);
    in_flight.pop_front();
    progress.show(++done_, total);
  }
  if (done_ == 0 && interrupted()) throw Error(source_->name + ": stopped before the first frame");
  if (done_ == 0) throw Error(source_->name + ": it has no frames");
  if (interrupted()) print_message(Severity::Note, fmt::format("stopped after {} frames", done_));
  if (source_->kind == SourceKind::Camera && last_index >= done_) {
    print_message(Severity::Note, fmt::format("{} of the camera's {} frames were dropped or damaged",
                                              last_index + 1 - done_, last_index + 1));
  }
}

void Playback::finish_scan() {
  keeper_.reset();  // Its write must not end after the final one.
  if (!world_) return;
  if (const i64 lost = std::exchange(world_, std::nullopt)->lost_frames; lost > 0)
    print_message(Severity::Warning,
                  fmt::format("{} of {} frames have no pose and were not fused", lost, done_));
  if (!options_.trajectory.empty()) write_poses(options_.trajectory, engine_.ask(&Pipeline::camera_path));
}

void Playback::play_and_save(const std::filesystem::path& output, const std::function<void()>& playing,
                             const std::function<void()>& save) {
  try {
    playing();
  } catch (const std::exception& error) {
    if (done_ == 0) throw;
    try {
      save();
    } catch (const IncompleteOutput& lack) {
      print_message(Severity::Failure, lack.what());
    } catch (const std::exception& second) {
      throw Error(fmt::format("{}. Nothing is kept: {}", failure_text(error), failure_text(second)));
    }
    throw Error(fmt::format("{}. {} keeps what the first {} frames gave", failure_text(error),
                            output.string(), done_));
  }
  save();
}

void Playback::play_to_last_view() {
  if (!source_) return;
  play({}, Pace::Overlapped, [](const FrameResult& /*result*/) { return true; });
  if (engine_.settings().view != View::Volume) return;
  const int stacked = engine_.run({.scene = true}).scene.frame.size.z;
  if (done_ <= stacked) return;
  print_message(Severity::Warning,
                fmt::format("the scene holds the last {} of {} frames; it keeps --stack frames, up to 2 GiB, "
                            "and starts again when their size or type changes",
                            stacked, done_));
}

void Playback::play_as_slices(const std::function<void(const Volume&)>& take) {
  std::optional<FrameId> before;
  play({.keep_up = false}, Pace::Lockstep, [&](const FrameResult& result) {
    Volume slice = engine_.ask(&Pipeline::frame_values);
    if (source_->spacing && !engine_.settings().oct.enabled) {
      slice.spacing = *source_->spacing;
      slice.unit = source_->unit;
    }
    slice = std::move(slice).with_sides(engine_.settings().measure.pixel_size);
    if (before && before->epoch == result.id.epoch && result.id.index - before->index > 1) {
      Volume empty = slice;
      std::ranges::fill(empty.data, std::byte{empty_byte(slice.type)});
      for (i64 index = before->index + 1; index < result.id.index; ++index) take(empty);
    }
    before = result.id;
    take(slice);
    return true;
  });
}

void Playback::play_into(Volume& stack) {
  play_as_slices([&](const Volume& slice) {
    if (stack.data.empty()) return void(stack = slice);
    if (slice.size != Size3{stack.size.x, stack.size.y} || slice.type != stack.type)
      throw Error(fmt::format("{}: frame {} differs from the first in size or type, so they make no volume",
                              source_->name, stack.size.z));
    check_volume_size(stack.size.x, stack.size.y, stack.size.z + 1, stack.type, source_->name);
    stack.data.insert(stack.data.end(), slice.data.begin(), slice.data.end());
    ++stack.size.z;
  });
}

}  // namespace voxscope
