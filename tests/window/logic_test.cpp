#include <gmock/gmock.h>

#include "app/window/frame_meter.hpp"
#include "app/window/recent.hpp"
#include "app/window/render_scale.hpp"
#include "gpu/scenes/scenes.hpp"
#include "gpu/segment/modes.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/files.hpp"
#include "ui/logic/column_series.hpp"
#include "ui/logic/control_names.hpp"
#include "ui/logic/empty_view.hpp"
#include "ui/logic/folder_listing.hpp"
#include "ui/logic/place_editing.hpp"
#include "ui/logic/raw_layouts.hpp"
#include "ui/logic/settings_history.hpp"
#include "ui/logic/wording.hpp"

namespace voxscope::ui {
namespace {

using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;

constexpr Size2 kFrame{640, 360}, kView{320, 320};

TEST(PictureFraming, FitsAndCentresTheFrame) {
  const PictureRequest picture = PictureFraming().request(kFrame, kView);
  EXPECT_EQ(to_view(picture, {0, 0}), (Vec2f{0, 70}));
  EXPECT_EQ(to_view(picture, {640, 360}), (Vec2f{320, 250}));
}

TEST(PictureFraming, ZoomsAboutThePointerAndStaysOnTheFrame) {
  PictureFraming framing;
  framing.zoom(8, {100, 150}, kFrame, kView);
  const Vec2f under = to_frame(framing.request(kFrame, kView), {100, 150});
  EXPECT_NEAR(under.x, 200, 0.01);
  EXPECT_NEAR(under.y, 160, 0.01);
  framing.pan({1e6, 1e6}, kFrame, kView);
  EXPECT_EQ(framing.request(kFrame, kView).origin, Vec2f{});
  framing.zoom(1e-3F, {}, kFrame, kView);
  EXPECT_EQ(framing, PictureFraming());
}

TEST(PictureFraming, ADragCoversThePixelsItTouches) {
  EXPECT_EQ(pixels_between({10.9F, 7.1F}, {-5, 3.5F}, kFrame), (Rect{0, 3, 11, 5}));
  EXPECT_TRUE(pixels_between({-0.5F, 1}, {-0.5F, 1}, kFrame).empty());
}

TEST(SettingsHistory, UndoesEditsButNotTheViewpoint) {
  SettingsHistory history;
  Settings settings;
  history.note(settings);
  settings.segments.open = 3;
  history.note(settings);
  settings.orbit.yaw = 20;
  history.undo(settings);
  EXPECT_EQ(settings.segments.open, 0);
  EXPECT_EQ(settings.orbit.yaw, 20);
  EXPECT_FALSE(history.can_undo());
  history.redo(settings);
  EXPECT_EQ(settings.segments.open, 3);
  history.undo(settings);
  settings.segments.close = 1;
  history.note(settings);
  EXPECT_FALSE(history.can_redo());
}

TEST(EmptyView, SaysWhy) {
  Model model;
  Settings settings;
  const auto cause = [&](View view) { return why_empty(model, settings, view).value_or(Emptiness{}).cause; };
  model.capture = {.state = CaptureState::Failed, .message = "the camera is busy"};
  EXPECT_EQ(why_empty(model, settings, View::Relief)->remedy, "the camera is busy");

  const Analysis nothing;
  model = {.has_input = true,
           .scenes = all_scenes(),
           .modes = all_modes(),
           .analysis = &nothing,
           .scene_size = kView};
  settings.segments.mode = SegmentMode::Classes;
  EXPECT_EQ(cause(View::Frame), "");
  EXPECT_THAT(cause(View::Segments), HasSubstr("No colour is selected"));
  EXPECT_THAT(cause(View::Volume), HasSubstr("No voxel"));
  model.scene.leaves = 5;
  EXPECT_EQ(cause(View::Relief), "");
  model.scene.in_sight = false;
  settings.orbit.pan.x = 9;
  EXPECT_THAT(cause(View::Relief), HasSubstr("faces away"));
}

TEST(FolderListing, PutsFoldersFirstAndNumbersInOrder) {
  const test::ScratchFolder folder;
  for (const char* name : {"a10.json", "a2.JSON", ".hidden.json", "b.txt"}) folder.write(name, "");
  std::filesystem::create_directory(folder / "z");
  const auto named = [](const char* name) { return Field(&FolderEntry::name, name); };
  EXPECT_THAT(list_folder(folder.path(), ".json"),
              ElementsAre(named("z"), named("a2.JSON"), named("a10.json")));
  EXPECT_ERROR(list_folder(folder / "gone", ""), "No such file");
}

TEST(FolderListing, ResolvesWhatIsTyped) {
  EXPECT_EQ(resolve_typed("/a/b", "../c.png"), "/a/c.png");
  EXPECT_EQ(resolve_typed("/a/b", "/c.png"), "/c.png");
  EXPECT_EQ(resolve_typed("/a/b", "rtsp://camera.invalid/live").string(), "rtsp://camera.invalid/live");
  EXPECT_EQ(with_extension("run.1", ".vox"), "run.1.vox");
  EXPECT_EQ(with_extension("run.VOX", ".vox"), "run.VOX");
}

TEST(Wording, RoundsIntoTheNextUnit) {
  EXPECT_EQ(duration_text(12.34), "12.3 µs");
  EXPECT_EQ(duration_text(999.7), "1.00 ms");
  EXPECT_EQ(bytes_text(999999), "1.0 MB");
  EXPECT_EQ(clock_text(3725.9), "1:02:05");
}

TEST(RenderScale, SettlesAtTwentyFramesASecondOrMore) {
  for (const double full_seconds : {0.005, 0.05, 0.1, 0.3, 0.5}) {
    RenderScale scale;
    const auto seconds = [&] { return 0.015 + full_seconds * scale.value() * scale.value(); };
    for (int frame = 0; frame < 100; ++frame) scale.note(seconds());
    EXPECT_LT(seconds(), 1.0 / 20);
    EXPECT_TRUE(scale.value() == 1 || seconds() > 1.0 / 30) << "it is no coarser than it must be";
  }
}

TEST(FrameMeter, GivesTheRateAndMedianTimes) {
  using namespace std::chrono_literals;
  FrameMeter meter;
  Clock::time_point now;
  for (int frame = 0; frame < 200; ++frame) {
    now += 20ms;
    meter.add({now - 9ms, now - (frame % 10 == 0 ? 8ms : 5ms), now - 3ms, now});
  }
  const Rates rates = meter.rates(now, 1);
  EXPECT_NEAR(rates.display_fps, 50, 1e-6);
  EXPECT_FLOAT_EQ(rates.latency_ms, 9);
  EXPECT_FLOAT_EQ(rates.work_ms, 2);
  EXPECT_FLOAT_EQ(rates.swap_ms, 3);
  EXPECT_EQ(meter.rates(now + 2s, 1).display_fps, 0);
}

TEST(RecentSources, KeepNoPasswordAndNoRepeat) {
  const test::ScratchFolder folder;
  const std::string clip = folder.write("clip.mp4", "x");
  std::vector<std::string> sources;
  for (const std::string& spec : std::vector<std::string>{clip, "rtsp://camera.invalid/a",
                                                          "rtsp://me:secret@camera.invalid/b", "demo", clip})
    add_recent(sources, spec);
  EXPECT_THAT(sources, ElementsAre(clip, "rtsp://camera.invalid/a"));
  write_recent(folder / "recent.json", "sources", sources);
  write_recent(folder / "recent.json", "presets", {"a.json"});
  EXPECT_EQ(read_recent(folder / "recent.json", "sources"), sources);
  EXPECT_ERROR(read_recent(folder.write("bad.json", R"({"version": 1, "sources": [3]})"), "sources"),
               "bad.json");
}

TEST(PlaceEditing, HandlesReshapeAndMoveAndNeverLeaveNothing) {
  Place box = place_between(Place::Kind::Rectangle, {30.2F, 20}, {10, 39.7F});
  EXPECT_EQ(box.box(), (Rect{10, 20, 21, 21}));
  move_handle(box, 1, {50, 25});
  move_handle(box, 1, {5, 25});
  EXPECT_EQ(box.box(), (Rect{10, 20, 41, 6}));
  move_handle(box, 2, {35, 32.5F});
  EXPECT_EQ(box.box(), (Rect{15, 30, 41, 6}));
  Settings settings;
  for (int zones = 0; zones < 2; ++zones) add_named(settings.measure.zones, "zone", box);
  EXPECT_EQ(settings.measure.zones[1].name, "zone2");
  EXPECT_TRUE(grip_at(settings, {16, 31}, 3));
  EXPECT_FALSE(grip_at(settings, {25, 31}, 3));
}

TEST(ColumnSeries, AStepBackReplacesAndAnotherSubjectStartsAfresh) {
  ColumnSeries series;
  for (const i64 frame : {0, 1, 2, 3, 2})
    series.add({1, frame}, "x", static_cast<float>(series.values().size()));
  EXPECT_TRUE(std::ranges::equal(series.values(), std::array{0.0F, 1.0F, 4.0F}));
  series.add({1, 3}, "y", 7);
  EXPECT_EQ(series.values().size(), 1);
  EXPECT_EQ(binned(std::array{0.0F, 0.1F, 2.5F, 4.0F}), (std::vector<u32>{2, 0, 1, 1}));
}

TEST(Messages, NameTheControlAndNotTheFlag) {
  for (const auto& [written, shown] : std::initializer_list<std::pair<const char*, const char*>>{
           {"give --track-gate auto", "set “Gate” to auto (Segments panel)"},
           {"raise --world-memory or --voxel-size", "raise “Memory (MB)” or “Voxel size” (Scene panel)"},
           {"add --depth SOURCE, or leave out --swap-eyes",
            "set “Depth”, or switch off “Swap eyes” (Source panel)"},
           {"so --dc mean leaves nothing", "so “DC removal” at mean leaves nothing (OCT panel)"},
           {"take--mirror --mirror.png: no such file --", "take--mirror --mirror.png: no such file --"}})
    EXPECT_EQ(naming_controls(written), shown);
}

TEST(RawLayouts, TheNameComesFirstAndOnlyWhatFitsIsOffered) {
  EXPECT_EQ(ui::likely_layout({"scan_1024x100_f32.raw", 2048000}),
            (RawLayout{{1024, 100}, PixelFormat::Float32}));
  EXPECT_EQ(ui::likely_layout({"head_301x324x56_uint8.raw", 5461344}),
            (RawLayout{{301, 324}, PixelFormat::Grey8}));
  const ui::RawFile file{"retina.bin", i64{1664} * 512 * 2 * 3};
  const std::vector<Size2> sizes = ui::fitting_sizes(file, PixelFormat::Grey16);
  EXPECT_THAT(sizes, ::testing::Contains(Size2{1664, 512}));
  for (const Size2 size : sizes) EXPECT_EQ(file.bytes % (2 * size.area()), 0U);
  EXPECT_EQ(ui::frames_in(file, {{1664, 512}, PixelFormat::Grey16}), 3);
  EXPECT_TRUE(ui::likely_layout({"odd.raw", 1009}).size.empty());
}

TEST(Framing, TallPixelsFitAndMapBack) {
  ui::PictureFraming framing;
  framing.set_stretch(4);
  const PictureRequest picture = framing.request({100, 50}, {400, 400});
  EXPECT_EQ(ui::to_view(picture, {0, 0}), (Vec2f{100, 0}));
  EXPECT_EQ(ui::to_frame(picture, {300, 400}), (Vec2f{100, 50}));
}

}  // namespace

}  // namespace voxscope::ui
