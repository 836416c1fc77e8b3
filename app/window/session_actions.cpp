#include <fmt/core.h>
#include <algorithm>

#include "app/engine/mismatches.hpp"
#include "app/engine/platform.hpp"
#include "app/engine/preset.hpp"
#include "app/formats/curve.hpp"
#include "app/formats/input_file.hpp"
#include "app/formats/nrrd.hpp"
#include "app/formats/tum.hpp"
#include "app/formats/volume_file.hpp"
#include "app/outputs/object_rows.hpp"
#include "app/outputs/opencv_code.hpp"
#include "app/outputs/scene_export.hpp"
#include "app/setup/idle_settings.hpp"
#include "app/setup/options.hpp"
#include "app/sources/cameras.hpp"
#include "app/window/background.hpp"
#include "app/window/recent.hpp"
#include "app/window/session.hpp"
#include "core/settings/setting_table.hpp"
#include "gpu/segment/modes.hpp"

// What the session does for the user.

namespace voxscope {
namespace {

namespace fs = std::filesystem;
using Kind = ui::Action::Kind;

bool is_oct_phantom(const std::string& source) { return source.starts_with("demo:oct"); }

}  // namespace

void Session::act(const ui::Action& action) {
  attempt(
      "window",
      [&] {
        switch (action.kind) {
          case Kind::Open: return open(action.text);
          case Kind::OpenRaw: return replace_feed({.source = feed_->options().source, .raw = action.text});
          case Kind::OpenDepth:
          case Kind::OpenRight: return open_second(action.kind, action.text);
          case Kind::Scan: return engine_.scan(static_cast<ScanOrder>(action.number));
          case Kind::Calibrate: return calibrate(action.text);
          case Kind::SaveCalibration: return save_calibration(action.text);
          case Kind::ListCameras:
            if (!cameras_.valid()) cameras_ = in_background(list_cameras);
            return;
          case Kind::TogglePause: return feed_->toggle_pause();
          case Kind::Step: return feed_->step(static_cast<int>(action.number));
          case Kind::Seek: return feed_->seek(action.number);
          case Kind::ResetBackground: return record_background();
          case Kind::FitFloatRange: return fit_float_range();
          case Kind::LoadPreset:
          case Kind::SavePreset:
          case Kind::Export:
          case Kind::ExportObjects:
          case Kind::ExportPath:
          case Kind::RecordBackground: return act_on_file(action.kind, action.text);
          case Kind::RestoreDefaults:
            settings_ = {.backend = settings_.backend};
            suggestions_ = {};
            return suit_source();
          case Kind::SetOutputFolder:
            outputs_.set_folder(action.text);
            return notify(Severity::Note, "Snapshots, recordings and logs now go to " + action.text);
          case Kind::Snapshot:
            if (!model_.has_input || !model_.failure.empty())
              return notify(Severity::Warning, "There is no picture to save.");
            snapshot_due_ = true;
            return;
          case Kind::RecordView: return toggle_recording(Outputs::Subject::View);
          case Kind::RecordSource: return toggle_recording(Outputs::Subject::Source);
          case Kind::ToggleLog: return toggle_log();
          case Kind::CopyTable:
          case Kind::CopyPython:
          case Kind::CopyCpp:
          case Kind::CopyCommandLine:
          case Kind::CopyReport: return copy(action.kind);
          case Kind::ToggleTuning: return toggle_tuning();
          case Kind::ClearProblems: return engine_.problems().clear();
          case Kind::Refuse: return notify(Severity::Warning, action.text);
          case Kind::RefuseShape:
            ++problems_seen_;  // The panel shows it already.
            return engine_.report({.severity = Severity::Warning,
                                   .stage = "launch",
                                   .explanation = action.text,
                                   .remedy = "the kernel keeps its shape"});
          case Kind::ToggleFullScreen: return window_.toggle_full_screen();
          case Kind::Quit: quitting_ = true;
        }
      },
      Severity::Note);
}

void Session::take_dropped_files() {
  int sources = 0;
  for (const std::string& file : window_.take_dropped_files()) {
    if (lower_extension(file) == ".json")
      act({Kind::LoadPreset, file});
    else if (++sources == 1)
      act({Kind::Open, file});
  }
  if (sources > 1)
    notify(Severity::Warning, "Only the first file is opened. To play images in order, drop their folder.");
}

void Session::open(const std::string& source) {
  // A layout holds for other files of the same kind, and so does their reconstruction.
  const std::string layout = feed_->options().raw.empty() ? options_.raw : feed_->options().raw;
  const std::string& model = feed_->options().raw.empty() ? options_.source : feed_->options().source;
  const bool raw =
      !layout.empty() && lower_extension(source) == lower_extension(model) && fs::is_regular_file(source);
  if (source_key(source) != source_key(feed_->options().source)) {
    const auto instrument = std::pair(settings_.oct, settings_.measure.pixel_size);
    settings_ = for_another_input(settings_);
    if (raw) std::tie(settings_.oct, settings_.measure.pixel_size) = instrument;
  }
  if (is_oct_phantom(source)) settings_.oct.enabled = true;
  suggestions_.open(settings_, source);
  replace_feed({.source = source, .raw = raw ? layout : ""});
}

void Session::open_second(Kind kind, const std::string& source) {
  CommonOptions options = feed_->options();
  options.depth = kind == Kind::OpenDepth ? source : "";
  options.right = kind == Kind::OpenRight ? source : "";
  replace_feed(std::move(options));
}

void Session::replace_feed(CommonOptions options) {
  // A log, a raw recording, a scan and a calibration are each of one source.
  outputs_.stop_log();
  if (outputs_.records(Outputs::Subject::Source)) outputs_.stop_recording();
  engine_.scan(ScanOrder::End);
  calibration_.reset();
  tuner_.reset();
  model_.source_opened = std::chrono::system_clock::now();
  options.settings = settings_;
  feed_->close();  // First, in case it is the same camera.
  feed_ = std::make_unique<Feed>(std::move(options), engine_.device().is_cuda(), ui::Window::wake);
  settings_.orbit = {};
  model_.failure.clear();
  painter_.blank(model_);
  interface_.forget_source();
  remembered_ = false;
  describe();
}

void Session::remember_source() {
  if (!feed_->options().raw.empty() || !model_.second_source.empty())
    return;  // Its name alone would not open it again.
  const std::vector<std::string> before = model_.recent_sources;
  add_recent(model_.recent_sources, feed_->options().source);
  if (model_.recent_sources == before) return;
  attempt("settings", [&] { write_recent(recent_file(), "sources", model_.recent_sources); });
}

void Session::suit_source() {
  suggestions_.open(settings_, feed_->options().source, feed_->status().info.kind == SourceKind::Image,
                    engine_.frames() != nullptr && (engine_.frames()->depth || engine_.frames()->right));
  apply_settings();
}

void Session::list_presets() {
  std::vector<fs::path>& presets = model_.presets = shipped_presets();
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(config_folder(), error)) {
    if (entry.path().extension() == ".json") presets.push_back(entry.path());
  }
  for (const fs::path file : read_recent(recent_file(), "presets")) {
    if (fs::exists(file, error) && std::ranges::count(presets, file) == 0) presets.push_back(file);
  }
  std::ranges::sort(presets, {}, &fs::path::stem);
}

void Session::remember_preset(const fs::path& file) {
  if (std::ranges::count(model_.presets, file) > 0) return;
  attempt("settings", [&] {
    std::vector<std::string> recent = read_recent(recent_file(), "presets");
    add_recent(recent, file);
    write_recent(recent_file(), "presets", recent);
    list_presets();
  });
}

void Session::act_on_file(Kind kind, const fs::path& file) {
  if (kind == Kind::LoadPreset) {
    // What belongs to the source and the machine stays; what an earlier preset set does not linger.
    Settings base;
    base.backend = settings_.backend;
    base.blocks = settings_.blocks;
    base.camera = settings_.camera;
    base.file = settings_.file;
    base.input = settings_.input;
    base.depth = settings_.depth;
    base.oct = settings_.oct;
    base.measure = {.pixel_size = settings_.measure.pixel_size,
                    .zones = settings_.measure.zones,
                    .lines = settings_.measure.lines};
    const WindowSettings window = settings_.window;
    settings_ = load_preset(file, base);
    settings_.window = window;
    suggestions_.leave_all_alone(settings_);
    remember_preset(file);
    return notify(Severity::Note, "Loaded " + file.string() + ". Ctrl+Z brings back the earlier settings.");
  }
  CommonOptions inputs = feed_->options();
  inputs.preset.clear();
  inputs.settings = settings_;
  inputs.settings.oct.background_file.clear();  // Recording it again is meant to replace it.
  protect_inputs(inputs, file);
  if (kind == Kind::Export) return export_scene(file);
  if (kind == Kind::ExportObjects) return export_objects(file);
  if (kind == Kind::ExportPath) {
    protect_footage(file);
    const std::vector<TimedPose> path =
        engine_.ask([](Pipeline& pipeline) { return pipeline.camera_path(); });
    if (path.empty()) throw Error(file.string() + ": the camera has no path, since nothing has been scanned");
    return outputs_.write_later(file, [file, path] { write_poses(file, path); });
  }
  if (kind == Kind::SavePreset) {
    save_preset(file, settings_);
    remember_preset(file);
  } else {
    write_curve(file, engine_.ask([](Pipeline& pipeline) { return pipeline.oct_mean_spectrum(); }));
    // The engine reads the file when its name changes.
    settings_.oct.background_file.clear();
    apply_settings();
    settings_.oct.background_file = file.string();
  }
  notify(Severity::Note, "Saved " + file.string());
}

void Session::calibrate(const std::string& board) {
  if (board.empty()) return calibration_.reset();
  calibration_.emplace(parse_board(board));
  // The corners are found in the camera's own pixels, and drawn over the picture.
  settings_.depth.calibration_file.clear();
}

void Session::save_calibration(const fs::path& file) {
  if (!calibration_) return;
  const CalibrationReport report = calibration_->save(file);
  calibration_.reset();
  settings_.depth.calibration_file = file.string();
  notify(report.is_poor ? Severity::Warning : Severity::Note, "Calibrated: " + report.summary);
}

void Session::record_background() {
  SegmentSettings& segments = settings_.segments;
  const ModeInfo& mode = info_of(segments.mode);
  if (mode.reads("reference") && (!mode.has_background || !segments.reference.empty())) {
    segments.reference = "first";
    apply_settings();
    notify(Severity::Note, "Frames are now compared with this one.");
  }
  engine_.reset_background();
}

void Session::fit_float_range() {
  if (!feed_->frame() || !is_float(feed_->frame()->view.format)) return;
  Range<float>& range = settings_.input.float_range;
  range = float_range_of(feed_->frame()->view).value_or(range);
}

void Session::export_scene(const fs::path& file) {
  outputs_.write_later(file, prepare_export(engine_, file));
  notify(Severity::Note, "Writing " + file.string());
}

void Session::export_objects(const fs::path& file) {
  const std::shared_ptr<const Objects> objects = engine_.run({}).objects;
  if (!objects) throw Error(file.string() + ": there are no objects to write; count them first");
  if (is_nrrd_file(file)) {
    return outputs_.write_later(file, [file, labels = engine_.ask([](Pipeline& pipeline) {
                                  return pipeline.volume_labels();
                                })] { write_nrrd(file, labels); });
  }
  protect_footage(file);
  outputs_.write_later(file, [file, objects, volume = model_.voxels] {
    OutputFile output(file);
    write_object_rows(*objects, volume, {}, table_format_of(file), true,
                      [&](std::string_view lines) { return output.write(lines), true; });
    output.commit();
  });
}

void Session::toggle_recording(Outputs::Subject subject) {
  if (outputs_.recording()) return outputs_.stop_recording();
  if (subject == Outputs::Subject::Source ? !feed_->frame() : !model_.has_input)
    return notify(Severity::Warning, "There are no frames to record.");
  if (subject == Outputs::Subject::Source && is_float(feed_->frame()->view.format)) {
    return notify(Severity::Warning,
                  "A video cannot hold float frames. Show them as a volume and export that as .nrrd.");
  }
  if (subject == Outputs::Subject::Source) {
    outputs_.record_source(model_.capture.info);
  } else {
    const ui::ViewRequest& views = interface_.request();
    const Rect on_screen = views.scene_area.empty() ? views.picture_area : views.scene_area;
    const Size2 asked = settings_.window.record_size;
    outputs_.record_view(asked.empty() ? on_screen.size() : asked);
  }
  notify(Severity::Note, "Recording to " + outputs_.recording()->file);
}

void Session::toggle_log() {
  if (outputs_.log()) return outputs_.stop_log();
  if (model_.analysis == nullptr) return notify(Severity::Warning, "There are no frames to log.");
  outputs_.start_log(engine_.run({.tracks = true}), settings_,
                     model_.capture.info.kind == SourceKind::Folder);
  notify(Severity::Note, "Logging to " + outputs_.log()->file);
}

void Session::copy(Kind what) {
  if (what == Kind::CopyReport) {
    window_.set_clipboard(engine_.problems().report(model_.device) + "OpenGL: " + window_.renderer() + ", " +
                          window_.gl_version() + "\n");
    return notify(Severity::Note, "Copied the report.");
  }
  if (what == Kind::CopyCommandLine) {
    CommonOptions shown = feed_->options();
    shown.settings = settings_;
    shown.settings.view = model_.view(settings_);
    const bool is_volume = !model_.volume.empty() && !settings_.volume.has_objects;
    if (model_.volume.empty()) shown.settings.volume.has_objects = false;
    std::vector<std::string> words{"analyze", display_name(shown.source)};
    if (is_volume) words = {"render", shown.source, "-o", "volume.png"};
    if (!shown.depth.empty()) words.insert(words.end(), {"--depth", display_name(shown.depth)});
    if (!shown.right.empty()) words.insert(words.end(), {"--right", display_name(shown.right)});
    if (!shown.raw.empty()) words.insert(words.end(), {"--raw", shown.raw});
    window_.set_clipboard(
        command_line(words, without_idle(shown, is_volume ? Product::View : Product::Table)));
    return notify(Severity::Note, "Copied the command line.");
  }
  if (what == Kind::CopyTable && model_.objects != nullptr) {
    std::string text;
    write_object_rows(*model_.objects, model_.voxels, {}, TableFormat::Tabs, true,
                      [&](std::string_view lines) { return text += lines, true; });
    window_.set_clipboard(text);
    return notify(Severity::Note, fmt::format("Copied {} rows.", model_.objects->rows.size()));
  }
  if (model_.analysis == nullptr) return notify(Severity::Warning, "There is no frame yet.");
  if (what == Kind::CopyTable) {
    const FrameRows rows = rows_of(painter_.shown(), settings_);
    const Columns columns = columns_for(*rows.analysis, rows.facts);
    std::string text = table_header(columns, TableFormat::Tabs);
    append_rows(text, rows, columns, TableFormat::Tabs);
    window_.set_clipboard(text);
    return notify(Severity::Note, fmt::format("Copied {} rows.", rows.analysis->segments.size()));
  }
  const CodeLanguage language = what == Kind::CopyPython ? CodeLanguage::Python : CodeLanguage::Cpp;
  window_.set_clipboard(opencv_code(settings_, feed_->frame()->view.format, *model_.analysis, language));
  notify(Severity::Note, "Copied the OpenCV code.");
}

void Session::toggle_tuning() {
  if (tuner_) return tuner_.reset();
  if (!engine_.device().is_cuda())
    return notify(Severity::Warning, "Tuning needs a GPU: block shapes have no effect on the CPU.");
  tuner_ = std::make_unique<Tuner>(engine_, model_.scene_size.empty() ? Size2{1280, 720} : model_.scene_size);
}

void Session::continue_tuning() {
  // Several shapes a frame, or the display's rate would set the pace.
  const Clock::time_point start = Clock::now();
  bool more = true;
  while (more && seconds_since(start) < 0.02) more = tuner_->step();
  model_.tuning = tuner_->report();
  if (more) return;
  std::exchange(tuner_, nullptr)->save(tuning_file());
  engine_.reload_tuning();
  notify(Severity::Note, "Tuned. The fastest shapes are in use, and saved for this GPU and frame size.");
}

}  // namespace voxscope
