#include "app/engine/engine.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/engine/mismatches.hpp"
#include "app/formats/curve.hpp"

namespace voxscope {
namespace {

struct CurveFile {
  std::string OctSettings::* name;
  std::vector<float> OctCurves::* values;
};
constexpr std::array<CurveFile, 3> kCurveFiles{{{&OctSettings::background_file, &OctCurves::background},
                                                {&OctSettings::resample_file, &OctCurves::resample},
                                                {&OctSettings::dispersion_file, &OctCurves::dispersion}}};

OctCurves read_curves(const OctSettings& oct) {
  OctCurves curves;
  for (const auto [name, values] : kCurveFiles)
    if (oct.enabled && !(oct.*name).empty()) curves.*values = read_curve(oct.*name);
  return curves;
}

bool same_curve_files(const OctSettings& a, const OctSettings& b) {
  return a.enabled == b.enabled &&
         std::ranges::all_of(kCurveFiles, [&](CurveFile file) { return a.*file.name == b.*file.name; });
}

}  // namespace

Work history_work(const Settings& settings) {
  const bool relief_of_segments =
      settings.relief.height == HeightSource::Segment || settings.relief.colour == ReliefColour::Segment;
  switch (settings.view) {
    case View::Relief: return {.segments = relief_of_segments};
    case View::Colours:
      return {.segments = settings.segments.mode == SegmentMode::Motion,
              .scene = settings.colours.persistence > 0};
    case View::Trails:
    case View::Volume: return {.scene = true};
    default: return {.segments = settings.view == View::Segments || settings.outlines};
  }
}

Engine::Engine(const Settings& settings, EngineOptions options)
    : options_(std::move(options)), settings_(settings), curves_(read_curves(settings.oct)) {
  open_backend(settings.backend);
}

Engine::~Engine() = default;

void Engine::set_settings(const Settings& settings) {
  if (settings == settings_) return;
  std::optional<OctCurves> curves;
  if (!same_curve_files(settings.oct, settings_.oct)) curves = read_curves(settings.oct);
  if (settings.backend != settings_.backend) open_backend(settings.backend);

  const bool reshaped = settings.blocks != settings_.blocks;
  tracked_ = tracked_ && settings.segments == settings_.segments && settings.tracks == settings_.tracks &&
             settings.input == settings_.input && settings.oct == settings_.oct;
  tracks_given_ = tracks_given_ && settings.view == settings_.view;
  settings_ = settings;
  if (curves) {
    curves_ = *std::move(curves);
    surviving_faults([&] { pipeline_->set_oct_curves(curves_); });
  }
  if (reshaped) apply_shapes();
}

void Engine::submit(InputFrame frame) {
  const bool prefetched =
      uploaded_ && !submitted_ && uploaded_->view.data == frame.view.data && uploaded_->index == frame.index;
  if (!prefetched) prefetch(std::move(frame));
  submitted_ = true;
}

void Engine::prefetch(InputFrame frame) {
  check_frame_size(frame.view.size.width, frame.view.size.height, "the source");
  drop_uploaded();
  uploaded_ = std::move(frame);
  surviving_faults([&] { pipeline_->upload(uploaded_->view); });
}

void Engine::drop_uploaded() {
  if (uploaded_) replaced_.push_back(std::move(uploaded_->keep_alive));
  uploaded_.reset();
  submitted_ = false;
}

void Engine::load(std::shared_ptr<const Volume> volume) {
  surviving_faults([&] { pipeline_->load(volume); });
  drop_uploaded();
  if (frame_) replaced_.push_back(std::move(frame_->keep_alive));
  frame_.reset();
  volume_ = std::move(volume);
  tracker_ = {};
  apply_shapes();
}

void Engine::forget_history() {
  surviving_faults([&] { pipeline_->forget_history(); });
  tracker_.end_tracks();
  tracked_ = false;
}

void Engine::reset_background() {
  surviving_faults([&] { pipeline_->reset_background(); });
  tracked_ = false;
}

Size2 Engine::input_size() const {
  if (volume_) return {volume_->size.x, volume_->size.y};
  return frame_ ? frame_->view.size : Size2{};
}

void Engine::take_submitted() {
  const Size2 earlier_size = input_size();
  const bool follows = frame_ && uploaded_->index > frame_->index;
  surviving_faults([&] {
    pipeline_->advance();
    if (!follows) pipeline_->forget_history();
  });
  tracker_.advance(uploaded_->index, uploaded_->view.size);
  tracked_ = false;
  if (frame_) replaced_.push_back(std::move(frame_->keep_alive));
  frame_ = std::exchange(uploaded_, std::nullopt);
  volume_.reset();
  if (input_size() != earlier_size) apply_shapes();
  if (follows && input_size() == earlier_size) return;
  for (Problem& problem : mismatches(settings_, curves_, frame_->view)) report(std::move(problem));
}

void Engine::begin(const Work& work) {
  if (progress_ == Progress::Enqueued) finish();
  const bool new_frame = std::exchange(submitted_, false);
  if (new_frame) take_submitted();
  if (!frame_ && !volume_) return;
  if (work.paths && !work_.paths) tracked_ = false;
  work_ = work;
  if (!is_3d(settings_.view) && !volume_) work_.scene_target = {};
  if (volume_) work_ = {.scene = work.scene, .scene_target = work.scene_target, .highlight = work.highlight};
  begin_timing(new_frame);
  surviving_faults([&] { enqueue(); });
}

void Engine::begin_timing(bool new_frame) {
  bool timed = false;
  if (options_.timing_interval) {
    const Clock::time_point now = Clock::now();
    if (new_frame) last_frame_ = now;
    // While frames flow, only a new one runs every kernel.
    timed = (!last_timed_ || now - *last_timed_ >= *options_.timing_interval) &&
            (new_frame || now - last_frame_ >= *options_.timing_interval);
    if (timed) last_timed_ = now;
  }
  device_->launches().begin_frame(timed);
}

bool Engine::wants_scene() const {
  return (volume_ || is_3d(settings_.view)) && (work_.scene || !work_.scene_target.size.empty());
}

bool Engine::wants_trails() const { return frame_ && settings_.view == View::Trails && wants_scene(); }

// Trails are made of tracks, and a highlighted track has a new label in every frame. Such views wait for
// the measurements to reach the host.
bool Engine::views_need_tracks() const {
  return wants_trails() || (work_.tracks && work_.highlight.track != 0);
}

void Engine::enqueue() {
  if (work_.segments || work_.tracks || wants_trails()) pipeline_->analyse(settings_);
  if (!views_need_tracks()) enqueue_views();
  progress_ = Progress::Enqueued;
}

void Engine::enqueue_views() {
  if (!work_.scene_target.size.empty()) {
    pipeline_->draw_scene(settings_, work_.highlight, scene_canvas_.begin(*device_, work_.scene_target));
  } else if (wants_scene()) {
    pipeline_->update_scene(settings_);
  }
  if (!work_.picture_target.size.empty())
    pipeline_->draw_picture(settings_, work_.picture, picture_canvas_.begin(*device_, work_.picture_target));
}

void Engine::finish() {
  surviving_faults([&] { complete(); });
}

void Engine::refine(const Work& work, int cpu_samples) {
  run(work);
  if (work_.scene_target.size.empty()) return;
  while (!scene().finished && (device_->is_cuda() || scene().samples < cpu_samples)) run(work);
}

void Engine::complete() {
  if (progress_ == Progress::Finished) return;
  if (progress_ == Progress::Wanted) enqueue();
  pipeline_->finish();
  replaced_.clear();
  if (work_.tracks || wants_trails()) track();
  if (views_need_tracks()) {
    if (wants_trails() && !std::exchange(tracks_given_, true)) pipeline_->set_tracks(tracks().numbers);
    const std::vector<u32>& numbers = tracks().numbers;
    if (const auto found = std::ranges::find(numbers, work_.highlight.track); found != numbers.end())
      work_.highlight.segment = work_.picture.highlight.segment =
          static_cast<u32>(found - numbers.begin()) + 1;
    enqueue_views();
    pipeline_->finish();
  }
  if (!work_.scene_target.size.empty()) scene_canvas_.end(*device_);
  if (!work_.picture_target.size.empty()) picture_canvas_.end(*device_);
  progress_ = Progress::Finished;
  collect_problems();
}

void Engine::track() {
  if (tracked_) return;
  tracker_.step(analysis().segments, settings_.tracks, work_.paths);
  tracked_ = true;
  tracks_given_ = false;
}

HostImage<Rgba> Engine::full_picture(const PictureRequest& request) {
  if (!frame_) throw Error("a 2D view needs a frame; a volume has only the 3D view");
  answer_with([&] {
    Size2 size = frame_->view.size;
    if (settings_.oct.enabled) {
      pipeline_->analyse(settings_);
      pipeline_->finish();
      size = analysis().size;
    }
    pipeline_->draw_picture(settings_, request, full_canvas_.begin(*device_, {size}));
    pipeline_->finish();
    full_canvas_.end(*device_);
  });
  return full_canvas_.pixels();
}

void Engine::collect_problems() {
  for (Problem& problem : device_->launches().take_problems()) report(std::move(problem));
  if (!wants_scene() || std::exchange(reduction_, scene().reduction) == scene().reduction || reduction_ == 1)
    return;
  report({.severity = Severity::Warning,
          .stage = "scene",
          .explanation = fmt::format(
              "device memory is short, so the scene is shown at 1/{} of its resolution", reduction_),
          .remedy = "close other programs that use the GPU, or choose a smaller frame size"});
}

void Engine::report(Problem problem) {
  problems_.add(std::move(problem));
  const LoggedProblem& entry = problems_.entries().back();
  if (entry.count == 1 && options_.on_problem) options_.on_problem(entry.problem);
}

}  // namespace voxscope
