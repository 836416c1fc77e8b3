#include "app/commands/arguments.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>

#include "app/commands/brief_help.hpp"
#include "app/commands/command_help.hpp"
#include "app/setup/console.hpp"
#include "app/sources/spec.hpp"
#include "core/base/problem_log.hpp"
#include "core/base/text.hpp"
#include "core/settings/looks.hpp"
#include "core/settings/setting_table.hpp"
#include "gpu/device/device.hpp"

namespace voxscope {
namespace {

constexpr const char* kSourceHelp = "camera:N, a file, a folder, a URL or demo.";
constexpr const char* kFooter = R"(SOURCE is one of:
  camera:N, /dev/videoN          a camera; voxscope sources lists them
  gst:PIPELINE                   a GStreamer pipeline, such as gst:libcamerasrc
  FILE, FOLDER                   a video, an image, a multi-page TIFF or a folder of images
  'left*.png'                    the images that match a pattern
  FOLDER with rgb.txt            colour and depth in TUM's layout
  rtsp://..., http://...         a stream
  FILE.vox, .nrrd, .nhdr         a volume
  FILE.vxworld                   a saved scan
  FILE or - with --raw           headerless frames, from a file or standard input
  demo, demo:WxH, demo:oct       a generated scene
  demo:room, demo:stereo         the same with depth, or as a stereo pair
  demo:dancer                    a generated person

Examples:
  voxscope demo --view trails --segment motion
  voxscope analyze coins.png --range 120:255 --min-area 300
  voxscope analyze camera:0 --class red=hsv:170-10,100-255,50-255 --csv red.csv
  voxscope render clip.mp4 -o relief.mp4 --size 1920x1080
  voxscope export demo:room --view world -o room.ply

Exit status: 0 done, 1 bad input or failure, 2 bad usage.)";

/// CLI11 takes the next word as a flag's value whatever it is, so `--csv --mirror` would name a file.
std::string check_file_name(const std::string& name) {
  return name.starts_with("--") ? "a file's name must follow it, not " + name : "";
}

/// CLI11's help, with the commands before the long list of settings and without its mark on --no- flags.
class HelpFormatter : public CLI::Formatter {
 public:
  std::string make_positionals(const CLI::App* app) const override {
    return Formatter::make_subcommands(app, CLI::AppFormatMode::Normal) + Formatter::make_positionals(app);
  }
  std::string make_subcommands(const CLI::App* /*app*/, CLI::AppFormatMode /*mode*/) const override {
    return {};
  }
  // Later versions of CLI11 would reflow the footer, and with it its columns.
  std::string make_footer(const CLI::App* /*app*/) const override { return {}; }
  std::string make_help(const CLI::App* app, std::string name, CLI::AppFormatMode mode) const override {
    const std::string footer = app->get_footer();
    std::string help(trimmed(Formatter::make_help(app, std::move(name), mode)));
    // Its doubled empty lines would push the help past one screen.
    for (std::size_t at = 0; (at = help.find("\n\n\n", at)) != std::string::npos;) help.erase(at, 1);
    return help + '\n' + (footer.empty() ? "" : '\n' + footer + '\n');
  }
  std::string make_option_name(const CLI::Option* option, bool positional) const override {
    const std::string name = Formatter::make_option_name(option, positional);
    return name.substr(0, name.find('{'));
  }
};

/// Adds a flag whose value has the `form` that the help shows.
template <class T>
CLI::Option* add_value(CLI::App& command, const char* flag, const std::string& form, T& value,
                       const char* help) {
  return command.add_option(flag, value, help)->option_text(form);
}

void add_setting(CLI::App& command, const Setting& setting, GivenSettings& given, const std::string& group) {
  const std::string name(setting.name);
  const std::vector<std::string> defaults = setting.texts({});
  std::string help(setting.help);
  CLI::Option* option = nullptr;
  if (setting.is_switch()) {
    if (defaults[0] == "true") help += " On by default.";
    option = command.add_flag_function(
        fmt::format("--{0},!--no-{0}", name),
        [&given, name](std::int64_t count) { given[name] = {count > 0 ? "true" : "false"}; }, help);
  } else {
    if (setting.repeats()) help += " Repeat the flag for more.";
    if (!defaults.empty() && !defaults[0].empty()) help += fmt::format(" Default: {}.", defaults[0]);
    option = command.add_option_function<std::vector<std::string>>(
        "--" + name, [&given, name](const std::vector<std::string>& texts) { given[name] = texts; }, help);
    option->allow_extra_args(false)->option_text(setting.syntax());
  }
  option->group(group);
}

/// Adds SOURCE and all that goes with it. Settings outside `groups` work too, but --help leaves them out.
void add_source(CLI::App& command, Arguments& arguments, bool required,
                std::initializer_list<std::string_view> groups = {}) {
  command.add_option("SOURCE", arguments.common.source, kSourceHelp)->required(required)->type_name("");
  add_value(command, "--raw", "WxH:u8|u16|f32|bgr8|bgr16", arguments.common.raw,
            "Read SOURCE as headerless little-endian frames.");
  add_value(command, "--depth", "SOURCE", arguments.common.depth,
            "A second source, of distances in 16 bits or floats.");
  add_value(command, "--right", "SOURCE", arguments.common.right, "A second source, for the right eye.");
  add_value(command, "--masks", "SOURCE", arguments.common.masks,
            "A source of label images, in which each value is one segment.");
  const auto set_pairing = [&arguments](const std::string& rule) {
    arguments.common.pair_by =
        static_cast<PairBy>(std::ranges::find(kPairByNames, rule) - kPairByNames.begin());
  };
  command
      .add_option_function<std::string>("--pair-by", set_pairing,
                                        "How the frames of two sources pair, where that is in doubt.")
      ->check(CLI::IsMember(std::vector<std::string>(kPairByNames.begin(), kPairByNames.end())))
      ->option_text("names|start|order");
  add_value(command, "--frames", "N", arguments.frames, "Stop after this many frames.");
  add_value(command, "--preset", "FILE|NAME", arguments.preset,
            "Take settings from a file or a shipped preset. Flags override it.");
  std::vector<std::string> looks(kLooks.size());
  std::ranges::transform(kLooks, looks.begin(), &Look::name);
  add_value(command, "--look", fmt::format("{}", fmt::join(looks, "|")), arguments.look,
            "Set the material, the palette and the cubes. Flags override it.")
      ->check(CLI::IsMember(looks));
  add_value(command, "--save-preset", "FILE", arguments.save_preset, "Save the settings in force.");
  for (const Setting& setting : all_settings()) {
    const bool listed = groups.size() == 0 ? setting.group != "Window" || command.get_parent() == nullptr
                                           : std::ranges::find(groups, setting.group) != groups.end();
    add_setting(command, setting, arguments.settings, listed ? std::string(setting.group) : "");
  }
}

CLI::Option* add_send(CLI::App& command, std::string& address) {
  return add_value(command, "--send", "udp://HOST:PORT|osc://HOST:PORT|serial:DEVICE", address,
                   "Send each frame's targets to another program or a device.");
}

CLI::Option* add_trajectory(CLI::App& command, Arguments& arguments) {
  add_value(command, "--resume", "FILE", arguments.common.resume, "Scan further from a saved .vxworld.");
  return add_value(command, "--trajectory", "FILE", arguments.common.trajectory,
                   "Track the camera, and write its poses in TUM's format.");
}

void add_analysis(CLI::App& analyze, Arguments& arguments) {
  add_value(analyze, "--csv", "FILE", arguments.analysis.table,
            "Write the table here. Default: standard output.");
  add_value(analyze, "--format", "csv|jsonl", arguments.analysis.format,
            "Default: jsonl for a .jsonl file, else csv.")
      ->check(CLI::IsMember({"csv", "jsonl"}));
  add_value(analyze, "--labels", "out/%05d.tif", arguments.analysis.labels,
            "Write each frame's labels as a 32-bit TIFF, or a volume's as .nrrd. %s is its file's name.");
  add_value(analyze, "--per-frame", "FILE", arguments.analysis.per_frame,
            "Write a row for every frame: count, area and coverage.");
  add_value(analyze, "--per-track", "FILE", arguments.analysis.per_track,
            "Write a row for every track: duration, distance, speed, zones and crossings.");
  add_value(analyze, "--landmarks", "FILE", arguments.analysis.landmarks,
            "Find people, and write a row for every point of their poses, faces and hands.");
  add_value(analyze, "--measure-channel", "N", arguments.analysis.channels,
            "Also measure each object in this channel, from 1. Repeat it for more.")
      ->allow_extra_args(false)
      ->check(CLI::Range(1, 65535));
  add_send(analyze, arguments.analysis.send);
  add_trajectory(analyze, arguments);
  add_source(
      analyze, arguments, true,
      {"General", "Camera", "File", "Input", "Depth", "Segments", "Clean-up", "Tracks", "Measure", "OCT"});
  analyze
      .add_option("MORE", arguments.common.more_sources, "Further files. Frames and tracks restart in each.")
      ->type_name("");
  for (const char* flag : {"--view", "--side-view", "--outlines", "--draw-landmarks", "--loop"})
    analyze.get_option(flag)->group("");
  analyze.get_option("--3d")->group("Segments");
}

void add_commands(CLI::App& app, Arguments& arguments) {
  const auto add = [&](const char* name, const char* help) {
    return app.add_subcommand(name, help)->group("Commands");
  };
  const auto add_json = [&](CLI::App* command) {
    command->add_flag("--json", arguments.json, "Print JSON.");
  };
  const auto add_size = [&](CLI::App* command) {
    add_value(*command, "--size", "WxH", arguments.size, "The size of a 3D view. Default: 1280x720.");
  };
  const auto add_output = [&](CLI::App* command, const char* help) {
    return add_value(*command, "-o,--output", "FILE", arguments.output, help)->required();
  };

  add_analysis(*add("analyze", "Measure and track every frame's segments, or a volume's objects, as CSV.")
                    ->alias("analyse"),
               arguments);

  CLI::App* render = add("render", "Write a view as a picture or a video.");
  add_output(render, ".png, .jpg or .tif for the last frame; .mp4, .mkv, .webm or .gif for every frame.");
  add_size(render);
  add_trajectory(*render, arguments);
  add_source(*render, arguments, true);

  CLI::App* exporter = add("export", "Write a view's voxels, mesh or distances.");
  add_output(exporter,
             ".vox for a voxel editor, .nrrd for the values, .glb, .ply or .stl for a mesh, .pfm for "
             "distances, .vxworld for a scan.")
      ->required(false);
  add_trajectory(*exporter, arguments);
  add_source(*exporter, arguments, true);

  CLI::App* calibrate = add("calibrate", "Calibrate a camera or a stereo pair from views of a chessboard.");
  add_value(*calibrate, "--board", "9x6:25mm", arguments.board, "Its inner corners, and a square's side.")
      ->required();
  add_output(calibrate, "A .yml file, for --calibration.");
  add_source(*calibrate, arguments, true, {"Camera", "File"});
  for (const char* flag : {"--stereo", "--swap-eyes"}) calibrate->get_option(flag)->group("File");

  CLI::App* info = add("info", "Describe a source: its kind, size, type and values.");
  add_json(info);
  add_source(*info, arguments, true, {"Camera", "File"});

  add_json(add("sources", "List the cameras and their modes.")->footer(""));

  CLI::App* doctor = add("doctor", "Check this machine and run self-tests.")->footer("");
  add_json(doctor);
  add_setting(*doctor, setting_named("backend"), arguments.settings, "Options");

  CLI::App* tune = add("tune", "Find and save the best launch shapes for this GPU.");
  add_size(tune);
  add_source(*tune, arguments, false);
}

/// Declares the whole command line, and returns the flags that only the window takes.
auto declare(CLI::App& app, Arguments& arguments) {
  app.name("voxscope")
      ->description(
          "A live 3D scope for cameras. Without a command it opens the window, on the first camera or the "
          "demo.");
  app.footer(kFooter)->require_subcommand(0, 1);
  app.formatter(std::make_shared<HelpFormatter>());
  app.get_formatter()->column_width(34);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.set_help_flag("-h,--help", "Print the main flags. Each command has its own help.");
  app.set_version_flag("--version",
                       fmt::format("voxscope {} ({})", version(), kHasCuda ? "CUDA and CPU" : "CPU only"),
                       "Print the version and the backends built in.");
  const std::array window_only{
      add_value(app, "--screenshot", "FILE", arguments.window.screenshot,
                "Save the whole window when it closes."),
      add_value(app, "--size", "WxH", arguments.size, "The window's size in pixels."),
      add_trajectory(app, arguments),
      app.add_flag("--stats", arguments.window.stats,
                   "Print the window's rates and times as JSON when it closes."),
      app.add_flag("--defaults", arguments.defaults,
                   "Start from the defaults, not the window's last settings."),
      app.add_flag("--show", arguments.window.show, "Run a show for a lobby, on the whole screen."),
      add_value(app, "--invitation", "TEXT", arguments.window.invitation,
                "What a show says while nobody is in view."),
      app.add_flag("--lock", arguments.window.lock, "Ignore visitors' keys and clicks, until Ctrl+Shift+K."),
      add_value(app, "--cycle", "SECONDS", arguments.cycle,
                "Step through a camera's looks or a file's scenes, staying this long on each."),
      add_value(app, "--virtual-camera", "/dev/videoN|auto[@WxH]", arguments.window.virtual_camera,
                "Send the view to a v4l2loopback device, for OBS and video calls."),
      add_send(app, arguments.window.send)};
  add_source(app, arguments, false);
  add_commands(app, arguments);
  std::vector<CLI::App*> commands = app.get_subcommands([](CLI::App*) { return true; });
  commands.push_back(&app);
  for (CLI::App* command : commands) {
    command->add_flag("--help-all")->description("Print every flag.");
    for (CLI::Option* option : command->get_options())
      if (option->get_option_text().starts_with("FILE")) option->check(check_file_name);
  }
  return window_only;
}

/// Leaves each command's help with its main flags and its examples.
void abridge(CLI::App& app) {
  for (const auto& [name, flags, examples] : brief_helps()) {
    CLI::App* command = name == app.get_name() ? &app : app.get_subcommand(std::string(name));
    command->footer(std::string(examples));
    const std::string group = command->get_help_ptr()->get_group();
    for (CLI::Option* option : command->get_options()) {
      const std::string flag = option->get_lnames().empty() ? "" : "--" + option->get_lnames().front();
      if (!flag.empty())
        option->group(flag.starts_with("--help") || std::ranges::count(words_of(flags), flag) > 0 ? group
                                                                                                  : "");
    }
  }
}

CommandHelp help_of(const CLI::App& command) {
  CommandHelp help{command.get_name(), command.get_description(), command.get_footer()};
  for (const CLI::Option* option : command.get_options()) {
    if (option->get_group().empty() || option->get_positional()) continue;
    FlagHelp flag{{}, option->get_option_text(), option->get_description(), option->get_group()};
    for (const std::string& name : option->get_snames()) flag.names.push_back("-" + name);
    for (const std::string& name : option->get_lnames()) flag.names.push_back("--" + name);
    help.flags.push_back(std::move(flag));
  }
  help.takes_source = command.get_option_no_throw("SOURCE") != nullptr;
  return help;
}

/// CLI11 blames the second word of `voxscope analize a.png`, having taken the first for a SOURCE.
bool is_mistyped_command(const std::string& word) {
  std::error_code ignored;
  return !word.empty() &&
         std::ranges::all_of(word, [](unsigned char letter) { return std::isalpha(letter) != 0; }) &&
         !is_demo(word) && !std::filesystem::exists(word, ignored);
}

void check_command_is_first(const CLI::App& app) {
  const std::vector<CLI::App*> commands = app.get_subcommands();
  if (!commands.empty() && app.count("SOURCE") > 0)
    throw UsageError(fmt::format("put the command first: voxscope {} SOURCE", commands.front()->get_name()));
}

/// Gives `--orbit` and `--split` their usual values where they stand alone. CLI11 would take the next word
/// for the value, even if that is the SOURCE.
void complete_bare_flags(std::vector<const char*>& words) {
  for (std::size_t index = 1; index < words.size(); ++index) {
    const std::string_view word = words[index];
    const std::string_view next = index + 1 < words.size() ? words[index + 1] : "";
    if (word == "--orbit" && std::ranges::count(setting_named("orbit").choices, next) == 0)
      words[index] = "--orbit=auto";
    if (word == "--split" && next != "auto" && !number_in<double>(next)) words[index] = "--split=50";
  }
}

/// Only a source can be a URL. Any other flag would put its password into messages, presets or a file's name.
void refuse_passwords(const CLI::App& command) {
  for (const CLI::Option* option : command.get_options()) {
    if (option->get_positional() || option->get_option_text() == "SOURCE") continue;
    for (const std::string& value : option->results())
      if (const std::string shown = display_name(value); shown != value)
        throw Error(fmt::format("--{} {}: only a source can be a URL with a password",
                                option->get_single_name(), shown));
  }
  for (const CLI::App* inner : command.get_subcommands()) refuse_passwords(*inner);
}

UsageError explained(const CLI::ParseError& error, const CLI::App& app, const Arguments& arguments) {
  const std::vector<CLI::App*> commands = app.get_subcommands();
  if (commands.empty() && is_mistyped_command(arguments.common.source))
    return UsageError(excerpt(arguments.common.source) +
                      " is no command and no file; voxscope --help lists the commands");
  const std::string command = commands.empty() ? "" : commands.front()->get_name() + ' ';
  return UsageError(fmt::format("{}; see voxscope {}--help", error.what(), command));
}

}  // namespace

std::optional<Arguments> parse_arguments(int count, const char* const* words) {
  Arguments arguments;
  CLI::App app;
  const std::array window_only = declare(app, arguments);
  std::vector<const char*> typed(words, words + count);
  if (count > 1 && std::string_view(typed[1]) == "help" && is_mistyped_command("help")) {
    typed.erase(typed.begin() + 1);
    typed.push_back("--help");
  }
  if (const auto all = std::ranges::find(typed, std::string_view("--help-all")); all != typed.end()) {
    *all = "--help";
  } else {
    abridge(app);
  }
  complete_bare_flags(typed);
  try {
    app.parse(count, typed.data());
  } catch (const CLI::Success& done) {
    std::ostringstream text;
    app.exit(done, text);
    print_result(text.str());
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    check_command_is_first(app);
    throw explained(error, app, arguments);
  }
  refuse_passwords(app);
  if (app.get_subcommands().empty()) return arguments;
  arguments.command = app.get_subcommands().front()->get_name();
  for (const CLI::Option* option : window_only) {
    if (*option)
      throw UsageError(fmt::format("--{} before the command is for the window, not for {}",
                                   option->get_single_name(), arguments.command));
  }
  check_command_is_first(app);
  return arguments;
}

std::vector<CommandHelp> describe_commands() {
  Arguments arguments;
  CLI::App app;
  declare(app, arguments);
  std::vector<CommandHelp> commands{help_of(app)};
  for (const CLI::App* command : app.get_subcommands({})) commands.push_back(help_of(*command));
  return commands;
}

}  // namespace voxscope
