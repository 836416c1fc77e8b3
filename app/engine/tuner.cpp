#include "app/engine/tuner.hpp"

#include <algorithm>
#include <cstring>

#include "gpu/image/host_copy.hpp"
#include "gpu/segment/modes.hpp"

namespace voxscope {
namespace {

constexpr int kRuns = 7;
/// A shape must beat the default by this much, so that noise does not choose the winner.
constexpr float kMargin = 0.97F;

Settings settings_to_tune(const Engine& engine) {
  Settings settings = engine.settings();
  settings.backend = engine.device().is_cuda() ? BackendChoice::Cuda : BackendChoice::Cpu;
  settings.blocks.clear();
  if (!settings.backdrop.empty()) settings.backdrop = "black";
  return settings;
}

FrameSet copy_of(const FrameView& frame, i64 index, bool upside_down) {
  FrameView view = frame;
  const auto pixels = std::make_shared<std::vector<std::byte>>(view.row_bytes() * view.size.height);
  for (int y = 0; y < view.size.height; ++y) {
    const int from = upside_down ? view.size.height - 1 - y : y;
    std::memcpy(pixels->data() + y * view.row_bytes(), view.data + from * view.pitch, view.row_bytes());
  }
  view.data = pixels->data();
  view.pitch = view.row_bytes();
  return {{view, pixels}, {.index = index}};
}

void push_copy(Engine& engine, const FrameView& frame) {
  if (info_of(engine.settings().segments.mode).has_background) {
    // Some of its kernels run only against a background, and the rest need something to find.
    engine.push(copy_of(frame, 0, true));
    engine.run({.segments = true});
  }
  engine.push(copy_of(frame, 1, false));
}

void choose_best(KernelTuning& tuning) {
  const auto handicapped = [&](const ShapeTime& cell) {
    return cell.time_us * (cell.shape == tuning.kernel->block ? kMargin : 1);
  };
  for (const ShapeTime& cell : tuning.shapes) {
    if (cell.outcome == ShapeTime::Outcome::Timed &&
        (!tuning.best || handicapped(cell) < handicapped(*tuning.best)))
      tuning.best = cell;
  }
}

}  // namespace

struct Tuner::Sweep {
  /// Everything that a frame's kernels produce.
  struct Output {
    HostImage<u32> labels;
    std::vector<Segment> segments;
    HostImage<Rgba> scene, picture;
    bool operator==(const Output&) const = default;
  };

  Engine engine;
  Work work;
  Output reference;
  TuningReport report;
  std::vector<std::pair<std::size_t, std::size_t>> cells;  ///< The kernels and shapes to try.
  std::size_t tried = 0;

  explicit Sweep(const Settings& settings)
      : engine(settings, {.timing_interval = std::chrono::milliseconds(0)}) {}

  FrameResult run_every_stage() {
    const bool on_gpu = engine.device().is_cuda();
    engine.invalidate();
    FrameResult result = engine.run(work);
    if (on_gpu && !engine.device().is_cuda()) throw Error("tuning stopped: " + engine.fallback_reason());
    return result;
  }

  Output output_of(const FrameResult& result) {
    Output made;
    if (result.scene_picture.pixels) made.scene = *result.scene_picture.pixels;
    if (result.analysis) {
      made.picture = *result.picture.pixels;
      made.labels = engine.ask(&Pipeline::labels);
      made.segments = result.analysis->segments;
    }
    return made;
  }

  void try_shape(const Kernel& kernel, ShapeTime& cell) {
    Settings settings = engine.settings();
    settings.blocks = {{std::string(kernel.name), cell.shape}};
    engine.set_settings(settings);
    std::array<float, kRuns> times{};
    FrameResult result;
    for (float& time : times) {
      result = run_every_stage();
      for (const LaunchReport& launch : engine.device().report().launches)
        if (launch.kernel == &kernel) time = launch.time_us;
    }
    std::ranges::sort(times);
    cell.time_us = times[kRuns / 2];
    cell.outcome =
        output_of(result) == reference ? ShapeTime::Outcome::Timed : ShapeTime::Outcome::OutputDiffers;
  }

  void add_kernel(const LaunchReport& launch) {
    KernelTuning& tuning = report.kernels.emplace_back(KernelTuning{launch.kernel});
    const LaunchLimits& limits = engine.device().info().limits;
    for (const Size3 shape : offered_shapes(*launch.kernel)) {
      const bool refused =
          refusal(*launch.kernel, shape, limits, launch.max_threads > 0 ? launch.max_threads : limits.threads)
              .has_value();
      if (!refused) cells.emplace_back(report.kernels.size() - 1, tuning.shapes.size());
      tuning.shapes.push_back({shape, refused ? ShapeTime::Outcome::Refused : ShapeTime::Outcome::Waiting});
    }
  }
};

Tuner::Tuner(const Engine& engine, Size2 picture) {
  if (engine.frames() == nullptr && !engine.volume())
    throw Error("there is nothing to tune on yet; open a source first");
  const Settings settings = settings_to_tune(engine);
  sweep_ = std::make_unique<Sweep>(settings);
  Sweep& sweep = *sweep_;
  if (engine.volume()) {
    sweep.engine.load(engine.volume());
  } else {
    push_copy(sweep.engine, on_host(engine.frames()->colour).view);
  }
  sweep.work = {
      .segments = true,
      .scene_target = {picture},
      .picture_target = {engine.input_size()},
      .picture = PictureRequest().of(is_3d(settings.view) ? settings.side_view : settings.view, settings)};
  // The first run sizes the tables, and may launch kernels that no later frame does.
  sweep.engine.run(sweep.work);
  const FrameResult result = sweep.run_every_stage();
  const FrameReport launched = sweep.engine.device().report();
  sweep.reference = sweep.output_of(result);
  sweep.report = {.device = engine.device().info().name, .frame = engine.input_size()};
  for (const LaunchReport& launch : launched.launches) sweep.add_kernel(launch);
}

Tuner::~Tuner() = default;

bool Tuner::step() {
  Sweep& sweep = *sweep_;
  if (sweep.tried < sweep.cells.size()) {
    const auto [kernel, shape] = sweep.cells[sweep.tried++];
    KernelTuning& tuning = sweep.report.kernels[kernel];
    sweep.try_shape(*tuning.kernel, tuning.shapes[shape]);
    choose_best(tuning);
  }
  const bool more = sweep.tried < sweep.cells.size();
  sweep.report.progress = more ? static_cast<float>(sweep.tried) / sweep.cells.size() : 1;
  return more;
}

const TuningReport& Tuner::report() const { return sweep_->report; }

void Tuner::save(const std::filesystem::path& file) const {
  TunedShapes tuned{report().device, report().frame};
  for (const KernelTuning& tuning : report().kernels)
    if (tuning.best) tuned.shapes[std::string(tuning.kernel->name)] = tuning.best->shape;
  add_tuning(file, tuned);
}

}  // namespace voxscope
