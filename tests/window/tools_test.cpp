#include <gmock/gmock.h>

#include <algorithm>
#include <set>

#include "app/engine/preset.hpp"
#include "app/formats/nrrd.hpp"
#include "app/formats/volume_file.hpp"
#include "app/sources/source.hpp"
#include "tests/window/desktop.hpp"

// Picking, measuring and getting results out, by mouse and keys.

namespace voxscope::test {
namespace {

using ::testing::HasSubstr;

/// With the panels hidden, the picture of the discs fills the window at twice its size.
class Tools : public DesktopTest {
 protected:
  static Vec2i in_window(Vec2i pixel) { return {2 * pixel.x, 2 * pixel.y}; }

  void open_discs(Words arguments = {}) {
    arguments.insert(arguments.end(), {write_discs(folder_), "--view", "frame"});
    open(arguments);
    press({"h"});
    ASSERT_TRUE(comes_to_show(in_window(kRedDiscs[2]), kRed));
  }
};

TEST_F(Tools, AClickOnAColourCountsItsObjects) {
  open_discs();
  press({"c"});
  click(in_window(kRedDiscs[0]));
  EXPECT_EQ(quit()["segments"], kRedDiscs.size());
  const SegmentSettings segments = last_settings().segments;
  ASSERT_EQ(segments.classes.size(), 1);
  EXPECT_EQ(segments.classes[0].name, "red");
  EXPECT_GT(segments.classes[0].box.low.x, segments.classes[0].box.high.x) << "red wraps";
}

TEST_F(Tools, ADragMakesASecondClass) {
  open_discs();
  press({"c"});
  click(in_window(kRedDiscs[0]));
  const Vec2i blue = in_window(kBlueDiscs[0]);
  drag({blue.x - 20, blue.y - 20}, {blue.x + 20, blue.y + 20});
  EXPECT_EQ(quit()["segments"], kRedDiscs.size() + kBlueDiscs.size());
  EXPECT_EQ(last_settings().segments.classes.at(1).name, "blue");
}

TEST_F(Tools, ShiftAddsControlSubtractsAndUndoGoesBack) {
  const auto count_after = [&](const std::function<void()>& edits) {
    open_discs({"--defaults"});
    press({"c"});
    click(in_window(kRedDiscs[0]));
    click(in_window(kOrangeDisc), "shift");
    edits();
    return quit()["segments"];
  };
  EXPECT_EQ(count_after([] {}), 4);
  EXPECT_EQ(count_after([&] { press({"ctrl+z"}); }), 3);
  const Vec2i orange = in_window(kOrangeDisc);
  EXPECT_EQ(
      count_after([&] { drag({orange.x - 26, orange.y - 26}, {orange.x + 26, orange.y + 26}, 1, "ctrl"); }),
      3);
}

TEST_F(Tools, ARegionIsDrawnWithTheMouse) {
  open_discs({"--segment", "classes", "--class", "red=hsv:170-6,120-255,40-255"});
  press({"a"});
  drag(in_window({249, 239}), in_window({20, 30}));
  EXPECT_EQ(quit()["segments"], 2);
  EXPECT_EQ(last_settings().segments.roi, (Rect{20, 30, 230, 210}));
}

TEST_F(Tools, TheWheelZoomsThePictureAboutThePointer) {
  open_discs();
  const Vec2i centre = in_window(kBlueDiscs[1]);
  xdotool({"mousemove", "--window", window_, std::to_string(centre.x), std::to_string(centre.y), "click",
           "--repeat", "12", "--delay", "50", "4"});
  EXPECT_TRUE(comes_to_show({centre.x - 100, centre.y}, kBlue));
  press({"r"});
  EXPECT_TRUE(comes_to_show({centre.x - 100, centre.y}, kTable));
  quit();
}

TEST_F(Tools, AVolumesObjectsAreCountedAndCanBeExported) {
  Volume volume{.size = {9, 4, 4}, .data = std::vector<std::byte>(144)};
  for (const int voxel : {0, 1, 4, 143}) volume.data[voxel] = std::byte{200};
  write_nrrd(folder_ / "three.nrrd", volume);
  open({"three.nrrd", "--range", "100:255"});
  press({"Up", "shift+Down", "t"});
  choose_file("ctrl+e", "objects");
  ASSERT_TRUE(eventually([&] { return std::filesystem::exists(folder_ / "objects.vox"); }));
  EXPECT_EQ(quit()["segments"], 3);
  const Volume model = read_volume(folder_ / "objects.vox");
  EXPECT_EQ(std::set(model.data.begin(), model.data.end()).size(), 4U)
      << "empty, and a colour for each object";
}

TEST_F(Tools, ASnapshotOfA2dViewIsTheFrameItself) {
  open_discs();
  press({"p", "p", "x"});
  quit();
  const auto files = outputs(".png");
  ASSERT_EQ(files.size(), 2);
  EXPECT_EQ(read_picture(files[0]), read_picture(folder_ / "discs.png"));
}

TEST_F(Tools, RecordingAndLoggingLeaveWholeFilesOnQuitting) {
  open({"demo:160x90", "--segment", "classes", "--class", "red=hsv:170-8,120-255,40-255"});
  press({"ctrl+shift+r", "ctrl+l"});
  ASSERT_TRUE(eventually([&] {
    return !outputs(".csv").empty() && std::ranges::count(contents_of(outputs(".csv")[0]), '\n') > 12;
  }));
  quit();
  const std::string table = contents_of(outputs(".csv")[0]);
  EXPECT_THAT(table, ::testing::StartsWith("frame,"));
  EXPECT_THAT(table, HasSubstr(",red,"));
  EXPECT_TRUE(table.ends_with('\n'));
  const std::unique_ptr<Source> video = open_source(outputs(".mp4").at(0));
  EXPECT_EQ(video->info().size, (Size2{160, 90}));
  EXPECT_GE(video->count_frames(), 3);
}

TEST_F(Tools, TheDialogSavesExportsAndOpens) {
  open({write_discs(folder_), "--tolerance", "7", "--view", "colours", "--bins", "16"});
  choose_file("ctrl+s", "my 100%");
  choose_file("ctrl+e", "cloud");
  ASSERT_TRUE(eventually([&] { return std::filesystem::exists(folder_ / "cloud.vox"); }));
  choose_file("ctrl+o", "cloud.vox");
  EXPECT_TRUE(title_comes_to_have("cloud.vox - voxscope"));
  quit();
  EXPECT_EQ(load_preset(folder_ / "my 100%.json").segments.tolerance, 7);
  EXPECT_FALSE(read_volume(folder_ / "cloud.vox").palette.empty());
  const auto recent = nlohmann::json::parse(contents_of(folder_ / "state/voxscope/recent.json"))["sources"];
  EXPECT_EQ(recent, nlohmann::json({folder_ / "cloud.vox", folder_ / "discs.png"}));
  EXPECT_FALSE(last_settings().outlines) << "the letters typed were no shortcuts";
}

TEST_F(Tools, DroppedFilesOpenAsTheSourceAndAsAPreset) {
  std::filesystem::rename(folder_ / write_discs(folder_), folder_ / "é 100%.PNG");
  folder_.write("RED.JSON",
                R"({"version": 1, "segment": "classes", "class": ["red=hsv:170-6,120-255,40-255"]})");
  open({"demo:96x54", "--view", "frame"});
  drop({"%C3%A9%20100%25.PNG", "RED.JSON", "second.png"});
  EXPECT_TRUE(title_comes_to_have("100%.PNG - voxscope"));
  EXPECT_EQ(quit()["segments"], kRedDiscs.size());
}

TEST_F(Tools, AnArenaIsDraggedByItsCentreAndResizedByItsRim) {
  open_discs({"--class", "red=hsv:170-6,120-255,40-255", "--arena", "circle:140,160,20"});
  drag(in_window({140, 160}), in_window({130, 145}));
  drag(in_window({150, 145}), in_window({250, 145}));
  EXPECT_EQ(quit()["segments"], 2);
  const Place arena = last_settings().segments.arena;
  EXPECT_NEAR(arena.points[0].x, 130, 1);
  EXPECT_NEAR(arena.points[1].x, 120, 1);
}

TEST_F(Tools, TheBKeyMakesTheFrameTheReference) {
  open_discs({"--range", "20:255"});
  press({"b"});
  EXPECT_EQ(quit()["segments"], 0);
  EXPECT_EQ(last_settings().segments.reference, "first");
}

}  // namespace
}  // namespace voxscope::test
