#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>

#include "app/engine/canvas.hpp"
#include "app/engine/tuning_file.hpp"
#include "app/tracking/tracker.hpp"
#include "core/clock.hpp"
#include "core/problem_log.hpp"
#include "gpu/pipeline.hpp"

namespace voxscope {

/// A frame for the engine.
struct InputFrame {
  FrameView view;
  std::shared_ptr<const void> keep_alive;  ///< Held for as long as the engine may read `view`.
  i64 index = 0;  ///< In its source. One that does not rise (a loop, a seek) restarts tracks and history.
  double time_s = 0;
};

/// What a caller needs of the current frame. Whatever is up to date costs nothing.
struct Work {
  bool segments = false;  ///< Measure.
  bool tracks = false;    ///< Measure and track. The trails scene does so unasked.
  bool paths = false;     ///< With `tracks`: keep recent paths too.
  bool scene = false;     ///< Keep the 3D view's scene current even if it is not drawn.
  DrawTarget scene_target;
  Highlight highlight;  ///< In the scene. With `tracks`, its track's segment is marked in both views.
  DrawTarget picture_target;
  PictureRequest picture;
};

/// What every frame needs, drawn or not, for a later frame's view to come out right.
Work history_work(const Settings& settings);

/// The rays a pixel that the CPU backend spends on a still picture.
constexpr int kStillSamples = 4;

struct EngineOptions {
  /// The time between frames whose kernels are timed one by one. Nothing: never.
  std::optional<std::chrono::milliseconds> timing_interval;
  std::filesystem::path tuning_file;  ///< Tuned launch shapes. Empty: none.
  /// Told of each new problem, though not of its repeats.
  std::function<void(const Problem&)> on_problem;
};

/// Drives the pipeline and the tracker, for the window, the commands and the C library alike.
///
/// If the GPU fails it carries on with the CPU backend, keeping the frame or volume, the settings and the
/// tracks. Any other failure is thrown as an Error and leaves the engine usable.
class Engine {
 public:
  /// Throws if the settings demand CUDA and it cannot be had, or name a curve file that cannot be read.
  explicit Engine(const Settings& settings, EngineOptions options = {});
  ~Engine();
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  const Settings& settings() const { return settings_; }
  /// Cheap when nothing has changed. Throws as the constructor does, and then keeps the earlier settings.
  void set_settings(const Settings& settings);

  /// Starts uploading a frame, which the next `begin` makes the current one. Submitting between `begin`
  /// and `finish` overlaps the upload with that work. Once finished, the engine holds on to the
  /// current frame and the submitted one alone.
  void submit(InputFrame frame);
  /// Starts the upload alone: the current frame stays current until this one is submitted too.
  void prefetch(InputFrame frame);
  /// Shows a volume until the next frame is submitted.
  void load(std::shared_ptr<const Volume> volume);
  /// Forgets tracks, the motion background, trails, persistence and the stack, as for a new source.
  void forget_history();
  void reset_background();
  /// Makes the next work run every stage again, for timing.
  void invalidate() { pipeline_->invalidate(); }

  /// Enqueues work on the current frame or volume. With neither, it does nothing.
  void begin(const Work& work);
  /// Waits for that work. Tracks advance once a frame: a change of settings redoes the frame's step.
  void finish();
  void run(const Work& work) {
    begin(work);
    finish();
  }
  /// Runs `work` until its 3D picture is finished. The CPU backend stops at `cpu_samples` rays a pixel.
  void refine(const Work& work, int cpu_samples = kStillSamples);

  // Results, valid after `finish`.
  const std::optional<InputFrame>& frame() const { return frame_; }
  const std::shared_ptr<const Volume>& volume() const { return volume_; }
  const Analysis& analysis() const { return pipeline_->analysis(); }
  const Tracks& tracks() const { return tracker_.tracks(); }
  const SceneReport& scene() const { return pipeline_->scene(); }
  const Canvas& scene_canvas() const { return scene_canvas_; }
  const Canvas& picture_canvas() const { return picture_canvas_; }

  /// The size that tuning is kept by: the frame's, or a volume's slices'.
  Size2 input_size() const;

  /// Puts a question to the pipeline about the finished frame, surviving a fault as `run` does:
  /// `engine.ask([&](Pipeline& pipeline) { return pipeline.probe(pixel); })`.
  template <class Question>
  auto ask(const Question& question) {
    std::optional<std::invoke_result_t<Question, Pipeline&>> answer;
    answer_with([&] { answer = question(*pipeline_); });
    return *std::move(answer);
  }
  /// A 2D view of the finished frame, pixel for pixel. The canvases stay as they are.
  HostImage<Rgba> full_picture(const PictureRequest& request);

  /// Call this before a GL buffer given in a DrawTarget is resized or deleted.
  void release_gl_buffers();

  /// The device changes with the backend, so do not keep the reference.
  Device& device() { return *device_; }
  const Device& device() const { return *device_; }
  /// Why the CPU backend is in use though it was not asked for. Else empty.
  const std::string& fallback_reason() const { return fallback_reason_; }
  ProblemLog& problems() { return problems_; }
  /// Logs a problem and tells `on_problem` if it is new.
  void report(Problem problem);
  /// Reads the tuning file again.
  void reload_tuning();

 private:
  // engine_device.cpp: the backend and what it is given.
  void open_backend(BackendChoice choice);
  /// Replaces the device and the pipeline, and hands the new one the input.
  void use(std::unique_ptr<Device> device);
  void leave_gpu(const DeviceError& error);
  /// Runs `action`, and again on the CPU if the GPU fails.
  void surviving_faults(const std::function<void()>& action);
  void answer_with(const std::function<void()>& question);
  void apply_shapes();

  // engine.cpp: a frame's steps.
  void drop_uploaded();
  void take_submitted();
  void begin_timing(bool new_frame);
  bool wants_scene() const;
  bool wants_trails() const;
  bool views_need_tracks() const;
  void enqueue();
  void enqueue_views();
  void complete();
  void track();
  void collect_problems();

  EngineOptions options_;
  Settings settings_;
  OctCurves curves_;
  std::vector<TunedShapes> tuned_;
  ProblemLog problems_;
  std::string fallback_reason_;
  bool gpu_lost_ = false;

  std::optional<InputFrame> frame_, uploaded_;
  bool submitted_ = false;                             ///< The uploaded frame is to become the current one.
  std::vector<std::shared_ptr<const void>> replaced_;  ///< Frames whose upload may still be running.
  std::shared_ptr<const Volume> volume_;
  Tracker tracker_;
  bool tracked_ = false;       ///< The tracks are those of the current frame and settings.
  bool tracks_given_ = false;  ///< The pipeline has them.

  Work work_;
  enum class Progress { Wanted, Enqueued, Finished } progress_ = Progress::Finished;
  std::optional<Clock::time_point> last_timed_;
  Clock::time_point last_frame_;
  int reduction_ = 1;

  // Last, so that no upload outlives its frame.
  std::unique_ptr<Device> device_;
  std::unique_ptr<Pipeline> pipeline_;
  Canvas scene_canvas_, picture_canvas_, full_canvas_;
};

}  // namespace voxscope
