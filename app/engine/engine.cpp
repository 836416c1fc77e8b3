#include "app/engine/engine.hpp"

#include <algorithm>

#include "app/engine/mismatches.hpp"
#include "app/tracking/crowd.hpp"
#include "gpu/device/retry.hpp"
#include "gpu/image/host_copy.hpp"
#include "gpu/scenes/scenes.hpp"
#include "gpu/segment/modes.hpp"

namespace voxscope {

struct FrameJob {
  Input input;
  Configuration configuration;
  Work work;
  bool is_retake = false;                      ///< Its input has been worked on under other settings too.
  std::shared_ptr<Pipeline::Pending> pending;  ///< Null until it is started, and again if it must be redone.
  std::optional<FrameResult> result;

  const Settings& settings() const { return *configuration.settings; }
  /// A scene may be made of tracks, and a highlighted track has a new label in every frame.
  bool views_need_tracks() const {
    const bool wants_scene = work.keep_up || work.scene || !work.scene_target.size.empty();
    return !input.volume && ((wants_scene && info_of(settings().view).needs_tracks) ||
                             (work.tracks && work.highlight.track != 0));
  }
};

Engine::Engine(const Settings& settings, EngineOptions options)
    : options_(std::move(options)),
      asked_(std::make_shared<const Settings>(settings)),
      configuration_(settings, read_assets(settings, options_.readers)),
      backends_(options_.open_gpu, [this](Problem problem) { report(std::move(problem)); }) {
  adapt();
  backends_.choose(settings.backend);
  reload_tuning();
  note_missing_models();
}

Engine::~Engine() { withdraw_jobs(); }

void Engine::set_settings(const Settings& settings) {
  const std::shared_ptr<const Settings> earlier = asked_;
  if (settings == *earlier) return;
  Assets assets = read_assets(settings, options_.readers, *earlier, *configuration_.assets);
  const bool moves = settings.backend != earlier->backend;
  const bool new_mode = settings.segments.mode != earlier->segments.mode;
  // A job that is redone needs the histories of its own backend, scene and mode.
  if (moves || new_mode || settings.view != earlier->view) finish_jobs(0);
  if (moves) backends_.choose(settings.backend);
  if (settings.world.poses_file != earlier->world.poses_file && pipeline().current_scan() != nullptr)
    scan(ScanOrder::Reset);
  asked_ = std::make_shared<const Settings>(settings);
  configuration_.assets = std::make_shared<const Assets>(std::move(assets));
  if (settings.segments.reference != earlier->segments.reference) given_reference_ = {};
  if (frames() != nullptr) adapter_.see(*frames(), settings, false);
  adapt();
  if (new_mode) note_missing_models();
  if (moves) return reload_tuning();
  if (settings.blocks != earlier->blocks) apply_shapes();
}

void Engine::adapt() {
  Adapter::Adapted adapted = adapter_.adapt(settings(), given_reference_);
  if (adapted.settings != found_settings())
    configuration_.settings = std::make_shared<const Settings>(std::move(adapted.settings));
  const Image& reference = given_reference_ ? given_reference_ : adapted.reference;
  if (reference.owner != configuration_.assets->reference.owner) {
    Assets assets = *configuration_.assets;
    assets.reference = reference;
    if (reference) assets.background = new_stamp();
    configuration_.assets = std::make_shared<const Assets>(std::move(assets));
  }
  report_all(adapter_.take_news());
}

void Engine::preview(Footage footage, Image reference, bool is_same_source) {
  adapter_.start(std::move(footage));
  if (reference || !is_same_source) given_reference_ = std::move(reference);
  if (!is_same_source) return;
  if (frames() != nullptr) adapter_.see(*frames(), settings(), false);
  adapt();
}

void Engine::push(FrameSet frames, int reach) {
  const FrameView view = frames.colour.view;
  check_frame_size(view.size.width, view.size.height, "the source");
  try {
    // The frame leaves its history as if settings that were tried and taken back had never been.
    if (latest_ && latest_->is_retake && latest_->settings() != found_settings()) catch_up();
  } catch (const Error& error) {
    problems_.add(problem_of("pipeline", error));
  }
  const FrameId earlier = this->frames() != nullptr ? input_->frames.id : FrameId{0, INT64_MAX};
  const bool continues =
      frames.id.epoch == earlier.epoch && frames.id.index > earlier.index && view.size == input_size();
  finish_jobs(continues && frames.id.index - 1 == earlier.index ? kFramesInFlight - 1 : 0);
  const Moment moment =
      timeline_.place(frames.id, reach, jobs_.empty() ? 0 : jobs_.front()->input.moment.stamp);
  if (adapter_.see(frames, settings(), true) || !continues) adapt();
  show({std::move(frames), moment});
  if (continues) return;
  doubts_.restart();
  const Assets& assets = *configuration_.assets;
  report_all(mismatches(found_settings(), assets.curves, view));
  report_all(depth_mismatches(settings(), assets.calibration.get(), input_->frames));
}

void Engine::load(std::shared_ptr<const Volume> volume) {
  finish_jobs(0);
  timeline_ = {};
  adapter_.see(volume);
  adapt();
  Input whole;
  whole.moment = Timeline().place({});
  whole.volume = std::move(volume);
  show(std::move(whole));
}

void Engine::show(Input input) {
  attempt([&] {
    if (input_ && !latest_) device().synchronise();  // No job holds it until its upload has ended.
    pipeline().configure(configuration_);
    pipeline().show(input);
  });
  const Size2 earlier_size = input_size();
  input_ = std::move(input);
  latest_.reset();
  backends_.drop_idle();
  if (input_size() != earlier_size) apply_shapes();
}

void Engine::reset_background() {
  Assets assets = *configuration_.assets;
  assets.background = new_stamp();
  configuration_.assets = std::make_shared<const Assets>(std::move(assets));
  set_reference(frames() != nullptr && !settings().segments.reference.empty()
                    ? copy_of(on_host(frames()->colour).view)
                    : Image{});
}

void Engine::set_reference(Image reference) {
  given_reference_ = settings().segments.reference.empty() ? Image{} : std::move(reference);
  adapt();
}

void Engine::provide_reference() {
  const std::string& wanted = settings().segments.reference;
  if (configuration_.assets->reference || wanted.empty() || wanted == "auto" || frames() == nullptr) return;
  set_reference(copy_of(on_host(frames()->colour).view));
  if (options_.readers.picture || wanted == "first") return;
  report(warning("mask", "the library reads no files, so the first frame is the reference",
                 "give it the picture itself"));
}

void Engine::scan(ScanOrder order) {
  finish_jobs(0);
  const std::shared_ptr<const Scan> earlier = set_aside_;
  if (order == ScanOrder::Restore && !earlier) return;
  const bool ends = order == ScanOrder::End || order == ScanOrder::Reset || order == ScanOrder::Restore;
  if (const Scan* present = ends ? backed_up_scan(true) : nullptr;
      present != nullptr && !present->blocks.empty()) {
    Scan kept = *present;
    if (order == ScanOrder::End) kept.earlier_poses = kept.path.size();
    set_aside_ = std::make_shared<const Scan>(std::move(kept));
  }
  order == ScanOrder::Restore ? pipeline().resume(*earlier) : pipeline().scan(order);
}

void Engine::resume(Scan earlier) {
  scan(ScanOrder::Reset);
  pipeline().resume(std::move(earlier));
}

const Scan* Engine::backed_up_scan(bool all) {
  attempt([&] { pipeline().back_up_scan(all); });
  return pipeline().current_scan();
}

Size2 Engine::input_size() const {
  if (!input_) return {};
  return input_->volume ? Size2{input_->volume->size.x, input_->volume->size.y}
                        : input_->frames.colour.view.size;
}

FrameLayout Engine::layout() const {
  return layout_of(input_ ? input_->frames.colour.view : FrameView{}, settings().input.mirror,
                   settings().oct.enabled);
}

Ticket Engine::submit(const Work& work) {
  if (!input_) throw Error("there is no frame or volume yet");
  for (; is_looking(); adapt()) adapter_.wait();
  provide_reference();
  const Ticket job = std::make_shared<FrameJob>(FrameJob{*input_, configuration_, work});
  if (latest_) {
    // A frame that has been tracked stays so, under whatever settings it is left with.
    job->work.tracks = work.tracks || latest_->work.tracks;
    job->work.paths = work.paths || latest_->work.paths;
    job->is_retake = latest_->is_retake || latest_->configuration.settings != configuration_.settings;
  }
  job->work.tracks = !input_->volume && (job->work.tracks || job->views_need_tracks());
  finish_jobs(job->views_need_tracks() ? 0 : kFramesInFlight - 1);
  begin_timing(std::exchange(latest_, job) == nullptr);
  jobs_.push_back(job);
  pipeline().configure(configuration_);
  pipeline().end_shortage_if_over();
  attempt([&] { start_jobs(); });
  return job;
}

void Engine::start_jobs() {
  for (const Ticket& job : jobs_) {
    if (job->pending) continue;
    pipeline().configure(job->configuration);
    pipeline().show(job->input);
    Work work = job->work;
    if (job->views_need_tracks()) {
      const Results measured = pipeline().wait(*pipeline().submit({.segments = true, .keep_up = false}));
      const auto tracks = tracks_of(*job, *measured.analysis);
      pipeline().set_tracks(tracks);
      const std::vector<u32>& numbers = tracks->numbers;
      if (const auto found = std::ranges::find(numbers, work.highlight.track); found != numbers.end())
        work.highlight.segment = work.picture.highlight.segment =
            static_cast<u32>(found - numbers.begin()) + 1;
    }
    job->pending = pipeline().submit(work);
  }
}

void Engine::withdraw_jobs() {
  for (const Ticket& job : jobs_) job->pending.reset();
}

void Engine::finish_jobs(std::size_t left_in_flight) {
  while (jobs_.size() > left_in_flight) {
    const Ticket job = jobs_.front();
    Results results;
    attempt([&] {
      start_jobs();
      results = pipeline().wait(*job->pending);
      if (backends_.active().is_gpu) pipeline().back_up_scan(false);  // A fault would take its memory along.
    });
    const FrameSet& frames = job->input.frames;
    job->result = {results,           frames.id,
                   frames.time_s,     job->work.tracks ? tracks_of(*job, *results.analysis) : nullptr,
                   frames.provenance, frames.captured};
    job->pending.reset();
    job->input = {};
    jobs_.pop_front();
    report_all(device().launches().take_problems());
    report_all(doubts_.about(results, job->result->tracks.get(), job->settings()));
  }
}

FrameResult Engine::wait(const Ticket& ticket) {
  if (const auto job = std::ranges::find(jobs_, ticket); job != jobs_.end())
    finish_jobs(jobs_.end() - job - 1);
  if (!ticket->result) throw Error("the work on this frame was given up after a failure");
  return *ticket->result;
}

FrameResult Engine::refine(const Work& work, int cpu_samples) {
  FrameResult result = run(work);
  while (result.scene_picture.stamp != 0 && !result.scene.finished &&
         (device().is_cuda() || result.scene.samples < cpu_samples))
    result = run(work);
  return result;
}

std::shared_ptr<const Tracks> Engine::tracks_of(const FrameJob& job, const Analysis& analysis) {
  const Settings& settings = job.settings();
  TrackSettings tracking = settings.tracks;
  // Regions that tile the frame are no crowd: most of them are the still scene.
  if (!tracking.gate && mode_of(settings, job.input.frames).covers_frame) tracking.gate = kWideGate;
  return tracks_.get(analysis.stamp, tracking, job.work.paths, [&] {
    const FrameSet& frames = job.input.frames;
    const FrameLayout layout = layout_of(frames.colour.view, settings.input.mirror, settings.oct.enabled);
    return std::make_shared<const Tracks>(tracker_.step({job.input.moment, layout, frames.time_s},
                                                        analysis.segments, tracking, job.work.paths,
                                                        settings.segments.animals));
  });
}

void Engine::catch_up() {
  const Work asked = latest_ ? latest_->work : Work{};
  run({.segments = asked.segments, .highlight = asked.highlight, .keep_up = asked.keep_up});
}

void Engine::attempt(const std::function<void()>& action) {
  try {
    retrying(action, [this](const DeviceError& lack) { return supply(lack); });
  } catch (...) {
    withdraw_jobs();
    jobs_.clear();
    invalidate();          // Nobody will check the tables of the work that is given up.
    release_gl_buffers();  // OpenGL must not be left with a mapped buffer.
    throw;
  }
}

bool Engine::supply(const DeviceError& lack) {
  withdraw_jobs();
  if (pipeline().supply(lack)) return true;
  if (!backends_.active().is_gpu || lack.kind() == DeviceError::Kind::Refused) return false;
  backends_.leave_gpu(lack);
  reload_tuning();
  return true;
}

void Engine::begin_timing(bool is_new_frame) {
  bool timed = false;
  if (const auto interval = options_.timing_interval) {
    // While frames flow, only a new one runs every kernel.
    const Clock::time_point now = Clock::now();
    if (is_new_frame) last_frame_ = now;
    timed = !last_timed_ || now - (is_new_frame ? *last_timed_ : last_frame_) >= *interval;
    if (timed) last_timed_ = now;
  }
  device().launches().begin_frame(timed);
}

void Engine::note_missing_models() {
  // A mode that needs them fails instead.
  const ModeInfo& mode = info_of(settings().segments.mode);
  if (configuration_.assets->models || !mode.seeks_people || mode.is_of_people) return;
  report(warning("mask",
                 "the person models are not installed, so somebody who is in the first frame is found "
                 "only where they move",
                 std::string(kHowToGetModels)));
}

void Engine::reload_tuning() {
  tuned_.clear();
  if (device().is_cuda() && !options_.tuning_file.empty()) {
    std::vector<Problem> problems;
    tuned_ = read_tuning(options_.tuning_file, problems);
    report_all(std::move(problems));
  }
  apply_shapes();
}

void Engine::apply_shapes() {
  BlockShapes shapes = settings().blocks;
  for (const TunedShapes& entry : tuned_) {
    if (entry.device == device().info().name && entry.frame == input_size())
      shapes.insert(entry.shapes.begin(), entry.shapes.end());
  }
  device().launches().set_shapes(shapes);
  // On a paused frame, nothing else would show what the new shapes do.
  invalidate();
  last_timed_ = {};
}

void Engine::tell(std::function<void(const Problem&)> listener) {
  if (!std::exchange(listener_, std::move(listener)))
    for (const LoggedProblem& entry : problems_.entries()) listener_(entry.problem);
}

void Engine::report_all(std::vector<Problem> problems) {
  for (Problem& problem : problems) report(std::move(problem));
}

void Engine::report(Problem problem) {
  problems_.add(std::move(problem));
  const LoggedProblem& entry = problems_.entries().back();
  if (entry.count == 1 && listener_) listener_(entry.problem);
}

}  // namespace voxscope
