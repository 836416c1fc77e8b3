#include "core/settings/setting_table.hpp"

#include <set>

#include "tests/engine/random_settings.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/files.hpp"

namespace voxscope::test {
namespace {

using ::testing::ElementsAre;

Settings with(std::string_view name, const std::vector<std::string>& texts) {
  Settings settings;
  setting_named(name).assign(settings, texts);
  return settings;
}

TEST(SettingTable, NamesAreUniqueAndDefaultsAreValid) {
  std::set<std::string_view> names;
  for (const Setting& setting : all_settings()) {
    EXPECT_TRUE(names.insert(setting.name).second) << setting.name;
    EXPECT_EQ(with(setting.name, setting.texts({})), Settings{}) << setting.name;
  }
}

TEST(SettingTable, EachSettingHasAFieldOfItsOwnAndReadsBackWhatItWrites) {
  Random random(1);
  for (const Setting& setting : all_settings()) {
    for (int trial = 0; trial < 10; ++trial) {
      Settings settings;
      randomise(setting, settings, random);
      EXPECT_EQ(with(setting.name, setting.texts(settings)), settings) << setting.name;
      for (const Setting& other : all_settings())
        EXPECT_TRUE(&other == &setting || other.is_default(settings)) << other.name;
      setting.reset(settings);
      EXPECT_EQ(settings, Settings{}) << setting.name;
    }
  }
}

TEST(SettingTable, ReadsTheDocumentedForms) {
  EXPECT_EQ(with("range", {"120:255"}).segments.range, (Range<double>{120, 255}));
  EXPECT_EQ(with("roi", {"1, 2, 30, 40"}).segments.roi, (Rect{1, 2, 30, 40}));
  EXPECT_EQ(with("connectivity", {"4"}).segments.connectivity, 4);
  EXPECT_EQ(with("side-view", {"green"}).side_view, View::Green);
  EXPECT_EQ(with("window", {"tukey"}).oct.window, OctWindow::Tukey);
  EXPECT_EQ(with("levels", {"-1e3:-2.5"}).volume.levels, (Range<float>{-1000, -2.5F}));
  EXPECT_EQ(with("min-area", {"1", "7"}).segments.min_area, 7);
  EXPECT_EQ(with("block", {"raycast=8x4x2"}).blocks.at("raycast"), (Size3{8, 4, 2}));
  EXPECT_THAT(with("class", {"a=b=hsv:170-10,1-2,3-4"}).segments.classes,
              ElementsAre(ColourClass{"a=b", {ColourSpace::Hsv, {170, 1, 3}, {10, 2, 4}}}));
}

TEST(SettingTable, SaysWhatIsWrongWithAValue) {
  const std::vector<std::array<std::string, 3>> cases{
      {"tolerance", "256", "256 is outside 0 to 255"},
      {"tolerance", "1.5", "a whole number"},
      {"tolerance", "", "is not valid"},
      {"min-area", "99999999999999999999", "is outside"},
      {"learning-rate", "nan", "is outside"},
      {"learning-rate", "0,5", "is not valid"},
      {"yaw", "1e99", "is outside"},
      {"segment", "Regions", "regions|threshold|classes|motion"},
      {"connectivity", "5", "4|8"},
      {"range", "200:100", "low end is above"},
      {"range", "100-200", "LO:HI|auto"},
      {"float-range", "1:1", "must differ"},
      {"roi", "0,0,0,5", "no pixels"},
      {"roi", "1,2,3", "X,Y,W,H"},
      {"class", "hsv:0-1,0-1,0-1", "NAME="},
      {"class", "a=hsv:200-240,0-255,0-255", "halve a hue"},
      {"class", "a=rgb:9-1,0-255,0-255", "only hue wraps"},
      {"class", "a\nb=rgb:0-1,0-1,0-1", "control character"},
      {"block", "raycast=16x16x16", "16x16x16 is 4096 threads; this GPU allows 1024 a block; try 16x16x4"},
      {"block", "raycaster=8x8", "there is no kernel"}};
  for (const auto& wrong : cases) EXPECT_ERROR(with(wrong[0], {wrong[1]}), wrong[2]) << wrong[1];
  EXPECT_ERROR(with("class", std::vector<std::string>(9, "a=rgb:0-1,0-1,0-1")), "at most 8");
}

TEST(SettingTable, ARefusedValueChangesNothing) {
  Settings settings = with("class", {"a=rgb:0-1,0-1,0-1"});
  const Settings before = settings;
  EXPECT_THROW(setting_named("class").assign(settings, std::vector<std::string>{"b=lab:0-1,0-1,0-1", "c"}),
               Error);
  EXPECT_EQ(settings, before);
}

TEST(SettingTable, TheCommandLineHoldsOnlyChangesAndQuotesThem) {
  Settings settings = with("class", {"it's $x=rgb:0-1,0-1,0-1"});
  settings.light.shadows = false;
  settings.orbit.yaw = -30;
  EXPECT_EQ(
      command_line({"analyze", "my clip.mp4"}, settings),
      R"(voxscope analyze 'my clip.mp4' --segment regions --class 'it'\''s $x=rgb:0-1,0-1,0-1' --no-shadows --yaw=-30)");
  EXPECT_EQ(command_line({}, {}), "voxscope");
}

TEST(SettingTable, TheReferenceListsEverySettingWithItsValuesAndDefault) {
  std::string reference = contents_of("docs/reference.md");
  std::erase(reference, '\\');
  for (const Setting& setting : all_settings()) {
    const std::vector<std::string> defaults = setting.texts({});
    const std::string shown = defaults.empty() || defaults[0].empty() ? "none" : defaults[0];
    EXPECT_NE(reference.find("| `--" + std::string(setting.name) + "` | `" + setting.syntax() + "` | " +
                             shown + " |"),
              std::string::npos)
        << setting.name << " takes " << setting.syntax() << " and is " << shown << " by default";
  }
}

}  // namespace
}  // namespace voxscope::test
