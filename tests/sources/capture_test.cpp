#include <sys/stat.h>

#include <random>
#include <set>

#include "app/sources/camera/mode_choice.hpp"
#include "core/base/clock.hpp"
#include "tests/sources/footage.hpp"
#include "tests/sources/waiting.hpp"

namespace voxscope::test {
namespace {

using namespace std::chrono_literals;
using ::testing::HasSubstr;

/// Frames of one pixel, whose value is their index.
class CaptureOfAFile : public ::testing::Test {
 protected:
  std::unique_ptr<Capture> open(int frames, Delivery delivery) {
    std::string bytes;
    for (int i = 0; i < frames; ++i) bytes += static_cast<char>(i);
    return std::make_unique<Capture>(folder.write("count.raw", bytes), options, delivery);
  }

  ScratchFolder folder;
  SourceOptions options{.raw = parse_raw_layout("1x1:u8")};
};

int value_of(const FrameHandle& frame) { return static_cast<int>(*frame->view.data); }

TEST(FramePool, ReusesASlotOnlyOnceItIsReleased) {
  FrameHandle survivor;
  {
    FramePool pool;
    Slot first = pool.acquire({8, 8}, PixelFormat::Bgr8);
    const std::byte* memory = first.pixels;
    const Slot second = pool.acquire({8, 8}, PixelFormat::Bgr8);
    EXPECT_NE(second.pixels, memory);
    first = {};
    EXPECT_EQ(pool.acquire({8, 8}, PixelFormat::Bgr8).pixels, memory);
    *second.pixels = std::byte{42};
    survivor = second.frame;
  }
  EXPECT_EQ(value_of(survivor), 42);
}

TEST_F(CaptureOfAFile, HeadlessGetsEveryFrameFromAFewSlots) {
  const auto capture = open(200, Delivery::EveryFrame);
  EXPECT_EQ(capture->wait_until_open()->frames, 200);
  std::set<const std::byte*> slots;
  int count = 0;
  for (; const FrameHandle frame = capture->next(); ++count) {
    EXPECT_EQ(frame->index, count);
    EXPECT_EQ(value_of(frame), count);
    slots.insert(frame->view.data);
  }
  EXPECT_EQ(count, 200);
  EXPECT_LE(slots.size(), 6);
  EXPECT_EQ(capture->status().state, CaptureState::Ended);
}

TEST_F(CaptureOfAFile, FailureComesAfterTheGoodFrames) {
  folder.write("1.pgm", "P5 1 1 255 a");
  folder.write("2.pgm", "damaged");
  Capture headless(folder.path(), {}, Delivery::EveryFrame);
  EXPECT_EQ(value_of(headless.next()), 'a');
  EXPECT_ERROR(headless.next(), "2.pgm");

  folder.write("3.pgm", "P5 1 1 255 c");
  Capture window(folder.path(), {}, Delivery::Paced);
  EXPECT_EQ(value_of(polled(window)), 'a');
  ASSERT_TRUE(reaches(window, CaptureState::Failed));
  EXPECT_THAT(window.take_problems().at(0).text(), HasSubstr("2.pgm"));
  window.seek(2);
  EXPECT_EQ(value_of(polled(window)), 'c');
}

TEST_F(CaptureOfAFile, OpeningFailsOnTheCallersThread) {
  EXPECT_ERROR(Capture(folder / "absent.mp4", {}, Delivery::EveryFrame).wait_until_open(), "no such file");
  EXPECT_THROW(Capture("camera:front", {}, Delivery::Paced).wait_until_open(), UsageError);
}

TEST_F(CaptureOfAFile, ASilentPipeCanBeInterrupted) {
  ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
  std::atomic<bool> interrupted = false;
  Capture capture(folder / "pipe", options, Delivery::EveryFrame);
  ASSERT_TRUE(capture.wait_until_open());
  const std::jthread signal([&] { interrupted = true; });
  EXPECT_FALSE(capture.next(&interrupted));
}

TEST_F(CaptureOfAFile, PausesStepsAndSeeks) {
  const auto capture = open(100, Delivery::Paced);
  capture->set_paused(true);
  const FrameHandle first = polled(*capture);
  capture->seek(50);
  const FrameHandle sought = polled(*capture);
  EXPECT_EQ(value_of(sought), 50);
  EXPECT_NE(sought->epoch, first->epoch);
  std::this_thread::sleep_for(100ms);
  EXPECT_FALSE(capture->poll());
  EXPECT_EQ(capture->status().state, CaptureState::Paused);

  capture->step();
  const FrameHandle stepped = polled(*capture);
  EXPECT_EQ(value_of(stepped), 51);
  EXPECT_EQ(stepped->epoch, sought->epoch);
  capture->step(-1);
  capture->step(-1);
  const FrameHandle earlier = polled(*capture);
  EXPECT_EQ(value_of(earlier), 49);
  EXPECT_EQ(earlier->epoch, sought->epoch);
  EXPECT_EQ(capture->status().position, 49);
  capture->set_paused(false);
  EXPECT_EQ(value_of(polled(*capture)), 50);
}

TEST_F(CaptureOfAFile, EndsAndLoops) {
  const auto capture = open(3, Delivery::Paced);
  for (int i = 0; i < 3; ++i) EXPECT_EQ(value_of(polled(*capture)), i);
  ASSERT_TRUE(reaches(*capture, CaptureState::Ended));
  capture->set_loop(true);
  Stamp epoch = 0;
  for (int i = 0; i < 7; ++i) {
    const FrameHandle frame = polled(*capture);
    EXPECT_EQ(frame->index, i % 3);
    EXPECT_EQ(std::exchange(epoch, frame->epoch) != frame->epoch, i % 3 == 0);
  }
}

TEST_F(CaptureOfAFile, OneFrameDoesNotLoop) {
  const auto capture = open(1, Delivery::Paced);
  capture->set_loop(true);
  polled(*capture);
  EXPECT_TRUE(reaches(*capture, CaptureState::Ended));
}

TEST_F(CaptureOfAFile, SurvivesRandomRequests) {
  const auto capture = open(20, Delivery::Paced);
  capture->wait_until_open();
  std::mt19937 random(1);
  for (int i = 0; i < 3000; ++i) {
    switch (random() % 5) {
      case 0: capture->seek(static_cast<int>(random() % 30) - 5); break;
      case 1: capture->step(static_cast<int>(random() % 5) - 2); break;
      case 2: capture->set_paused(random() % 2 == 0); break;
      case 3: capture->set_loop(random() % 2 == 0); break;
      default: std::this_thread::sleep_for(20us);
    }
    const FrameHandle frame = capture->poll();
    ASSERT_TRUE(!frame || value_of(frame) == frame->index);
  }
  capture->seek(7);
  EXPECT_EQ(value_of(polled(*capture)), 7);
}

TEST(Capture, NeverRunsAheadOfTheSourcesRate) {
  std::atomic<int> wakes = 0;
  const Clock::time_point start = Clock::now();
  Capture capture("demo:16x9@100", {}, Delivery::Paced, [&] { ++wakes; });
  for (i64 index = 0; index < 30;) {
    const FrameHandle frame = polled(capture);
    index = frame->index;
    EXPECT_GE(seconds_between(start, frame->captured), frame->time_s);
  }
  EXPECT_GT(capture.status().rate, 0);
  EXPECT_GE(wakes, 30);
}

TEST(Capture, ASlowWindowGetsTheNewestFrameUnlessLossless) {
  Capture capture("demo:16x9@500", {}, Delivery::Paced);
  std::this_thread::sleep_for(50ms);
  EXPECT_EQ(polled(capture)->index, 0) << "the first frame waits for the window to start";
  ASSERT_TRUE(eventually([&] { return capture.status().dropped >= 10; }));
  capture.set_lossless(true);
  polled(capture);
  const i64 index = polled(capture)->index;
  EXPECT_EQ(index, 2 + capture.status().dropped);
  std::this_thread::sleep_for(50ms);
  EXPECT_EQ(polled(capture)->index, index + 1);
}

TEST(CameraMode, PrefersUncompressedColourThatReachesTheRate) {
  const std::vector<CameraMode> offered{{"GREY", {1920, 1080}, {60}},
                                        {"MJPG", {640, 480}, {60, 30}},
                                        {"MJPG", {1920, 1080}, {30}},
                                        {"YUYV", {640, 480}, {29.97F}},
                                        {"YUYV", {1920, 1080}, {5}}};
  const auto chosen = [&](const CameraSettings& wish) { return choose_mode(offered, wish, {640, 480}); };
  EXPECT_EQ(chosen({}), (CameraMode{"YUYV", {640, 480}, {30}}));
  EXPECT_EQ(chosen({.rate = 60}).format, "MJPG");
  EXPECT_EQ(chosen({.size = {1900, 1000}}), (CameraMode{"MJPG", {1920, 1080}, {30}}));
  EXPECT_EQ(chosen({.size = {1920, 1080}, .rate = 5}).format, "YUYV");
  EXPECT_EQ(chosen({.size = {1920, 1080}, .rate = 60}).format, "MJPG");
  EXPECT_EQ(chosen({.format = "grey"}).format, "GREY");
}

TEST(CameraMode, TheBestSizeIsTheLargestThatKeepsTheRate) {
  std::vector<CameraMode> offered{{"YUYV", {320, 240}, {30}},   {"YUYV", {640, 480}, {30}},
                                  {"YUYV", {1920, 1080}, {5}},  {"MJPG", {1280, 720}, {60, 30}},
                                  {"GREY", {1920, 1080}, {60}}, {"MJPG", {3840, 2160}, {30}}};
  constexpr Size2 kFullHd{1920, 1080};
  EXPECT_EQ(best_size(offered, {}, kFullHd), (Size2{1280, 720}));
  EXPECT_EQ(best_size(offered, {}, {640, 480}), (Size2{640, 480}));
  EXPECT_EQ(best_size(offered, {}, {160, 120}), (Size2{320, 240}));
  EXPECT_EQ(best_size(offered, {.format = "yuyv"}, kFullHd), (Size2{640, 480}));
  offered.push_back({"MJPG", kFullHd, {29.97F}});
  EXPECT_EQ(best_size(offered, {}, kFullHd), kFullHd);
  EXPECT_EQ(best_size(offered, {.rate = 120}, kFullHd), (Size2{1280, 720}));
}

TEST(CameraMode, TwoCamerasTakeASizeThatBothOffer) {
  const std::vector<CameraMode> colour{
      {"YUYV", {1920, 1080}, {30}}, {"YUYV", {1280, 720}, {30}}, {"YUYV", {640, 480}, {30}}};
  const std::vector<CameraMode> sensor{
      {"GREY", {1920, 1080}, {30}}, {"Z16", {1280, 720}, {30}}, {"Z16", {640, 480}, {30}}};
  EXPECT_EQ(shared_size(colour, sensor, {1920, 1080}), (Size2{1920, 1080}));
  EXPECT_EQ(shared_size(colour, depth_modes(sensor), {1920, 1080}), (Size2{1280, 720}));
  EXPECT_EQ(shared_size(colour, {{"Z16", {848, 480}, {30}}}, {1920, 1080}), (Size2{1920, 1080}));
}

TEST(CameraControls, LockHoldsThePresentValuesAndUnlockGivesThemBack) {
  std::vector<CameraControl> offered{{.name = "auto_exposure", .default_value = 3, .value = 3},
                                     {.name = "exposure_time_absolute", .value = 156},
                                     {.name = "white_balance_automatic", .default_value = 1, .value = 1},
                                     {.name = "white_balance_temperature", .value = 4600}};
  using Values = std::map<std::string, int>;
  Values values{{"brightness", 9}};
  EXPECT_FALSE(exposure_is_locked(offered));
  lock_exposure(offered, true, values);
  EXPECT_EQ(values, (Values{{"brightness", 9},
                            {"auto_exposure", 1},
                            {"exposure_time_absolute", 156},
                            {"white_balance_automatic", 0},
                            {"white_balance_temperature", 4600}}));
  for (CameraControl& control : offered) control.value = values.at(control.name);
  EXPECT_TRUE(exposure_is_locked(offered));
  lock_exposure(offered, false, values);
  EXPECT_EQ(values, (Values{{"brightness", 9}, {"auto_exposure", 3}, {"white_balance_automatic", 1}}));
}

}  // namespace
}  // namespace voxscope::test
