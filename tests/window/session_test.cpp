#include "app/window/session.hpp"

#include <GLFW/glfw3.h>
#include <gmock/gmock.h>

#include <cstdlib>
#include <opencv2/imgcodecs.hpp>

#include "app/formats/curve.hpp"
#include "tests/support/faults.hpp"
#include "tests/support/python.hpp"
#include "tests/window/desktop.hpp"
#include "ui/logic/health.hpp"

// The window inside the test's own process, where its model can be seen and a fault injected.

namespace voxscope::test {
namespace {

using ::testing::HasSubstr;
namespace action = ui::action;

class OpenSession : public DesktopTest {
 protected:
  /// Every setting is the user's, unless the window `suits` those that are at their defaults.
  void start(const std::string& source, const Settings& settings = {}, bool suits = false) {
    setenv("DISPLAY", display_.c_str(), 1);
    setenv("XDG_STATE_HOME", folder_.path().c_str(), 1);
    options_ = {{.source = source, .settings = settings}, {}, kWindow};
    setenv("XDG_CONFIG_HOME", folder_.path().c_str(), 1);
    if (!suits) {
      GivenSettings all;
      for (const Setting& setting : all_settings()) all[std::string(setting.name)] = setting.texts(settings);
      options_.layers.take_flags(options_.settings, all);
    }
    options_.layers.suit(options_.settings, situation_of(source, true));
    engine_.emplace(options_.settings, EngineOptions{.timing_interval = std::chrono::milliseconds(0),
                                                     .tuning_file = folder_ / "voxscope/tuning.json",
                                                     .open_gpu = open_gpu_});
    feed_ = std::make_unique<Feed>(options_, *engine_, ui::Window::wake);
    session_.emplace(options_, *engine_, feed_);
    first_offer_ = model().notice.value_or(ui::Notice{}).offer;
    session_->act(action::SetOutputFolder{folder_.path()});
    ASSERT_TRUE(turn_until([&] { return !model().scene_size.empty(); }));
  }
  void TearDown() override {
    session_.reset();
    DesktopTest::TearDown();
  }

  bool turn_until(const std::function<bool()>& condition) {
    return eventually([&] {
      session_->turn(0);
      return condition();
    });
  }
  void play(i64 frames) {
    const i64 goal = model().capture.position + frames;
    ASSERT_TRUE(turn_until([&] { return model().capture.position >= goal; }));
  }
  const ui::Model& model() const { return session_->model(); }
  std::string log() const { return model().problems->report(model().device); }
  static std::string clipboard() { return glfwGetClipboardString(nullptr); }

  Backends::OpenGpu open_gpu_ = make_cuda_device;
  WindowOptions options_;
  std::optional<Engine> engine_;
  std::unique_ptr<Feed> feed_;
  std::optional<Session> session_;
  std::optional<ui::Offer> first_offer_;
};

TEST_F(OpenSession, AStillPictureIsRefinedAtFullScaleAndThenLeftAlone) {
  start(folder_ / write_discs(folder_), {.view = View::Colours, .colours = {.bins = 16}});
  ASSERT_TRUE(turn_until([&] { return !model().notice && session_->is_idle(); }));
  EXPECT_EQ(model().render_scale, 1);
  EXPECT_GT(model().scene.samples, 1);
  const int samples = model().scene.samples;
  const std::size_t timings = model().report.launches.back().history_us.size();
  for (int turn = 0; turn < 20; ++turn) session_->turn(0);
  EXPECT_EQ(model().scene.samples, samples);
  EXPECT_EQ(model().report.launches.back().history_us.size(), timings) << "no kernel has run";
}

TEST_F(OpenSession, CopiesTheCommandLineTheCodeAndTheReport) {
  start("demo:96x54",
        {.segments = {.mode = SegmentMode::Threshold, .range = Range<double>{40, 90}}, .orbit = {.yaw = 5}});
  session_->act(action::CopyCommandLine{});
  EXPECT_THAT(clipboard(), AllOf(::testing::StartsWith("voxscope analyze demo:96x54"), HasSubstr("40:90"),
                                 Not(HasSubstr("--yaw"))));
  session_->act(action::CopyCode{.as_python = true});
  EXPECT_THAT(clipboard(), HasSubstr("def voxscope_masks"));
  session_->act(action::CopyReport{});
  EXPECT_THAT(clipboard(), HasSubstr(model().renderer));
}

TEST_F(OpenSession, APresetKeepsWhatBelongsToTheSource) {
  start(folder_ / write_discs(folder_),
        {.camera = {.size = {640, 480}}, .input = {.mirror = true}, .segments = {.open = 2}});
  session_->act(action::LoadPreset{folder_.write("p.json", R"({"version": 1, "close": 3})")});
  EXPECT_EQ(session_->settings(),
            (Settings{.camera = {.size = {640, 480}}, .input = {.mirror = true}, .segments = {.close = 3}}));
}

TEST_F(OpenSession, FitsItsRangeToFloatFramesAndDoesNotRecordThem) {
  const std::array<float, 2> values{-284, 700};
  write_image(
      folder_ / "ct.tif",
      FrameView{std::as_bytes(std::span(values)).data(), {2, 1}, sizeof values, PixelFormat::Float32});
  start(folder_ / "ct.tif");
  EXPECT_THAT(log(), HasSubstr("chose --float-range"));
  session_->act(action::FitFloatRange{});
  EXPECT_EQ(session_->settings().input.float_range, (Range<float>{-284, 700}));
  session_->act(action::Record{.raw = true});
  EXPECT_THAT(model().notice.value_or(ui::Notice{}).text, HasSubstr("cannot hold float frames"));
}

TEST_F(OpenSession, AnotherChannelKeepsThePlaceInTheFile) {
  SKIP_WITHOUT_TIFFFILE();
  write_with_python(folder_,
                    "imwrite('a.tif', ramp(3, 2), imagej=True, metadata={'axes': 'ZCYX', 'unit': 'um'})");
  start(folder_ / "a.tif", {.loop = false});
  const auto shows = [&](int number) {
    return turn_until([&] { return feed_->frame() && *feed_->frame()->view.data == std::byte(number); });
  };
  ASSERT_TRUE(shows(4));
  EXPECT_EQ(model().capture.info.channels, 2);
  session_->edit([&](Settings& edited) { edited.file.channel = 2; });
  ASSERT_TRUE(turn_until([&] { return feed_->frame() != nullptr; }));
  EXPECT_EQ(*feed_->frame()->view.data, std::byte{5});

  session_->edit([&](Settings& edited) { edited.view = View::Volume; });
  ASSERT_TRUE(turn_until([&] { return feed_->volume() != nullptr; }));
  EXPECT_EQ(feed_->volume()->data.front(), std::byte{1});
  session_->edit([&](Settings& edited) { edited.file.channel = 1; });
  EXPECT_TRUE(turn_until(
      [&] { return feed_->volume() != nullptr && feed_->volume()->data.front() == std::byte{0}; }));
  EXPECT_EQ(model().voxels.unit, "um");
}

TEST_F(OpenSession, BadFilesAreLoggedAndTheWindowGoesOn) {
  start("demo:96x54", {.segments = {.open = 2}});
  session_->act(action::LoadPreset{folder_.write("bad.json", R"({"version": 1, "opne": 3})")});
  EXPECT_THAT(log(), HasSubstr("opne"));
  session_->act(action::ExportScene{folder_ / "absent/scene.vox"});
  EXPECT_TRUE(turn_until([&] { return log().find("absent/scene.vox") != std::string::npos; }));
  session_->act(action::Open{folder_.write("junk.png", "junk")});
  EXPECT_TRUE(turn_until([&] { return model().capture.state == CaptureState::Failed; }));
  EXPECT_THAT(model().capture.message, HasSubstr("junk.png"));
  session_->act(action::Open{"demo:64x36"});
  EXPECT_TRUE(
      turn_until([&] { return model().analysis != nullptr && model().analysis->size == Size2{64, 36}; }));
  EXPECT_EQ(session_->settings().segments.open, 2);
}

TEST_F(OpenSession, AnOutputNeverReplacesTheSource) {
  const std::string source = folder_ / write_discs(folder_);
  const std::string before = contents_of(source);
  start(source);
  session_->act(action::SavePreset{source});
  EXPECT_EQ(contents_of(source), before);
  EXPECT_THAT(log(), HasSubstr("discs.png"));
}

TEST_F(OpenSession, APresetThatWasSavedAnywhereIsInTheMenu) {
  start("demo:96x54");
  session_->act(action::SavePreset{folder_ / "mine.json"});
  EXPECT_THAT(model().presets, ::testing::Contains(folder_ / "mine.json"));
  session_.reset();
  start("demo:96x54");
  EXPECT_THAT(model().presets, ::testing::Contains(folder_ / "mine.json")) << "in the next window too";
}

TEST_F(OpenSession, TheLightIsRedOnlyWhileSomethingFails) {
  const auto health = [&] {
    const ui::Health now = ui::health_of(model());
    return std::pair(now.severity, now.problems);
  };
  start("demo:96x54");
  EXPECT_EQ(health(), std::pair(Severity::Note, 0)) << log();
  session_->act(action::LoadPreset{folder_ / "absent.json"});
  EXPECT_THAT(model().notice.value_or(ui::Notice{}).text, HasSubstr("absent.json"));
  EXPECT_EQ(health(), std::pair(Severity::Note, 0)) << "a refusal is no fault";
  session_->edit([&](Settings& edited) { edited.oct.enabled = true; });
  EXPECT_TRUE(turn_until([&] { return health().first == Severity::Failure; }))
      << "colour frames are no spectra";
  session_->edit([&](Settings& edited) { edited.oct.enabled = false; });
  EXPECT_TRUE(turn_until([&] { return health().first == Severity::Warning; }));
  session_->act(action::Open{"demo:64x36"});
  EXPECT_EQ(health(), std::pair(Severity::Note, 1));
  ASSERT_TRUE(turn_until([&] { return !model().scene_size.empty(); }));
  std::filesystem::create_directory(folder_ / "gone");
  session_->act(action::SetOutputFolder{folder_ / "gone"});
  std::filesystem::remove(folder_ / "gone");
  session_->act(action::Snapshot{});
  EXPECT_TRUE(turn_until([&] { return health().first == Severity::Failure; })) << "an output was lost";
}

TEST_F(OpenSession, RecordsAnOctBackgroundAndRecoversFromAWrongCurve) {
  std::string spectra;
  for (int sample = 0; sample < 256 * 8; ++sample) spectra += static_cast<char>(sample % 256);
  start(folder_.write("spectra.pgm", "P5 256 8 255\n" + spectra), {.oct = {.enabled = true}});
  session_->act(action::RecordBackground{folder_ / "dark.csv"});
  EXPECT_FLOAT_EQ(read_curve(folder_ / "dark.csv")[200], 200);
  EXPECT_EQ(session_->settings().oct.background_file, folder_ / "dark.csv");
  session_->edit([&](Settings& edited) { edited.oct.resample_file = folder_.write("short.csv", "1\n2\n"); });
  ASSERT_TRUE(turn_until([&] { return !model().failure.empty(); }));
  EXPECT_THAT(model().failure, HasSubstr("short.csv"));
  session_->edit([&](Settings& edited) { edited.oct.resample_file.clear(); });
  EXPECT_TRUE(turn_until([&] { return model().failure.empty() && !model().scene_size.empty(); }));
}

TEST_F(OpenSession, OnAGpuUsesInteropOrSaysWhyNot) {
  SKIP_WITHOUT_GPU();
  start("demo:160x90");
  EXPECT_EQ(model().interop, model().renderer.find("NVIDIA") != std::string::npos)
      << model().host_copy_reason;
  EXPECT_EQ(model().host_copy_reason.empty(), model().interop);
  session_->act(action::ToggleTuning{});
  ASSERT_TRUE(turn_until([&] { return model().tuning && !model().is_tuning; }));
  EXPECT_TRUE(std::filesystem::exists(folder_ / "voxscope/tuning.json"));
  EXPECT_EQ(model().problems->status().value_or(Severity::Note), Severity::Note) << log();
}

TEST_F(OpenSession, AStickyFaultKeepsTheWindowTheSettingsAndTheRecording) {
  open_gpu_ = gpu_or_stand_in;
  start("demo:160x90", {.segments = {.open = 1}, .window = {.record_size = {160, 90}}});
  session_->act(action::Record{.raw = false});
  play(5);
  const StickyFault fault;
  play(30);
  EXPECT_EQ(model().device.name, "CPU");
  EXPECT_THAT(log(), AllOf(HasSubstr("carrying on with the CPU backend"), Not(HasSubstr("GL_"))));
  EXPECT_EQ(session_->settings().segments.open, 1);
  EXPECT_TRUE(model().recording && model().failure.empty() && model().scene.in_sight);
  session_->act(action::Quit{});
  EXPECT_EQ(session_->run(), 0);
  EXPECT_GT(open_source(outputs(".mp4").at(0))->count_frames(), 6);
}

/// Twenty frames of a square that moves right, joined in frame 5 by one above it: as files, and as pages.
void write_slices(const ScratchFolder& folder) {
  std::filesystem::create_directory(folder / "slices");
  std::vector<cv::Mat> pages;
  for (int index = 0; index < 20; ++index) {
    cv::Mat& page = pages.emplace_back(cv::Mat::zeros(48, 64, CV_8U));
    page(cv::Rect(2 * index, 30, 8, 8)) = 200;
    if (index >= 5) page(cv::Rect(50, 4, 6, 6)) = 200;
    cv::imwrite(folder / "slices" / (std::to_string(index) + ".png"), page);
  }
  cv::imwrite(folder / "pages.tif", pages);
}

TEST_F(OpenSession, AStepBackKeepsTheTrailAndTheTrackNumbers) {
  write_slices(folder_);
  start(folder_ / "slices",
        {.view = View::Trails, .loop = false, .segments = {.mode = SegmentMode::Threshold}});
  ASSERT_TRUE(turn_until([&] { return model().capture.state == CaptureState::Ended; }));
  const u32 leaves = model().scene.leaves;
  session_->act(action::Step{-1});
  ASSERT_TRUE(turn_until([&] { return model().capture.position == 18; }));
  EXPECT_THAT(model().tracks->numbers, ::testing::ElementsAre(2, 1));
  EXPECT_GT(model().scene.leaves, leaves * 3 / 4);
  session_->act(action::Step{1});
  ASSERT_TRUE(turn_until([&] { return model().capture.position == 19; }));
  EXPECT_EQ(model().scene.leaves, leaves);
}

TEST_F(OpenSession, TheVolumeViewShowsEverySliceHoweverFarTheFileHadPlayed) {
  write_slices(folder_);
  start(folder_ / "pages.tif");
  for (const char* source : {"pages.tif", "slices"}) {
    session_->act(action::Open{folder_ / source});
    ASSERT_TRUE(turn_until([&] { return model().capture.position >= 3; }));
    session_->edit([&](Settings& edited) { edited.view = View::Volume; });
    ASSERT_TRUE(
        turn_until([&] { return model().capture.state == CaptureState::Ended && model().scene.volume; }));
    EXPECT_EQ(model().scene.frame.size, (Size3{64, 48, 20})) << source;
    session_->edit([&](Settings& edited) { edited.view = View::Relief; });
    EXPECT_TRUE(turn_until([&] { return model().analysis != nullptr && !model().scene.volume; }));
  }
}

TEST_F(OpenSession, WhatSuitedOneInputDoesNotReachTheNext) {
  start("demo:oct", {.oct = {.enabled = true, .window = OctWindow::Gauss},
                     .segments = {.roi = {300, 200, 9, 9}, .min_area = 2},
                     .volume = {.threshold = 90.0F, .clip = {{{0, 0.1F}, {0, 1}, {0, 1}}}}});
  session_->act(action::Open{"demo:64x36"});
  EXPECT_EQ(session_->settings(), (Settings{.segments = {.min_area = 2}}));
  EXPECT_TRUE(turn_until([&] { return model().analysis != nullptr && !model().analysis->segments.empty(); }));
}

TEST_F(OpenSession, ARefusedEditChangesNeitherTheSettingsNorWhoChoseThem) {
  start(folder_ / write_discs(folder_), {}, true);
  EXPECT_FALSE(
      session_->edit([](Settings& edited) { edited = {.view = View::Trails, .backdrop = "absent.png"}; }));
  EXPECT_EQ(session_->settings(), Settings{});
  for (const Setting& setting : all_settings())
    EXPECT_FALSE(session_->layers().is_chosen(session_->settings(), setting)) << setting.name;
}

TEST_F(OpenSession, EveryOtherSceneKeepsTheVisitorAndTheEmptyRoom) {
  // Somebody comes in after the first frame, and keeps still.
  std::filesystem::create_directory(folder_ / "room");
  cv::Mat room(96, 128, CV_8UC3);
  cv::RNG(1).fill(room, cv::RNG::UNIFORM, 140, 150);
  for (int index = 0; index < 16; ++index) {
    cv::imwrite(folder_ / "room" / (std::to_string(index) + ".png"), room);
    room(cv::Rect(40, 24, 40, 72)) = cv::Scalar(20, 30, 200);
  }
  start(folder_ / "room", {.view = View::Figures, .loop = false, .cubes = 16}, true);
  const auto go_to = [&](i64 frame) {
    session_->act(action::Seek{frame});
    ASSERT_TRUE(turn_until([&] { return feed_->frame()->index == frame; }));
  };
  ASSERT_TRUE(turn_until([&] { return model().capture.state == CaptureState::Ended; }));
  session_->act(action::TogglePause{});
  session_->act(action::TogglePause{});
  go_to(0);
  session_->act(action::ResetBackground{});
  session_->turn(0);
  i64 frame = 8;
  for (const View view : {View::Relief, View::Figures, View::Colours, View::Trails, View::Figures}) {
    session_->edit([&](Settings& edited) { edited.view = view; });
    go_to(++frame);
    ASSERT_EQ(model().analysis->segments.size(), 1) << "in frame " << frame;
    EXPECT_NEAR(model().analysis->segments[0].area, 40 * 72, 300);
  }
}

TEST_F(OpenSession, AResetIsUndoneAndTheLastScanIsOfferedOnce) {
  const auto fused = [&] { return model().scene.world.value_or(WorldReport{}).fused_frames; };
  const auto take = [&](const std::optional<ui::Offer>& offer) {
    ASSERT_TRUE(offer);
    if (offer) session_->act(offer->action);
  };
  start("demo:room", {.view = View::World, .voxel_size = 0.04F});
  ASSERT_TRUE(turn_until([&] { return fused() >= 3; }));
  const i64 before = fused();
  session_->act(action::OrderScan{ScanOrder::Reset});
  take(model().notice.value_or(ui::Notice{}).offer);
  session_->turn(0);
  EXPECT_GE(fused(), before);
  const i64 kept = fused();
  session_->act(action::Quit{});
  EXPECT_EQ(session_->run(), 0);

  session_.reset();
  start("demo:96x54");
  take(first_offer_);
  ASSERT_TRUE(turn_until([&] { return model().is_saved_world && model().scene.leaves > 0; }));
  EXPECT_EQ(fused(), kept);
  session_->act(action::Open{"demo:room"});
  ASSERT_TRUE(turn_until([&] { return model().offers_depth; }));
  session_->act(action::ContinueScan{model().kept_scans.at(0)});
  EXPECT_TRUE(turn_until([&] { return fused() > kept; }));

  session_.reset();
  start("demo:96x54");
  session_.reset();
  start("demo:96x54");
  EXPECT_FALSE(first_offer_);
}

TEST_F(OpenSession, ALiveSourceOfDistancesIsNeverMirrored) {
  const std::string frames = "gst:videotestsrc is-live=true ! video/x-raw,width=64,height=48,format=";
  try {
    open_source(frames + "GRAY16_LE");
  } catch (const Error& error) {
    GTEST_SKIP() << "it needs GStreamer's test source: " << error.what();
  }
  start(frames + "BGR", {.cubes = 16}, true);
  EXPECT_TRUE(session_->settings().input.mirror);
  session_->act(action::Open{frames + "GRAY16_LE"});
  ASSERT_TRUE(turn_until([&] { return model().offers_depth; }));
  EXPECT_FALSE(session_->settings().input.mirror);
}

}  // namespace
}  // namespace voxscope::test
