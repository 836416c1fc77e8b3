#include <fmt/core.h>

#include <set>

#include "app/commands/arguments.hpp"
#include "app/commands/commands.hpp"
#include "app/commands/label_names.hpp"
#include "app/engine/platform.hpp"
#include "app/engine/preset.hpp"
#include "app/export/scene_export.hpp"
#include "app/formats/output_file.hpp"
#include "app/formats/volume_file.hpp"
#include "app/outputs/picture.hpp"
#include "app/setup/console.hpp"
#include "app/setup/idle_settings.hpp"
#include "app/setup/protection.hpp"
#include "app/sources/failure_text.hpp"
#include "core/base/text.hpp"
#include "core/settings/looks.hpp"

namespace voxscope {
namespace {

namespace fs = std::filesystem;

std::optional<Size2> picture_size(const std::string& text) {
  constexpr Range<int> kSides{1, 8192};
  if (text.empty()) return std::nullopt;
  const Size2 size = size_in(text).value_or(Size2{});
  if (!kSides.contains(size.width) || !kSides.contains(size.height))
    throw UsageError(
        fmt::format("--size {} is not valid; give WxH, each 1 to {}", excerpt(text), kSides.high));
  return size;
}

/// Lays the preset and the flags over the settings that `arguments` and `layers` hold so far.
CommonOptions resolve(const Arguments& arguments, SettingLayers& layers, const Situation& situation) {
  CommonOptions options = arguments.common;
  if (!arguments.frames.empty()) {
    options.frames = number_in<i64>(arguments.frames).value_or(0);
    if (options.frames < 1)
      throw UsageError(
          fmt::format("--frames {} is not valid; give a whole number above 0", excerpt(arguments.frames)));
  }
  if (!options.raw.empty()) parse_raw_layout(options.raw);
  if (!arguments.preset.empty()) {
    options.preset = find_preset(arguments.preset);
    Preset preset = load_preset(options.preset);
    // Its places, and the positions that it gives, are those of unmirrored frames unless it says otherwise.
    if (const Setting& mirror = setting_named("mirror"); !layers.is_chosen(options.settings, mirror))
      preset.named.insert(&mirror);
    layers.take_preset(options.settings, preset);
  }
  GivenSettings flags = arguments.settings;
  if (!options.resume.empty()) flags.try_emplace("view", 1, "world");
  if (!arguments.analysis.landmarks.empty()) flags.try_emplace("segment", 1, "people");
  for (const Look& look : kLooks)
    if (look.name == arguments.look) apply_look(options.settings, look);
  layers.take_flags(options.settings, flags);
  layers.suit(options.settings, situation);
  return options;
}

/// Refuses settings under which a headless command could never find a segment.
void check_usable(const SegmentSettings& segments) {
  if (segments.mode == SegmentMode::Classes && segments.classes.empty())
    throw UsageError("--segment classes needs a class, such as --class red=hsv:170-10,100-255,50-255");
  if (segments.max_area > 0 && segments.min_area > segments.max_area) {
    throw UsageError(fmt::format("--min-area {} is above --max-area {}, so no segment would be kept",
                                 segments.min_area, segments.max_area));
  }
}

/// analyze, or a range, on a volume can only mean its objects. Without them a range is of a frame's values.
void count_objects_if_meant(CommonOptions& options, const Arguments& arguments) {
  Settings& settings = options.settings;
  const bool measures = arguments.command == "analyze";
  const bool has_range = arguments.settings.contains("range");
  if (settings.volume.has_objects && (measures || !arguments.settings.contains("view")))
    settings.view = View::Volume;
  const bool is_volume = opens_as_volume(options) && (!measures || is_volume_file(options.source));
  if (is_volume && (measures || (has_range && !arguments.settings.contains("3d"))))
    settings.volume.has_objects = true;
  if (!has_range || is_volume || settings.volume.has_objects || !settings.segments.range) return;
  if (const auto whole = settings.segments.whole_range();
      whole && (whole->as<double>() != settings.segments.range || whole->low > whole->high))
    throw UsageError(fmt::format("--range {}: a frame's values are whole numbers from 0 to 65535",
                                 arguments.settings.at("range").back()));
}

void check_outputs_differ(const Arguments& arguments) {
  const AnalyzeOptions& tables = arguments.analysis;
  std::set<std::string> files;
  for (std::string name : std::initializer_list<std::string>{
           tables.table, arguments.output, arguments.window.screenshot, arguments.save_preset,
           arguments.common.trajectory, tables.per_frame, tables.per_track, tables.landmarks}) {
    // The shell may have sent it to a file.
    if (name == "-" && arguments.command == "analyze") name = "/dev/stdout";
    std::error_code ignored;
    if (name.empty() || (fs::exists(name, ignored) && !fs::is_regular_file(name, ignored))) continue;
    if (!files.insert(identity_of(name)).second ||
        (!tables.labels.empty() &&
         LabelNames(tables.labels, is_nrrd_file(tables.labels)).may_include(name, arguments.common.source)))
      throw UsageError(name + " is named for two outputs; give each a file of its own");
  }
}

void warn_of_idle_flags(const Arguments& arguments, const CommonOptions& options) {
  const bool measures = arguments.command == "analyze";
  if (!arguments.save_preset.empty() || arguments.command == "calibrate" ||
      (!measures && arguments.output.empty()))
    return;
  const Product drawn = is_nrrd_file(arguments.output) ? Product::Values : Product::View;
  for (const auto& [name, texts] : arguments.settings) {
    if (const auto why = why_idle(setting_named(name), options, measures ? Product::Table : drawn))
      print_message(Severity::Warning, fmt::format("--{} has no effect {}", name, *why));
    else if (setting_named(name).has(Role::kVideos) && !is_video_output(arguments.output))
      print_message(Severity::Warning, fmt::format("--{} has no effect except on a video", name));
  }
}

void save_if_asked(const Arguments& arguments, CommonOptions options) {
  if (arguments.save_preset.empty()) return;
  options.preset.clear();  // Updating a preset in place is what the user means.
  protect_inputs(options, arguments.save_preset);
  protect_other_kinds(arguments.save_preset, OutputKind::PresetFile);
  save_preset(arguments.save_preset, options.settings);
}

double cycle_seconds(const std::string& text) {
  constexpr Range<double> kSeconds{0.1, 86400};
  const double seconds = number_in<double>(text).value_or(0);
  if (!text.empty() && !kSeconds.contains(seconds)) {
    throw UsageError(fmt::format("--cycle {} is not valid; give {} to {} seconds", excerpt(text),
                                 kSeconds.low, kSeconds.high));
  }
  return seconds;
}

int open_window(Arguments arguments) {
  WindowOptions& options = arguments.window;
  options.takes_any_camera = options.show && arguments.common.source.empty();
  if (arguments.common.source.empty()) arguments.common.source = default_source();
  if (options.takes_any_camera && arguments.common.source == "demo") arguments.common.source = "demo:dancer";
  if (!arguments.defaults) {
    Preset last = last_settings(arguments.common.source, options.problems);
    // A show does its own framing, unless it is told otherwise now.
    for (const char* name : {"zoom", "pan"})
      if (options.show) last.drop(setting_named(name));
    options.layers.take_preset(arguments.common.settings, last);
  }
  static_cast<CommonOptions&>(options) =
      resolve(arguments, options.layers, situation_of(arguments.common.source, true));
  count_objects_if_meant(options, arguments);
  options.layers.take_edits(options.settings);
  options.size = picture_size(arguments.size).value_or(Size2{});
  options.cycle_s = cycle_seconds(arguments.cycle);
  protect_inputs(options, options.screenshot);
  save_if_asked(arguments, options);
  catch_interruptions();
  return run_window(options);
}

int run_command(const Arguments& arguments) {
  const std::string& name = arguments.command;
  Situation situation = situation_of(arguments.common.source, false);
  situation.is_stack = (name == "render" || name == "export") && arguments.common.raw.empty() &&
                       is_tiff_stack(arguments.common.source);
  SettingLayers layers;
  CommonOptions options = resolve(arguments, layers, situation);
  count_objects_if_meant(options, arguments);
  if (View& view = options.settings.view; name == "export") {
    const bool is_named = arguments.settings.contains("view") && !arguments.output.empty();
    const bool is_of_a_scan =
        arguments.output.empty() || (is_mesh_output(arguments.output) && !is_named && view != View::Points &&
                                     !is_volume_file(options.source) && !situation.is_dancer);
    const View suited = is_of_a_scan ? View::World : view_for_export(arguments.output, view);
    if (suited != view && is_named)
      throw UsageError("--view: a .pfm is of the depth or the disparity, and a .vxworld of the world");
    view = suited;
  }
  if (situation.is_stack && options.settings.view != View::Volume && !arguments.settings.contains("view"))
    print_message(Severity::Note, "the preset's view takes the pages as frames; --view volume stacks them");
  const std::optional<Size2> size = picture_size(arguments.size);
  if (!options.masks.empty() && (options.settings.volume.has_objects || opens_as_volume(options)))
    throw UsageError(
        "--masks are for frames, and this is taken as a volume; Python's measure takes a volume's labels");
  check_usable(options.settings.segments);
  warn_of_idle_flags(arguments, options);
  // analyze takes the pages as frames whatever the view, and their source has its own warning.
  if (name != "analyze")
    for (const Problem& note : volume_notes(options)) print_problem(note);
  save_if_asked(arguments, options);
  if (name == "render") return run_render(options, arguments.output, size);
  if (name == "export") return run_export(options, arguments.output, arguments.settings.contains("stack"));
  if (name == "calibrate") return run_calibrate(options, arguments.board, arguments.output);
  if (name == "info") return run_info(options, arguments.json);
  if (name == "sources") return run_sources(arguments.json);
  if (name == "doctor") return run_doctor(options.settings.backend, arguments.json);
  if (name == "tune") return run_tune(options, size);
  return run_analyze(options, arguments.analysis);
}

}  // namespace

int run_command_line(int count, const char* const* arguments) {
  survive_size_limits();
  try {
    std::optional<Arguments> given = parse_arguments(count, arguments);
    if (!given) return 0;
    // Another table on standard output takes the place of the main one there.
    if (AnalyzeOptions& tables = given->analysis;
        tables.table == "-" &&
        (tables.per_frame == "-" || tables.per_track == "-" || tables.landmarks == "-"))
      tables.table = "/dev/null";
    check_outputs_differ(*given);
    return given->command.empty() ? open_window(*given) : run_command(*given);
  } catch (const UsageError& error) {
    print_message(Severity::Failure, error.what());
    return 2;
  } catch (const std::exception& error) {
    print_message(Severity::Failure, failure_text(error));
  }
  return 1;
}

}  // namespace voxscope
