#include "app/window/session.hpp"

#include <algorithm>
#include <cstdlib>

#include "app/engine/platform.hpp"
#include "app/setup/camera_size.hpp"
#include "app/setup/console.hpp"
#include "app/setup/scan_start.hpp"
#include "app/sources/failure_text.hpp"
#include "app/window/recent.hpp"
#include "gpu/scenes/scenes.hpp"
#include "gpu/segment/modes.hpp"

namespace voxscope {
namespace {

constexpr int kSettlingRedraws = 3;  // ImGui takes a frame to react, and another to lay that out.
constexpr double kBusySeconds = 0.15;
constexpr double kStalledSeconds = 10;
constexpr double kPartingSeconds = 1;  // That a window which is done waits for the screen.
constexpr double kPollSeconds = 0.05;
constexpr double kAfterglowSeconds = 1.5;  // Long enough for a tooltip to show and the rates to fall to 0.

}  // namespace

Session::Session(const WindowOptions& options, Engine& engine, std::unique_ptr<Feed>& feed)
    : options_(options),
      engine_(engine),
      feed_(feed),
      window_(options.size, true, engine.settings().window.scale) {
  outputs_.set_virtual_camera(options.virtual_camera);
  if (!options.send.empty()) outputs_.start_sending(options.send);
  if (options.show) {
    window_.toggle_full_screen();
    interface_.hide_panels();
  }
  if (options.lock) interface_.lock();
  model_.invitation = options.invitation;
  had_gpu_ = engine_.device().is_cuda();
  model_.problems = &engine_.problems();
  model_.scenes = all_scenes();
  model_.modes = all_modes();
  model_.renderer = window_.renderer();
  model_.second_source = display_name(options.depth + options.right);
  attempt("settings", [&] { model_.recent_sources = read_recent(recent_file(), "sources"); });
  attempt("settings", [&] { list_presets(); });
  attempt("settings", [&] { offer_last_scan(); });
  // Laid out before the first frame comes, so that it is drawn at the views' size.
  describe();
  if (!window_.size().empty()) lay_out();
}

int Session::run() {
  StandIn stand_in([this](double held_s) { attempt("window", [&] { turn_unseen(held_s); }); });
  while (!is_done())
    turn(redraws_due_ > 0 || tuner_ ? 0 : (is_idle() ? kFiguresSeconds : kPollSeconds), &stand_in);
  const int status = finish();
  if (!options_.screenshot.empty()) save_screenshot();
  return status;
}

int Session::finish() {
  while (souvenir_) continue_souvenir();
  const bool source_failed = options_.frames > frames_ && (frame_refused_ || !model_.capture.message.empty());
  model_.report = engine_.device().report();
  if (options_.stats) print_result(statistics());
  if (!options_.trajectory.empty()) export_path(options_.trajectory);
  attempt("world", [&] {
    if (const std::filesystem::path kept = options_.show ? "" : keeper_.finish(); !kept.empty())
      print_message(Severity::Note, "the scan is kept in " + kept.string());
  });
  int status = source_failed ? 1 : 0;
  for (const ui::Notice& news : outputs_.take_news(true)) {
    print_message(news.severity, news.text);
    if (news.severity == Severity::Failure) status = 1;
  }
  return options_.frames > 0 && !model_.failure.empty() ? 1 : status;
}

bool Session::is_done() const {
  if (quitting_ || window_.close_requested() || interrupted()) return true;
  // A run of so many frames may have nobody watching, so it does not wait for a source to recover.
  return options_.frames > 0 &&
         (frames_ >= options_.frames || frame_refused_ || model_.capture.state == CaptureState::Ended ||
          !model_.capture.message.empty());
}

bool Session::is_idle() const {
  return redraws_due_ == 0 && !tuner_ && !painter_.can_refine(model_) && !feed_->is_loading() &&
         !cameras_.valid() && !outputs_.is_finishing() && !calibration_ && !model_.countdown;
}

void Session::turn(double seconds, StandIn* stand_in) {
  if (window_.wait_for_input(seconds)) {
    last_input_ = Clock::now();
    redraws_due_ = kSettlingRedraws;
  }
  take_dropped_files();
  FrameTimes times{.taken = Clock::now()};
  const i64 frames_before = frames_;
  const bool worked = process(seconds_since(last_input_) < kBusySeconds, window_.size().empty());
  const bool has_news = tend_background_work();
  const auto before = std::pair(model_.capture.state, model_.capture.message);
  describe();
  model_.is_full_screen = window_.is_full_screen();
  window_.set_title(title());

  const bool glowing =
      seconds_since(std::max(last_input_, last_frame_)) < kAfterglowSeconds || model_.recording || model_.log;
  const bool due = worked || has_news || redraws_due_ > 0 ||
                   before != std::pair(model_.capture.state, model_.capture.message) ||
                   (glowing && seconds_since(last_redraw_) >= kFiguresSeconds);
  redraws_due_ = std::max(redraws_due_ - 1, 0);
  if (!due) return;
  if (window_.size().empty()) {
    while (window_.take_press()) continue;
    painter_.note_frame_time(seconds_since(times.taken));
    return;
  }
  if (worked && frames_ == frames_before)
    redraws_due_ = std::max(redraws_due_, 1);  // Refinement goes on at once.
  lay_out();
  painter_.note_frame_time(seconds_since(times.taken) + screen_s_);
  const bool is_new = std::exchange(frames_drawn_, frames_) != frames_;
  times.captured = feed_->frame() ? feed_->frame()->captured : times.taken;
  draw_window(times, stand_in);
  if (is_new) meter_.add(times);
}

void Session::draw_window(FrameTimes& times, StandIn* stand_in) {
  const Clock::time_point start = Clock::now();
  const bool left_gpu = had_gpu_ && !engine_.device().is_cuda();
  std::vector<Problem> problems;
  bool is_stalled = false;
  // Some drivers wait for the screen in the swap, and others when the next drawing begins.
  const auto draw = [&, fps = model_.capture.info.fps] {
    interface_.draw();
    is_stalled = left_gpu && !window_.finishes_within(kStalledSeconds);
    if (is_stalled) return;
    problems = window_.finish();
    times.drawn = Clock::now();
    window_.swap(fps);
  };
  stand_in != nullptr ? stand_in->cover(draw) : draw();
  if (is_stalled) {
    abandon_window(
        "OpenGL has stopped answering since the GPU's fault, so the window cannot go on; settings and "
        "recordings are saved. Restart voxscope, or the computer if no window can draw");
  }
  engine_.report_all(std::move(problems));
  times.swapped = last_redraw_ = Clock::now();
  screen_s_ = std::min(seconds_since(start), StandIn::kPatienceSeconds);
  ++redraws_;
}

void Session::turn_unseen(double held_s) {
  if (!is_done()) {
    const bool worked = process(false, true);
    if (tend_background_work() || worked) redraws_due_ = std::max(redraws_due_, 1);
    return describe();
  }
  // Only a screenshot needs the screen.
  if (held_s > kPartingSeconds && (options_.screenshot.empty() || interrupted()))
    abandon_window(options_.screenshot.empty() ? "" : "the window is hidden, so there is no screenshot");
}

bool Session::edit(const std::function<void(Settings&)>& change) {
  const SettingLayers before = layers_;
  const auto apply = [&] {
    Settings edited = settings();
    change(edited);
    layers_.take_edits(edited);
    engine_.set_settings(edited);
  };
  const bool is_taken = attempt("settings", apply, Severity::Note);
  if (!is_taken) layers_ = before;
  return is_taken;
}

bool Session::process(bool user_busy, bool hidden) {
  if (souvenir_) return continue_souvenir(), true;
  cycle();
  feed_->follow(options_.frames > 0 || model_.log || model_.scene.world ||
                outputs_.records(Outputs::Subject::Source));
  bool new_input = false;
  frame_refused_ = !attempt("capture", [&] { new_input = feed_->advance(); });
  const bool has_danced = cast();
  if (!feed_->has_input() && !model_.is_dancing) {
    painter_.blank(model_);
    return false;
  }
  if (new_input) {
    ++frames_;
    last_frame_ = Clock::now();
    if (feed_->frame()) outputs_.add_frame(feed_->frame());
    if (!std::exchange(remembered_, true)) {
      remember_source();
      edit([&](Settings& edited) { layers_.suit(edited, situation()); });
      attempt("world", [&] { check_scannable(engine_, feed_->options()); });
    }
    if (is_live()) attempt("mask", [&] { empty_room_.remind(engine_); }, Severity::Warning);
  }
  // Places are in pixels, so the size that they were drawn at is kept with them.
  if (const SourceInfo& info = model_.capture.info; info.kind == SourceKind::Camera && !info.has_right &&
                                                    settings().camera.size.empty() &&
                                                    has_pixel_places(settings()))
    edit([&](Settings& edited) { edited.camera.size = info.size; });
  aim(model_.is_dancing ? has_danced : new_input);
  model_.output_size = outputs_.view_size();
  const bool to_host = snapshot_due_ || outputs_.wants_view();
  if (!new_input && !model_.is_dancing && engine_.is_looking()) return false;
  if (hidden && !new_input && !to_host) return false;
  try {
    const bool changed =
        painter_.paint({.playing = model_.capture.state == CaptureState::Playing || model_.is_dancing,
                        .performer = lobby_.performer(),
                        .user_busy = user_busy,
                        .to_host = to_host,
                        .full_scale = snapshot_due_,
                        .hidden = hidden,
                        .sends_hands = outputs_.sends_landmarks()},
                       model_);
    if (new_input && feed_->frame() && !feed_->is_saved_world())
      outputs_.add_rows(painter_.shown(), settings());
    if (to_host) attempt("output", [&] { deliver_picture(); });
    return changed;
  } catch (const std::exception& error) {
    const bool is_new = std::exchange(model_.failure, failure_text(error)) != failure_text(error);
    if (is_new) print_message(Severity::Failure, failure_text(error));
    if (is_new || new_input) engine_.problems().add(problem_of("pipeline", error));
    painter_.blank(model_);
    snapshot_due_ = false;
    return is_new || new_input;
  }
}

void Session::deliver_picture() {
  const bool has_scene = engine_.has_scene();
  const FrameResult& shown = painter_.shown();
  if (has_scene && !shown.scene_picture.pixels) return;
  const auto picture = [&](const ui::PictureFraming& framing) {
    if (has_scene) return *shown.scene_picture.pixels;
    const Size2 size = engine_.layout().size;
    return engine_.ask(&Pipeline::full_picture, framing.request(size, size).of(settings().view, settings()));
  };
  outputs_.add_view((has_scene ? shown.scene_picture : shown.picture).stamp,
                    [&] { return picture(interface_.request().framing); });
  if (std::exchange(snapshot_due_, false)) {
    ui::PictureFraming whole_frame;
    whole_frame.set_stretch(model_.picture.stretch);
    outputs_.save_snapshot(picture(whole_frame));
  }
}

bool Session::tend_background_work() {
  bool changed = tend_show() || tuner_ != nullptr;
  if (tuner_ && !attempt("tuning", [&] { continue_tuning(); })) tuner_.reset();
  if (calibration_ && model_.has_input && engine_.frames() != nullptr && !attempt("calibration", [&] {
        changed = calibration_->follow(*engine_.frames(), model_.capture.info) || changed;
      }))
    calibration_.reset();
  // A show saves nothing of its visitors.
  if (!options_.show)
    attempt("world", [&] {
      if (keeper_.follow()) model_.kept_scans = kept_scans();
    });
  attempt("capture", [&] { changed = look_for_cameras() || changed; });
  for (ui::Notice& news : outputs_.take_news()) {
    if (news.severity == Severity::Failure) engine_.report({.stage = "output", .explanation = news.text});
    notify(news.severity, std::move(news.text));
  }
  // A new problem is shown over the views as well, but not to visitors.
  const ProblemLog& log = engine_.problems();
  if (std::exchange(problems_seen_, log.distinct()) < log.distinct() && !log.entries().empty()) {
    const Problem& latest = log.entries().back().problem;
    if (latest.severity != Severity::Note && model_.has_input && model_.failure.empty() && !model_.is_show)
      notify(latest.severity, latest.explanation);
    changed = true;
  }
  if (model_.notice && Clock::now() > notice_end_) {
    model_.notice.reset();
    changed = true;
  }
  return changed;
}

void Session::lay_out() {
  painter_.present();
  Settings shown = settings();
  const ui::ViewRequest asked = interface_.request();
  const std::vector<ui::Action> actions = interface_.lay_out(model_, inspector_, shown);
  const bool is_edited = shown != settings();
  if (is_edited) edit([&](Settings& edited) { edited = shown; });
  for (const ui::Action& action : actions) act(action);
  if (!actions.empty() || is_edited || interface_.request() != asked)
    redraws_due_ = std::max(redraws_due_, 2);
}

void Session::abandon_window(std::string_view failure) {
  const int status = finish();
  keep_settings(settings(), layers_, feed_->options().source);
  feed_->close();
  if (!failure.empty()) print_message(Severity::Failure, failure);
  std::_Exit(failure.empty() ? status : 1);
}

void Session::save_screenshot() {
  if (window_.size().empty())
    throw Error(options_.screenshot.string() + ": the window is minimised, so there is nothing to save");
  // The picture is finished first, with the figures as they stood.
  for (int settled = 0; settled < kSettlingRedraws;) {
    const bool refined = (model_.has_input || model_.is_dancing) && model_.failure.empty() &&
                         painter_.paint({.performer = lobby_.performer(), .full_scale = true}, model_);
    settled += refined && painter_.can_refine(model_) ? 0 : 1;
    last_figures_ = Clock::now();
    describe();
    painter_.present();
    if (Settings shown = settings(); settled > 0) interface_.lay_out(model_, inspector_, shown);
  }
  interface_.draw();
  const HostImage<Rgba> picture = window_.read_pixels();
  write_image(options_.screenshot, {picture.pixels.data(), picture.size});
}

void Session::notify(Severity severity, std::string text, std::optional<ui::Offer> offer) {
  notice_end_ = Clock::now() + std::chrono::seconds(offer ? 15 : (severity == Severity::Note ? 4 : 8));
  model_.notice = {severity, std::move(text), std::move(offer)};
  redraws_due_ = std::max(redraws_due_, 2);
}

bool Session::attempt(std::string_view stage, const std::function<void()>& action, Severity severity) {
  try {
    action();
    return true;
  } catch (const std::exception& error) {
    Problem problem = problem_of(stage, error);
    problem.severity = std::min(problem.severity, severity);
    engine_.report(std::move(problem));
    notify(std::max(severity, Severity::Warning), failure_text(error));
  }
  return false;
}

}  // namespace voxscope
