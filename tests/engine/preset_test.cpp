#include "app/engine/preset.hpp"

#include "app/engine/setting_layers.hpp"
#include "tests/engine/random_settings.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/files.hpp"

namespace voxscope::test {
namespace {

using ::testing::HasSubstr;

Settings over(Settings settings, const Preset& preset) {
  SettingLayers().take_preset(settings, preset);
  return settings;
}

TEST(Preset, EverySettingSurvivesTheRoundTrip) {
  Random random(2);
  for (int trial = 0; trial < 50; ++trial) {
    Settings settings;
    for (const Setting& setting : all_settings()) randomise(setting, settings, random);
    EXPECT_EQ(parse_preset(preset_text(settings), "text"), settings) << preset_text(settings);
  }
}

// This file is what the first release wrote. It must never be edited.
TEST(Preset, VersionOneStillOpens) {
  const Settings settings = load_preset("tests/engine/fixtures/preset-v1.json");
  EXPECT_EQ(settings.view, View::Trails);
  EXPECT_EQ(settings.segments.mode, SegmentMode::Classes);
  EXPECT_EQ(settings.segments.classes.at(1),
            (ColourClass{"grün", {ColourSpace::Lab, {0, 0, 130}, {255, 110, 255}}}));
  EXPECT_EQ(settings.segments.range, (Range<double>{10, 200}));
  EXPECT_EQ(settings.segments.roi, (Rect{1, 2, 300, 200}));
  EXPECT_EQ(settings.camera.controls.at("exposure_time_absolute"), 156);
  EXPECT_EQ(settings.blocks.at("raycast"), (Size3{16, 8}));
  EXPECT_EQ(settings.volume.threshold, 12.5F);
  EXPECT_EQ(settings.oct.dispersion_cubic, (Cubic{0, 1, -2.5F, 3}));
  EXPECT_EQ(settings.oct.resample_file, "tests/engine/fixtures/k.csv");
}

TEST(Preset, ListsOnlyWhatItChangesAndMayComeFromWindows) {
  Settings base;
  base.segments.min_area = 5;
  Settings expected = base;
  expected.segments.connectivity = 4;
  EXPECT_EQ(over(base, parse_preset("\xEF\xBB\xBF{\r\n\"version\": 1.0,\r\n\"connectivity\": 4.0\r\n}\r\n",
                                    "text")),
            expected);
}

TEST(Preset, AWrongKeyTypeOrRangeNamesTheKey) {
  const std::vector<std::array<std::string, 2>> cases{
      {R"("min_area": 3)", R"(key "min_area": there is no setting)"},
      {R"("tolerance": "3")", R"(key "tolerance": it must be a number)"},
      {R"("min-area": 3.5)", R"(key "min-area": "3.5" is not valid)"},
      {R"("min-area": -1)", R"(key "min-area": "-1": -1 is outside)"},
      {R"("mirror": 1)", R"(key "mirror": it must be a boolean)"},
      {R"("range": [1, 2])", R"(key "range": it must be a string (LO:HI|auto))"},
      {R"("class": "a=rgb:0-1,0-1,0-1")", R"(key "class": it must be a list)"},
      {R"("view": null)", R"(key "view")"},
      {R"("open": 1, "open": 2)", R"("open" is given twice)"},
      {R"("open": 1,)", "line 1"},
      {R"("zoom": 1e999)", "1e999"},
      {R"("class": )" + std::string(100000, '['), "nested too deeply"}};
  for (const auto& wrong : cases)
    EXPECT_ERROR(parse_preset(R"({"version": 1, )" + wrong[0] + "}", "p.json"), wrong[1]);
}

TEST(Preset, NeedsAVersionThatItKnows) {
  EXPECT_ERROR(parse_preset("{}", "p.json"), R"(p.json: the key "version" is missing)");
  EXPECT_ERROR(parse_preset("[1]", "p.json"), "missing");
  EXPECT_ERROR(parse_preset(R"({"version": "1"})", "p.json"), "whole number");
  EXPECT_ERROR(parse_preset(R"({"version": 2})", "p.json"), "install a newer one");
}

TEST(Preset, CurveFilesAreFoundFromAnyFolder) {
  const ScratchFolder folder;
  Settings settings;
  settings.oct.background_file = "dark.csv";
  save_preset(folder / "p.json", settings);
  EXPECT_EQ(load_preset(folder / "p.json").oct.background_file, std::filesystem::absolute("dark.csv"));
  EXPECT_ERROR(save_preset(folder / "absent/p.json", settings), "create its folder");
}

TEST(Preset, WhatSuitedOneInputIsRestoredForThatInputAlone) {
  const ScratchFolder folder;
  std::vector<Problem> problems;
  const Settings last{.oct = {.window = OctWindow::Gauss},
                      .segments = {.roi = {1, 2, 3, 4}, .open = 2},
                      .volume = {.threshold = 7.0F}};
  save_preset(folder / "last.json", last, "a.tif");
  EXPECT_EQ(restore_settings(folder / "last.json", "a.tif", problems), last);
  EXPECT_EQ(restore_settings(folder / "last.json", "b.tif", problems), (Settings{.segments = {.open = 2}}));
  EXPECT_EQ(load_preset(folder / "last.json"), last);
  // Earlier releases named no source.
  save_preset(folder / "last.json", last);
  EXPECT_EQ(restore_settings(folder / "last.json", "b.tif", problems), last);
  EXPECT_TRUE(problems.empty());
}

TEST(Preset, RestoringKeepsWhatIsSoundAndNeverFails) {
  const ScratchFolder folder;
  std::vector<Problem> problems;
  EXPECT_EQ(restore_settings(folder / "absent.json", "demo", problems), Settings{});
  EXPECT_TRUE(problems.empty());

  Settings expected;
  expected.segments.close = 2;
  const auto file =
      folder.write("last.json", R"({"version": 1, "open": -1, "close": 2, "backend": "cuda", "oct": true})");
  EXPECT_EQ(restore_settings(file, "demo", problems), expected);
  EXPECT_EQ(restore_settings(folder.write("torn.json", "{\"vers"), "demo", problems), Settings{});
  ASSERT_EQ(problems.size(), 2);
  EXPECT_THAT(problems[0].explanation, HasSubstr("\"open\""));
}

TEST(Preset, TheShippedOnesOpenAndGiveTheSameSegmentsOverAnySettings) {
  Random random(3);
  Settings earlier;
  for (const Setting& setting : all_settings()) randomise(setting, earlier, random);
  int count = 0;
  for (const auto& file : std::filesystem::directory_iterator("assets/presets")) {
    EXPECT_EQ(over(earlier, load_preset(file)).segments, load_preset(file).segments) << file;
    EXPECT_EQ(over(earlier, load_preset(file)).tracks, load_preset(file).tracks) << file;
    ++count;
  }
  EXPECT_GE(count, 3);
}

TEST(Preset, ItsCurveReplacesOneOfTheSameNameAndLeavesTheOthers) {
  const ScratchFolder folder;
  const Settings settings =
      over({.oct = {.background_file = "b.csv", .resample_file = "k.csv"}},
           load_preset(folder.write("p.json", R"({"version": 1, "resample": "k.csv"})")));
  EXPECT_EQ(settings.oct.resample_file, folder / "k.csv");
  EXPECT_EQ(settings.oct.background_file, "b.csv");
}

TEST(Preset, TheShapeOfAnUnknownKernelIsPassedOver) {
  EXPECT_EQ(parse_preset(R"({"version": 1, "block": ["merge.choose=32x8", "raycast=8x8"]})", "p").blocks,
            (BlockShapes{{"raycast", {8, 8}}}));
}

TEST(Preset, NoSettingTakesAUrlSoNoneStoresOrQuotesItsPassword) {
  const std::string url = "http://user:hunter2@camera.invalid/empty.png?token=hunter2";
  for (const Setting& setting : all_settings()) {
    Settings settings;
    try {
      setting.assign(settings, {&url, 1});
      ADD_FAILURE() << setting.name << " took it";
    } catch (const Error& error) {
      EXPECT_THAT(error.what(), Not(HasSubstr("hunter2")));
    }
  }
}

}  // namespace
}  // namespace voxscope::test
