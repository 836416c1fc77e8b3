#pragma once

#include <chrono>
#include <deque>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>

#include "app/engine/adapter.hpp"
#include "app/engine/assets.hpp"
#include "app/engine/backend.hpp"
#include "app/engine/doubts.hpp"
#include "app/engine/tuning_file.hpp"
#include "app/tracking/tracker.hpp"
#include "core/base/cached.hpp"
#include "core/base/clock.hpp"
#include "core/base/problem_log.hpp"

namespace voxscope {

/// What finished work gives. It never changes, and may outlive the engine.
struct FrameResult : Results {
  FrameId id;
  double time_s = 0;
  std::shared_ptr<const Tracks> tracks;  ///< Null unless they were needed.
  std::shared_ptr<const Provenance> provenance;
  Clock::time_point captured;
};

/// One piece of work in flight, and then its result.
struct FrameJob;
using Ticket = std::shared_ptr<FrameJob>;

/// The samples per pixel that the CPU backend spends on a still picture.
constexpr int kStillSamples = 4;

struct EngineOptions {
  /// The time between frames whose kernels are timed one by one. Nothing: never.
  std::optional<std::chrono::milliseconds> timing_interval;
  std::filesystem::path tuning_file;  ///< Tuned launch shapes. Empty: none.
  bool looks_in_background = false;   ///< For `--reference auto`. See `is_looking`.
  AssetReaders readers;
  Backends::OpenGpu open_gpu = make_cuda_device;
};

/// Keeps frames in flight through a pipeline and tracks their segments, for the window, the commands and the
/// C library alike.
///
/// If the GPU fails it carries on with the CPU backend, keeping the input, the settings and the tracks. Any
/// other failure is thrown as an Error, gives up the work in flight and leaves the engine usable.
class Engine {
 public:
  /// Throws if the settings demand CUDA and it cannot be had, or name a file that cannot be read.
  explicit Engine(const Settings& settings, EngineOptions options = {});
  ~Engine();
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  /// The reference lasts until they are changed.
  const Settings& settings() const { return *asked_; }
  /// Likewise, with what was found in the input in place of each `auto`.
  const Settings& found_settings() const { return *configuration_.settings; }
  /// For the work from now on. Throws as the constructor does, and then keeps the earlier settings.
  void set_settings(const Settings& settings);

  /// Tells what is known of the next source, for the settings that are `auto`, and gives its reference if it
  /// has one. With `is_same_source` it is of the current frame's, whose reference otherwise stays.
  void preview(Footage footage, Image reference = {}, bool is_same_source = false);
  /// Whether another thread is still seeking the empty scene. Any work waits for it, so a window asks for
  /// none.
  bool is_looking() const { return adapter_.is_looking(); }
  /// Puts what that has found in force, if it has ended.
  void follow_look() {
    if (is_looking()) adapt();
  }
  /// What was chosen for a batch of pictures.
  std::optional<Problem> batch_summary() const { return adapter_.summary(); }
  /// Makes these the current frames and starts their upload. `reach` is how many frames their source may step
  /// back, for which histories are kept.
  void push(FrameSet frames, int reach = 0);
  /// Shows a volume until the next frame is pushed.
  void load(std::shared_ptr<const Volume> volume);
  /// Null with a volume, or before any input.
  const FrameSet* frames() const { return input_ && !input_->volume ? &input_->frames : nullptr; }
  std::shared_ptr<const Volume> volume() const { return input_ ? input_->volume : nullptr; }
  /// Whether the main view is in 3D.
  bool has_scene() const { return volume() || is_3d(settings().view); }
  /// The size that tuning is kept by: the frame's, or a volume's slices'.
  Size2 input_size() const;
  /// Of the current frame under the present settings.
  FrameLayout layout() const;

  /// Takes the current frame as the empty scene, and as the reference if the settings use one.
  void reset_background();
  /// Gives the picture that the `reference` setting stands for. Until then, the first frame serves.
  void set_reference(Image reference);
  void scan(ScanOrder order);
  /// Goes on from a saved scan, and sets the present one aside.
  void resume(Scan earlier);
  /// Null if there is none. Its blocks are up to date with `all`; otherwise each call renews a few.
  const Scan* backed_up_scan(bool all);
  /// The latest that was ended, reset or replaced. Null if there is none.
  const std::shared_ptr<const Scan>& scan_set_aside() const { return set_aside_; }
  /// Makes the next work run every stage again, for timing.
  void invalidate() { pipeline().invalidate(); }

  /// Starts work on the current input. With kFramesInFlight under way, it first waits for the oldest.
  Ticket submit(const Work& work);
  FrameResult wait(const Ticket& ticket);
  FrameResult run(const Work& work) { return wait(submit(work)); }
  /// Runs `work` until its 3D picture is finished. The CPU backend stops at `cpu_samples` samples per pixel.
  FrameResult refine(const Work& work, int cpu_samples = kStillSamples);

  /// Puts a question to the pipeline about the current input, surviving a fault as `run` does:
  /// `engine.ask(&Pipeline::probe, pixel)`.
  template <class Question, class... Details>
  auto ask(const Question& question, const Details&... details) {
    std::optional<std::invoke_result_t<Question, Pipeline&, const Details&...>> answer;
    attempt([&] {
      catch_up();
      answer = std::invoke(question, pipeline(), details...);
    });
    return *std::move(answer);
  }

  /// Call this before a GL buffer given in a DrawTarget is resized or deleted.
  void release_gl_buffers() { pipeline().release_gl_buffers(); }

  /// The device changes with the backend, so do not keep the reference.
  Device& device() const { return *backends_.active().device; }
  const std::string& fallback_reason() const { return backends_.fallback_reason(); }
  ProblemLog& problems() { return problems_; }
  /// Tells `listener` of each new problem, though not of its repeats. The first also hears of those so far.
  void tell(std::function<void(const Problem&)> listener);
  /// Logs a problem and tells the listener if it is new.
  void report(Problem problem);
  void report_all(std::vector<Problem> problems);
  /// Reads the tuning file again.
  void reload_tuning();

 private:
  Pipeline& pipeline() const { return backends_.active().pipeline; }
  void show(Input input);
  void apply_shapes();
  /// Puts the asked settings in force, with what the input shows for those that are `auto`.
  void adapt();
  void note_missing_models();
  void provide_reference();
  /// Runs `action`, and again whenever what it lacked can be supplied. Any other failure gives up all jobs.
  void attempt(const std::function<void()>& action);
  bool supply(const DeviceError& lack);
  /// Brings what the current input has been asked for, less its pictures, up to the present settings.
  void catch_up();

  void start_jobs();
  void withdraw_jobs();
  void finish_jobs(std::size_t left_in_flight);
  std::shared_ptr<const Tracks> tracks_of(const FrameJob& job, const Analysis& analysis);
  void begin_timing(bool is_new_frame);

  EngineOptions options_;
  std::shared_ptr<const Settings> asked_;
  Adapter adapter_{options_.looks_in_background};
  Image given_reference_;
  Configuration configuration_;
  std::vector<TunedShapes> tuned_;
  ProblemLog problems_;
  std::function<void(const Problem&)> listener_;
  Timeline timeline_;
  Tracker tracker_;
  Cached<std::shared_ptr<const Tracks>, Stamp, TrackSettings, bool> tracks_;

  std::optional<Input> input_;
  Ticket latest_;  ///< The latest job on that input, if it has had one.
  std::optional<Clock::time_point> last_timed_;
  Clock::time_point last_frame_;
  std::shared_ptr<const Scan> set_aside_;
  Doubts doubts_;

  std::deque<Ticket> jobs_;  ///< In flight, oldest first.
  Backends backends_;        ///< Last, so that no upload outlives its frame.
};

}  // namespace voxscope
