#include "app/engine/preset.hpp"
#include "core/base/problem_log.hpp"
#include "core/settings/setting_table.hpp"
#include "tests/commands/command_fixture.hpp"

namespace voxscope::test {
namespace {

constexpr const char* kDemo = "demo:64x48";

/// The settings that a command line gives.
Settings settings_of(Words flags) {
  const ScratchFolder folder;
  flags.insert(flags.begin(), {"info", kDemo, "--save-preset", folder / "p.json"});
  output_of(flags);
  return load_preset(folder / "p.json");
}

TEST(Usage, HelpNamesEveryCommandAndSetting) {
  const std::string help = output_of({"--help-all"});
  for (const std::string command : {"analyze", "render", "export", "info", "sources", "doctor", "tune"}) {
    EXPECT_THAT(help, ::testing::ContainsRegex("\n  " + command + "[, ]"));
    const std::string brief = output_of({command, "--help"});
    EXPECT_THAT(brief, ::testing::AllOf(HasSubstr("voxscope " + command + " [OPTIONS]"), HasSubstr("Example"),
                                        HasSubstr("--help-all")));
    EXPECT_LE(std::ranges::count(brief, '\n'), 36) << command;
    EXPECT_THAT(output_of({command, "--help-all"}), HasSubstr("voxscope " + command + " [OPTIONS]"));
  }
  for (const Setting& setting : all_settings())
    EXPECT_THAT(help, HasSubstr("--" + std::string(setting.name)));
  EXPECT_THAT(help, ::testing::ContainsRegex("\n  FILE, FOLDER  +a video"));
  EXPECT_EQ(output_of({"help", "render"}), output_of({"render", "--help"}));
  EXPECT_THAT(output_of({"--version"}), ::testing::StartsWith("voxscope " + std::string(version())));
}

TEST(Usage, MistakesExitWithTwoAndSayWhatToDo) {
  expect_failure({"analyze"}, 2, "SOURCE is required");
  expect_failure({"render", kDemo}, 2, "--output is required");
  expect_failure({"analyze", kDemo, "--no-such-flag"}, 2, "--no-such-flag");
  expect_failure({kDemo, "sources"}, 2, "put the command first");
  expect_failure({kDemo, "analyze"}, 2, "put the command first");
  expect_failure({"analize", kDemo}, 2, "\"analize\" is no command");
  expect_failure({"analyze", kDemo, "--csv", ""}, 2, "--csv needs");
  expect_failure({"analyze", kDemo, "--cvs"}, 2, "see voxscope analyze --help");
  expect_failure({"analyze", kDemo, "--csv", "--mirror"}, 2, "a file's name must follow");
  expect_failure({"--screenshot", "a.png", "info", kDemo}, 2, "is for the window");
  expect_failure({"analyze", kDemo, "--frames", "0"}, 2, "--frames");
  expect_failure({"analyze", kDemo, "--tolerance", "300"}, 2, "--tolerance \"300\": 300 is outside 0 to 255");
  expect_failure({"analyze", kDemo, "--raw", "8x8"}, 2, "--raw");
  expect_failure({"analyze", kDemo, "--segment", "classes"}, 2, "needs a class");
  expect_failure({"analyze", kDemo, "--range", "1:2", "--class", "a=rgb:0-1,0-1,0-1"}, 2, "add --segment");
  expect_failure({"analyze", kDemo, "--min-area", "9", "--max-area", "5"}, 2, "is above --max-area");
  expect_failure({"analyze", kDemo, "--labels", "%s.tif"}, 2, "%05d");
  expect_failure({"analyze", kDemo, "--labels", "%d%d.tif"}, 2, "once");
  expect_failure({"analyze", kDemo, "--labels", "%d.png"}, 2, ".tif");
  expect_failure({"analyze", kDemo, "--labels", "all.tif"}, 2, "a file of its own");
  expect_failure({"render", kDemo, "-o", "a.txt"}, 2, ".png");
  expect_failure({"render", kDemo, "-o", "a.png", "--size", "0x9"}, 2, "--size");
  expect_failure({"render", kDemo, "-o", "a.png", "--block", "raycast=16x16x16"}, 2, "4096 threads");
  expect_failure({"tune", "--backend", "cpu"}, 2, "only a GPU");
}

TEST(Usage, AFlagWithoutEffectIsPointedOut) {
  const ScratchFolder folder;
  const auto messages = [&](Words arguments) {
    arguments.insert(arguments.end(), {kDemo, "--frames", "1", "--backend", "cpu"});
    if (arguments[0] == "render")
      arguments.insert(arguments.end(), {"-o", folder / "a.png", "--size", "8X8"});
    return run_voxscope(arguments).err;
  };
  EXPECT_THAT(messages({"analyze", "--resample", "k.csv"}),
              HasSubstr("--resample has no effect without --oct"));
  EXPECT_THAT(messages({"analyze", "--open", "2"}), HasSubstr("--open has no effect with --segment regions"));
  EXPECT_THAT(messages({"analyze", "--range", "1:9", "--merge", "3"}), HasSubstr("--merge has no effect"));
  EXPECT_THAT(messages({"render", "--volume-mode", "mip"}), HasSubstr("no effect without --view volume"));
  EXPECT_EQ(messages({"analyze", "--range", "1:9", "--open", "+2", "--mirror"}), "");
  EXPECT_EQ(messages({"render", "--view", "colours", "--bins", "16", "--yaw", "9"}), "");
  EXPECT_EQ(messages({"analyze", "--yaw", "9", "--save-preset", folder / "p.json"}), "");
}

TEST(Usage, AMistakeNeverEchoesAPassword) {
  const Outcome outcome = run_voxscope({"info", kDemo, "rtsp://me:secret@camera.invalid/live"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, ::testing::Not(HasSubstr("secret")));
}

TEST(Usage, AClassOrARangeChoosesItsModeUnlessOneIsGiven) {
  EXPECT_EQ(settings_of({"--range", "auto"}).segments.mode, SegmentMode::Threshold);
  EXPECT_EQ(settings_of({"--class", "a=rgb:0-1,0-1,0-1"}).segments.mode, SegmentMode::Classes);
  EXPECT_EQ(settings_of({"--segment", "motion", "--range", "1:2"}).segments.mode, SegmentMode::Motion);
}

TEST(Usage, FlagsOverrideAPresetWhereverTheyStand) {
  const ScratchFolder folder;
  const std::string preset = folder.write("p.json", R"({"version": 1, "open": 2, "close": 3, "mirror": true,
      "class": ["a=rgb:0-1,0-1,0-1", "b=rgb:0-1,0-1,0-1"]})");
  const Settings settings = settings_of({"--open", "1", "--no-mirror", "--preset", preset, "--class",
                                         "c=lab:0-1,0-1,0-1", "--levels", "-9:-1"});
  EXPECT_EQ(settings.segments.open, 1);
  EXPECT_EQ(settings.segments.close, 3);
  EXPECT_FALSE(settings.input.mirror);
  EXPECT_EQ(settings.segments.classes.size(), 1);
  EXPECT_EQ(settings.volume.levels, (Range<float>{-9, -1}));
  expect_failure({"info", kDemo, "--preset", folder.write("bad.json", R"({"version": 1, "track-gap": "2"})")},
                 1, "key \"track-gap\"");
  expect_failure({"info", kDemo, "--preset", "absent"}, 1, "absent");
}

TEST(Usage, APresetIsFoundByNameAmongTheUsersOwn) {
  const ScratchFolder folder;
  const Words home{"XDG_CONFIG_HOME=" + folder.path().string()};
  run_voxscope({"info", kDemo, "--open", "5", "--save-preset", folder / "voxscope/mine.json"}, home);
  run_voxscope({"info", kDemo, "--preset", "mine", "--save-preset", folder / "p.json"}, home);
  EXPECT_EQ(load_preset(folder / "p.json").segments.open, 5);
}

TEST(Usage, TheCopiedCommandLineGivesTheSameSettingsThroughAShell) {
  const ScratchFolder folder;
  Settings settings = load_preset(std::filesystem::absolute("tests/engine/fixtures/preset-v1.json"));
  for (const char* name : {"it's \"$HOME\" `id` \\", "-1", "[a,b]"})
    settings.segments.classes.push_back({name, {}});
  settings.segments.mode = SegmentMode::Regions;
  settings.light = {Material::Clay, ColourScheme::Toy, false, false, -12.5F, 0};
  const std::string line = command_line({"info", kDemo, "--save-preset", folder / "p.json"}, settings);
  const Outcome outcome = run_script("PATH=$1:$PATH; " + line, {built_file("")});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(preset_text(load_preset(folder / "p.json")), preset_text(settings));
}

}  // namespace
}  // namespace voxscope::test
