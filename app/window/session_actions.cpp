#include <fmt/core.h>
#include <algorithm>

#include "app/engine/platform.hpp"
#include "app/engine/preset.hpp"
#include "app/export/scene_export.hpp"
#include "app/formats/curve.hpp"
#include "app/formats/input_file.hpp"
#include "app/formats/nrrd.hpp"
#include "app/formats/volume_file.hpp"
#include "app/formats/world_file.hpp"
#include "app/outputs/object_rows.hpp"
#include "app/outputs/opencv_code.hpp"
#include "app/setup/idle_settings.hpp"
#include "app/setup/options.hpp"
#include "app/setup/protection.hpp"
#include "app/sources/cameras.hpp"
#include "app/window/recent.hpp"
#include "app/window/session.hpp"
#include "core/base/background.hpp"
#include "core/settings/setting_table.hpp"
#include "gpu/segment/modes.hpp"

// What the session does for the user.

namespace voxscope {

namespace fs = std::filesystem;

namespace {

template <class... Handlers>
struct Overloaded : Handlers... {
  using Handlers::operator()...;
};
template <class... Handlers>
Overloaded(Handlers...) -> Overloaded<Handlers...>;

}  // namespace

void Session::act(const ui::Action& action) {
  using namespace ui::action;
  const Overloaded perform{
      [&](const Open& asked) { open(asked.source); },
      [&](const OpenRaw& asked) { replace_feed({.source = feed_->options().source, .raw = asked.layout}); },
      [&](const OpenDepth& asked) { open_second(asked.source, {}); },
      [&](const OpenRight& asked) { open_second({}, asked.source); },
      [&](ListCameras) {
        if (!cameras_.valid()) cameras_ = in_background(list_cameras);
      },
      [&](TogglePause) { feed_->toggle_pause(); },
      [&](Step asked) { feed_->step(asked.frames); },
      [&](Seek asked) { feed_->seek(asked.frame); },
      [&](ResetBackground) { reset_background(); },
      [&](FitFloatRange) { fit_float_range(); },
      [&](OrderScan asked) { order_scan(asked.order); },
      [&](const ContinueScan& asked) { continue_scan(asked.file); },
      [&](const Calibrate& asked) { calibrate(asked.board); },
      [&](CancelCalibration) { calibration_.reset(); },
      [&](const SaveCalibration& asked) { save_calibration(asked.file); },
      [&](RestoreDefaults) { restore_defaults(); },
      [&](const LoadPreset& asked) { open_preset(asked.file); },
      [&](const SavePreset& asked) { save_as_preset(writable(asked.file)); },
      [&](const ExportScene& asked) { export_scene(writable(asked.file)); },
      [&](const ExportObjects& asked) { export_objects(writable(asked.file)); },
      [&](const ExportPath& asked) {
        protect_other_kinds(asked.file, OutputKind::Trajectory);
        export_path(writable(asked.file));
      },
      [&](const RecordBackground& asked) { record_background(writable(asked.file)); },
      [&](const SetOutputFolder& asked) {
        outputs_.set_folder(asked.folder);
        notify(Severity::Note, "Snapshots, recordings and logs now go to " + asked.folder.string());
      },
      [&](Snapshot) {
        snapshot_due_ = model_.has_input && model_.failure.empty();
        if (!snapshot_due_) notify(Severity::Warning, "There is no picture to save.");
      },
      [&](TakeSouvenir) { ask_for_souvenir(); },
      [&](CancelCountdown) { countdown_.reset(); },
      [&](Record asked) { toggle_recording(asked.raw ? Outputs::Subject::Source : Outputs::Subject::View); },
      [&](SetVirtualCamera asked) { set_virtual_camera(asked.size); },
      [&](ToggleLog) { toggle_log(); },
      [&](CopyTable) { copy_table(); },
      [&](CopyCode asked) { copy_code(asked.as_python); },
      [&](CopyCommandLine) { copy_command_line(); },
      [&](CopyReport) {
        copy("the report", fmt::format("{}OpenGL: {}, {}\n", engine_.problems().report(model_.device),
                                       window_.renderer(), window_.gl_version()));
      },
      [&](ToggleTuning) { toggle_tuning(); },
      [&](ClearProblems) { engine_.problems().clear(); },
      [&](const Tell& asked) { notify(Severity::Note, asked.news); },
      [&](const Refuse& asked) { notify(Severity::Warning, asked.reason); },
      [&](const RefuseShape& asked) {
        ++problems_seen_;  // The panel shows it already.
        engine_.report(warning("launch", asked.reason, "the kernel keeps its shape"));
      },
      [&](ToggleFullScreen) { window_.toggle_full_screen(); },
      [&](Quit) { quitting_ = true; }};
  attempt("window", [&] { std::visit(perform, action); }, Severity::Note);
}

void Session::take_dropped_files() {
  int sources = 0;
  for (const std::string& file : window_.take_dropped_files()) {
    if (lower_extension(file) == ".json")
      act(ui::action::LoadPreset{file});
    else if (++sources == 1)
      act(ui::action::Open{file});
  }
  if (sources > 1)
    notify(Severity::Warning, "Only the first file is opened. To play images in order, drop their folder.");
}

void Session::open(const std::string& source) {
  std::optional<Scan> saved = is_world_file(source) ? std::optional(read_world(source)) : std::nullopt;
  // A layout holds for other files of the same kind, and so does their reconstruction.
  const CommonOptions present = feed_->options();
  const CommonOptions& model = present.raw.empty() ? options_ : present;
  const bool raw = !model.raw.empty() && lower_extension(source) == lower_extension(model.source) &&
                   fs::is_regular_file(source);
  edit([&](Settings& edited) {
    if (source_key(source) != source_key(present.source)) {
      for (const Setting* setting : settings_of_input(edited)) layers_.hand_back(edited, *setting);
      if (raw) {
        edited.oct = present.settings.oct;
        edited.measure.pixel_size = present.settings.measure.pixel_size;
      }
    }
    layers_.suit(edited, situation_of(source, true));
  });
  replace_feed({.source = source, .raw = raw ? model.raw : ""});
  if (saved) engine_.resume(*std::move(saved));
}

void Session::open_second(const std::string& depth, const std::string& right) {
  CommonOptions options = feed_->options();
  options.depth = depth;
  options.right = right;
  options.resume.clear();
  replace_feed(std::move(options));
}

void Session::replace_feed(CommonOptions options) {
  // A log, a raw recording, a scan and a calibration are each of one source.
  outputs_.stop_log();
  if (outputs_.records(Outputs::Subject::Source)) outputs_.stop_recording();
  engine_.scan(ScanOrder::End);
  if (!options_.trajectory.empty()) engine_.scan(ScanOrder::Start);
  calibration_.reset();
  tuner_.reset();
  countdown_.reset();
  cycles_looks_.reset();
  model_.source_opened = std::chrono::system_clock::now();
  model_.second_source = display_name(options.depth + options.right);
  feed_->close();  // First, in case it is the same camera.
  feed_ = std::make_unique<Feed>(std::move(options), engine_, ui::Window::wake);
  edit([](Settings& edited) { edited.orbit = {}; });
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

void Session::restore_defaults() {
  edit([&](Settings& edited) {
    edited = {.backend = edited.backend};
    layers_ = {};
    layers_.suit(edited, situation());
  });
}

void Session::open_preset(const fs::path& file) {
  Preset preset = load_preset(file);
  const auto replace = [&](Settings& edited) {
    for (const Setting& setting : all_settings()) {
      if (!setting.has(Role::kOfRig)) layers_.hand_back(edited, setting);
      if (setting.has(Role::kOfRig | Role::kWindow)) preset.drop(setting);
    }
    layers_.take_preset(edited, preset);
  };
  if (!edit(replace)) return;
  remember_preset(file);
  notify(Severity::Note, "Loaded " + file.string() + ". Ctrl+Z brings back the earlier settings.");
}

fs::path Session::writable(const fs::path& file) const {
  CommonOptions inputs = feed_->options();
  inputs.preset.clear();
  inputs.settings.oct.background_file.clear();  // Recording it again is meant to replace it.
  protect_inputs(inputs, file);
  return file;
}

void Session::save_as_preset(const fs::path& file) {
  protect_other_kinds(file, OutputKind::PresetFile);
  save_preset(file, settings());
  remember_preset(file);
  notify(Severity::Note, "Saved " + file.string());
}

void Session::record_background(const fs::path& file) {
  protect_other_kinds(file, OutputKind::Curve);
  write_curve(file, engine_.ask(&Pipeline::oct_mean_spectrum));
  // The engine reads the file when its name changes.
  edit([](Settings& edited) { edited.oct.background_file.clear(); });
  edit([&](Settings& edited) { edited.oct.background_file = file.string(); });
  notify(Severity::Note, "Saved " + file.string());
}

void Session::calibrate(const std::string& board) {
  calibration_.emplace(parse_board(board));
  // The corners are found in the camera's own pixels, and drawn over the picture.
  edit([](Settings& edited) { edited.depth.calibration_file.clear(); });
}

void Session::save_calibration(const fs::path& file) {
  if (!calibration_) return;
  protect_other_kinds(file, OutputKind::CalibrationFile);
  const CalibrationReport report = calibration_->save(file);
  calibration_.reset();
  edit([&](Settings& edited) { edited.depth.calibration_file = file.string(); });
  notify(report.is_poor ? Severity::Warning : Severity::Note, "Calibrated: " + report.summary);
}

void Session::reset_background() {
  if (is_live() && EmptyRoom::serves(settings())) return record_empty_room();
  const ModeInfo& mode = info_of(settings().segments.mode);
  if (mode.reads("reference") && (!mode.has_background || !settings().segments.reference.empty())) {
    edit([](Settings& edited) { edited.segments.reference = "first"; });
    notify(Severity::Note, "Frames are now compared with this one.");
  }
  engine_.reset_background();
}

void Session::fit_float_range() {
  if (!feed_->frame() || !is_float(feed_->frame()->view.format)) return;
  FloatValues values;
  values.add(feed_->frame()->view);
  if (values.range.low < values.range.high)
    edit([&](Settings& edited) { edited.input.float_range = values.range; });
}

void Session::export_scene(const fs::path& file) {
  outputs_.write_later(file, prepare_export(engine_, file));
  notify(Severity::Note, "Writing " + file.string());
}

void Session::export_objects(const fs::path& file) {
  const std::shared_ptr<const Objects> objects = engine_.run({}).objects;
  if (!objects) throw Error(file.string() + ": there are no objects to write; count them first");
  protect_other_kinds(file, is_nrrd_file(file) ? OutputKind::Labels : OutputKind::Table);
  if (is_nrrd_file(file)) {
    return outputs_.write_later(
        file, [file, labels = engine_.ask(&Pipeline::volume_labels)] { write_nrrd(file, labels); });
  }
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
    const Size2 asked = settings().window.record_size;
    outputs_.record_view(asked.empty() ? on_screen.size() : asked, model_.backdrop_colour == Rgba{});
  }
  notify(Severity::Note, "Recording to " + outputs_.recording()->file);
}

void Session::toggle_log() {
  if (outputs_.log()) return outputs_.stop_log();
  if (model_.analysis == nullptr) return notify(Severity::Warning, "There are no frames to log.");
  outputs_.start_log(engine_.run({.tracks = true}), settings(),
                     model_.capture.info.kind == SourceKind::Folder);
  notify(Severity::Note, "Logging to " + outputs_.log()->file);
}

void Session::set_virtual_camera(Size2 size) {
  if (size.empty()) return outputs_.set_virtual_camera({});
  const std::string named = options_.virtual_camera.substr(0, options_.virtual_camera.rfind('@'));
  outputs_.set_virtual_camera(
      fmt::format("{}@{}x{}", named.empty() ? "auto" : named, size.width, size.height));
  if (const auto& camera = outputs_.virtual_camera())
    notify(Severity::Note, "OBS and video calls now have the view as the camera " + camera->path());
}

void Session::copy(const std::string& what, const std::string& text) {
  window_.set_clipboard(text);
  notify(Severity::Note, "Copied " + what + ".");
}

void Session::copy_command_line() {
  CommonOptions shown = feed_->options();
  shown.settings.view = model_.view(settings());
  const bool is_volume = !model_.volume.empty() && !settings().volume.has_objects;
  if (model_.volume.empty()) shown.settings.volume.has_objects = false;
  std::vector<std::string> words{"analyze", display_name(shown.source)};
  if (is_volume) words = {"render", shown.source, "-o", "volume.png"};
  if (!shown.depth.empty()) words.insert(words.end(), {"--depth", display_name(shown.depth)});
  if (!shown.right.empty()) words.insert(words.end(), {"--right", display_name(shown.right)});
  if (!shown.masks.empty()) words.insert(words.end(), {"--masks", display_name(shown.masks)});
  if (shown.pair_by != PairBy::Auto)
    words.insert(words.end(), {"--pair-by", kPairByNames.at(static_cast<std::size_t>(shown.pair_by))});
  if (!shown.raw.empty()) words.insert(words.end(), {"--raw", shown.raw});
  copy("the command line",
       command_line(words, without_idle(shown, is_volume ? Product::View : Product::Table)));
}

void Session::copy_table() {
  std::string text;
  if (model_.objects != nullptr) {
    write_object_rows(*model_.objects, model_.voxels, {}, TableFormat::Tabs, true,
                      [&](std::string_view lines) { return text += lines, true; });
    return copy(fmt::format("{} rows", model_.objects->rows.size()), text);
  }
  if (model_.analysis == nullptr) return notify(Severity::Warning, "There is no frame yet.");
  const FrameRows rows = rows_of(painter_.shown(), settings());
  const Columns columns = columns_for(*rows.analysis, rows.facts);
  text = table_header(columns, TableFormat::Tabs);
  append_rows(text, rows, columns, TableFormat::Tabs);
  copy(fmt::format("{} rows", rows.analysis->segments.size()), text);
}

void Session::copy_code(bool as_python) {
  if (model_.analysis == nullptr) return notify(Severity::Warning, "There is no frame yet.");
  copy("the OpenCV code", opencv_code(engine_.found_settings(), feed_->frame()->view.format, *model_.analysis,
                                      as_python ? CodeLanguage::Python : CodeLanguage::Cpp));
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
