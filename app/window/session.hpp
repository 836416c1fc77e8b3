#pragma once

#include <functional>

#include "app/engine/tuner.hpp"
#include "app/outputs/scan_keeper.hpp"
#include "app/window/autoplay.hpp"
#include "app/window/countdown.hpp"
#include "app/window/empty_room.hpp"
#include "app/window/engine_inspector.hpp"
#include "app/window/feed.hpp"
#include "app/window/frame_meter.hpp"
#include "app/window/live_calibration.hpp"
#include "app/window/live_survey.hpp"
#include "app/window/lobby.hpp"
#include "app/window/outputs.hpp"
#include "app/window/painter.hpp"
#include "app/window/souvenir.hpp"
#include "app/window/stand_in.hpp"
#include "app/window/window_command.hpp"

namespace voxscope {

/// The open window: it joins the feed, the engine and the interface, and does what the user asks.
class Session {
 public:
  /// Opens the window, or throws as ui::Window does. `feed` may be replaced by another source.
  Session(const WindowOptions& options, Engine& engine, std::unique_ptr<Feed>& feed);
  virtual ~Session() = default;

  /// Runs until the window is closed, or has shown the frames asked for. Returns the exit status.
  int run();
  /// Waits up to `seconds` for something to happen, and does what is then due.
  void turn(double seconds, StandIn* stand_in = nullptr);

  /// Whether nothing is due until the user or the source does something.
  bool is_idle() const;
  const ui::Model& model() const { return model_; }
  const Settings& settings() const { return engine_.settings(); }
  const SettingLayers& layers() const { return layers_; }
  /// Changes the settings as the user's choice. If they are refused, it says why and returns false.
  bool edit(const std::function<void(Settings&)>& change);
  // session_actions.cpp
  virtual void act(const ui::Action& action);

 private:
  static constexpr double kFiguresSeconds = 0.25;  ///< Figures that change faster cannot be read.

  // session.cpp
  bool is_done() const;
  /// The stand-in's turn, which has no part in the screen.
  void turn_unseen(double held_s);
  bool process(bool user_busy, bool hidden);
  void deliver_picture();
  bool tend_background_work();
  void lay_out();
  void draw_window(FrameTimes& times, StandIn* stand_in);
  /// Completes every output, and returns the exit status. The process may end after it without a destructor.
  int finish();
  void save_screenshot();
  /// Finishes, keeps the settings and ends the process without another OpenGL call. `failure` may be empty.
  [[noreturn]] void abandon_window(std::string_view failure);
  void notify(Severity severity, std::string text, std::optional<ui::Offer> offer = {});
  /// Runs `action`, and logs and shows a failure instead of letting it close the window. A request
  /// that is only refused is no fault, and is logged as a note.
  bool attempt(std::string_view stage, const std::function<void()>& action,
               Severity severity = Severity::Failure);

  // session_model.cpp
  /// Brings the model up to date.
  void describe();
  /// What is known of the source, now that it may have given a frame.
  Situation situation() const;
  bool offers_depth() const;
  std::string title() const;
  /// What `--stats` prints. docs/window.md lists the keys.
  std::string statistics() const;

  // session_actions.cpp
  void take_dropped_files();
  void open(const std::string& source);
  void open_second(const std::string& depth, const std::string& right);
  void replace_feed(CommonOptions options);
  void calibrate(const std::string& board);
  void save_calibration(const std::filesystem::path& file);
  void remember_source();
  void list_presets();
  void remember_preset(const std::filesystem::path& file);
  void restore_defaults();
  void open_preset(const std::filesystem::path& file);
  void save_as_preset(const std::filesystem::path& file);
  /// `file`, or an Error if the window reads it.
  std::filesystem::path writable(const std::filesystem::path& file) const;
  void fit_float_range();
  void reset_background();
  void record_background(const std::filesystem::path& file);
  void export_scene(const std::filesystem::path& file);
  void export_objects(const std::filesystem::path& file);
  void toggle_recording(Outputs::Subject subject);
  void toggle_log();
  void set_virtual_camera(Size2 size);
  void copy(const std::string& what, const std::string& text);
  void copy_command_line();
  void copy_table();
  void copy_code(bool as_python);
  void toggle_tuning();
  void continue_tuning();

  // session_show.cpp
  bool is_live() const;
  /// Takes the next look or scene when its time has come.
  void cycle();
  /// Decides between the source and the dancer. Returns whether the dancer has taken a step.
  bool cast();
  /// Sways and frames the scene, which `has_moved` on by a frame or not.
  void aim(bool has_moved);
  /// Lists the cameras when that is due, and takes one that a show is waiting for. True with a new list.
  bool look_for_cameras();
  void count_down(std::string_view caption, double seconds, std::function<void()> then);
  /// Returns whether there is something new to show.
  bool tend_show();
  void ask_for_souvenir();
  void continue_souvenir();
  void record_empty_room();

  // session_scans.cpp
  void order_scan(ScanOrder order);
  void continue_scan(const std::filesystem::path& file);
  void offer_last_scan();
  void export_path(const std::filesystem::path& file);

  const WindowOptions& options_;
  Engine& engine_;
  std::unique_ptr<Feed>& feed_;
  SettingLayers layers_ = options_.layers;
  Autoplay autoplay_{options_.cycle_s};
  ui::Model model_;
  Outputs outputs_;
  ui::Window window_;
  ui::Interface interface_{window_};
  Lobby lobby_{engine_};
  Painter painter_{engine_, interface_};
  EngineInspector inspector_{engine_, model_};
  FrameMeter meter_;
  LiveSurvey survey_;
  ScanKeeper keeper_{engine_};
  std::unique_ptr<Tuner> tuner_;
  std::optional<LiveCalibration> calibration_;
  std::future<std::vector<CameraDevice>> cameras_;
  EmptyRoom empty_room_;
  std::optional<Countdown> countdown_;
  std::shared_ptr<Souvenir> souvenir_;  ///< While it is being drawn, the frame is held.
  std::optional<bool> cycles_looks_;    ///< Or else scenes. Decided once for each source.

  i64 frames_ = 0, frames_drawn_ = 0, redraws_ = 0;
  double screen_s_ = 0;  ///< That the last drawing and swap took, unless the window was hidden.
  int redraws_due_ = 0;
  u64 problems_seen_ = 0;
  Clock::time_point last_input_, last_frame_, last_redraw_, last_figures_, notice_end_;
  Clock::time_point cameras_listed_ = Clock::now();
  bool snapshot_due_ = false, remembered_ = false, host_copy_reported_ = false, quitting_ = false;
  bool had_gpu_ = false, frame_refused_ = false;
};

}  // namespace voxscope
