#include <gmock/gmock.h>

#include <atomic>
#include <chrono>
#include <cmath>
#include <thread>

#include "tests/gpu/pipeline_fixture.hpp"

namespace voxscope::test {
namespace {

constexpr Size2 kSize{240, 180};
constexpr int kAway = -1000;

/// A room with things of many colours, and somebody with a striped shirt.
struct Stage {
  Size2 size = kSize;
  int person = kAway;  ///< The column of their face, at a width of 240.
  int box = kAway;     ///< The column of something that is held up.
  int pan = 0;
  float exposure = 1;
  float shadow = 1;  ///< Of the light on the left third.

  Vec2i place(int x, int y) const { return {x * kSize.width / size.width, y * kSize.height / size.height}; }
  bool on_head(Vec2i at) const { return std::hypot((at.x - person) / 15.0, (at.y - 50) / 20.0) < 1; }
  bool on_body(Vec2i at) const {
    const int across = std::abs(at.x - person);
    return (across < 9 && at.y > 60) || (across < 38 && at.y > 72 + across / 3);
  }
  bool on_box(Vec2i at) const { return std::abs(at.x - box) < 14 && std::abs(at.y - 60) < 10; }

  Vec3i room(Vec2i at) const {
    const int x = at.x + pan + 100;
    const int y = at.y + pan;
    if (x % 48 < 20 || y % 44 < 16) return {170 + x / 20, 165, 150 + y / 10};
    const u32 bits = patterns::hash(x / 48, y / 44, 1);
    return {static_cast<int>(90 + bits % 80), static_cast<int>(70 + (bits >> 8) % 90),
            static_cast<int>(30 + (bits >> 16) % 40)};
  }

  HostImage<Bgr> picture(u32 frame) const {
    return patterns::draw<Bgr>(size, [&](int x, int y) {
      const Vec2i at = place(x, y);
      Vec3f colour = room(at).as<float>() * (at.x < kSize.width / 3 ? shadow : 1);
      if (on_body(at)) colour = at.y % 12 < 6 ? Vec3f{30, 50, 120} : Vec3f{120, 30, 70};
      if (on_head(at)) colour = {255, 235, 215};
      if (on_box(at)) colour = {30, 160, 170};
      const auto level = [&](int c) {
        const auto grain = static_cast<float>(patterns::hash(x, y, 3 * frame + c) % 7) - 3;
        return static_cast<u8>(clamped(colour[c] * exposure + grain, 0.F, 255.F));
      };
      return Bgr{level(2), level(1), level(0)};
    });
  }

  bool in_front(int x, int y) const {
    const Vec2i at = place(x, y);
    return on_head(at) || on_body(at) || on_box(at);
  }
};

/// Stands in for the cascade: at full exposure the head is the only thing so bright.
std::vector<Face> bright_face(HostView<const u8> grey) {
  Range<int> across{grey.extent.x, -1};
  Range<int> down{grey.extent.y, -1};
  for (int y = 0; y < grey.extent.y; ++y) {
    for (int x = 0; x < grey.extent.x; ++x) {
      if (grey(x, y) < 230) continue;
      across = {lesser(across.low, x), greater(across.high, x)};
      down = {lesser(down.low, y), greater(down.high, y)};
    }
  }
  const int width = across.high - across.low + 1;
  if (width < grey.extent.x / 10) return {};
  return {{{across.low, (down.low + down.high - width) / 2, width, width}}};
}

/// Plays a stage through a pipeline.
class Show {
 public:
  explicit Show(Device& device, FaceFinder find_faces = bright_face) : rig(device) {
    rig.settings.segments.mode = SegmentMode::Foreground;
    rig.assets.find_faces = std::move(find_faces);
  }

  void play(int frames = 1) {
    for (int frame = 0; frame < frames; ++frame) labels = rig.labels_of(stage.picture(frame_++));
  }
  void walk_to(int column) {
    while (stage.person != column) {
      stage.person += clamped(column - stage.person, -6, 6);
      play();
    }
  }

  /// Intersection over union with the truth.
  double overlap() const {
    int both = 0;
    int either = 0;
    for (int y = 0; y < stage.size.height; ++y) {
      for (int x = 0; x < stage.size.width; ++x) {
        both += labels(x, y) != 0 && stage.in_front(x, y) ? 1 : 0;
        either += labels(x, y) != 0 || stage.in_front(x, y) ? 1 : 0;
      }
    }
    return static_cast<double>(both) / either;
  }
  u32 segments() const { return std::ranges::max(labels.pixels); }

  Rig rig;
  Stage stage;
  HostImage<u32> labels;

 private:
  u32 frame_ = 0;
};

class Foreground : public OnBackend {};
ON_BOTH_BACKENDS(Foreground);

TEST_P(Foreground, FindsSomebodyWholeInTheFirstFrameAtAnySize) {
  for (const Size2 size : {Size2{160, 120}, {643, 481}, {1280, 960}}) {
    Show show(device());
    show.stage = {.size = size, .person = 110};
    show.play();
    EXPECT_GT(show.overlap(), 0.96) << size.width;
    EXPECT_EQ(show.segments(), 1U);
  }
}

TEST_P(Foreground, KeepsSomebodyWhoSitsStillWhileTheExposureDrifts) {
  Show show(device());
  show.stage.person = 110;
  show.play(20);
  const HostImage<u32> early = show.labels;
  // Most of the time it is too dark for the face to be found.
  for (int frame = 0; frame < 200; ++frame) {
    show.stage.exposure = 0.75F + 0.25F * std::cos(static_cast<float>(frame) / 30);
    show.play();
    ASSERT_GT(show.overlap(), 0.96) << frame;
    ASSERT_EQ(show.segments(), 1U) << frame;
  }
  EXPECT_LT(
      std::ranges::count(
          patterns::draw<u8>(kSize, [&](int x, int y) { return early(x, y) != show.labels(x, y); }).pixels,
          1),
      40);
}

TEST_P(Foreground, SomebodyWhoWasThereFromTheStartLeavesNoGhost) {
  Show show(device());
  show.stage.person = 80;
  show.play(40);
  show.walk_to(180);
  EXPECT_GT(show.overlap(), 0.9);
  show.walk_to(300);
  show.play(5);
  EXPECT_EQ(show.segments(), 0U);
}

TEST_P(Foreground, SomebodyWhoWalksInStaysWholeAndLeavesNoGhost) {
  for (const FaceFinder& finder : {FaceFinder(bright_face), FaceFinder()}) {
    Show show(device(), finder);
    show.stage.person = -50;
    show.play(20);
    EXPECT_EQ(show.segments(), 0U);
    show.walk_to(130);
    EXPECT_GT(show.overlap(), 0.96);
    show.play(120);
    EXPECT_GT(show.overlap(), 0.96);
    show.walk_to(290);
    EXPECT_EQ(show.segments(), 0U);
  }
}

TEST_P(Foreground, AFaceThatIsFoundLateStillBringsOutTheWholePerson) {
  std::atomic<bool> facing = false;
  Show show(device(),
            [&](HostView<const u8> grey) { return facing ? bright_face(grey) : std::vector<Face>{}; });
  show.stage.person = 110;
  show.play(44);
  EXPECT_EQ(show.segments(), 0U);
  facing = true;
  show.walk_to(122);
  show.play(35);
  EXPECT_GT(show.overlap(), 0.94);
}

TEST_P(Foreground, AFaintFaceThatNeverMovesIsPartOfTheScene) {
  Show show(device(), [](HostView<const u8>) { return std::vector<Face>{{{100, 40, 30, 30}, false}}; });
  for (int search = 0; search < 4; ++search) {
    show.play(15);
    EXPECT_EQ(show.segments(), 0U);
  }
}

TEST_P(Foreground, ShadowsAndAMovedCameraAreNotFigures) {
  Show show(device());
  show.play(40);
  show.stage.shadow = 0.85F;
  show.play(3);
  EXPECT_EQ(show.segments(), 0U);
  show.stage.pan = 9;
  show.play(3);
  EXPECT_EQ(show.segments(), 0U);
  show.play(20);
  show.stage.box = 150;
  show.play();
  EXPECT_GT(show.overlap(), 0.9);
}

TEST_P(Foreground, ARecordedSceneShowsAnyObjectAtOnceAndOutlastsALoop) {
  Show show(device());
  show.stage.person = 60;
  show.play(2);
  show.rig.assets.background = new_stamp();
  EXPECT_THAT(show.rig.labels().pixels, ::testing::Each(0U)) << "whatever was in view is now the scene";
  show.stage.box = 170;
  const auto expect_only_the_box = [&] {
    Stage box_alone = show.stage;
    box_alone.person = kAway;
    std::swap(show.stage, box_alone);
    EXPECT_GT(show.overlap(), 0.9);
    std::swap(show.stage, box_alone);
  };
  show.play();
  expect_only_the_box();

  show.stage.exposure = 0.8F;
  const HostImage<Bgr> looped = show.stage.picture(0);
  show.rig.pipeline().show({{{patterns::frame_of(looped)}}, Timeline().place({.epoch = new_stamp()})});
  show.labels = show.rig.labels();
  expect_only_the_box();
}

TEST_P(Foreground, ARecordingIsNotUsedForAnotherRoom) {
  Show show(device());
  show.rig.push(patterns::landscape(kSize));
  show.rig.assets.background = new_stamp();
  show.rig.labels();
  show.stage.person = 110;
  const HostImage<Bgr> elsewhere = show.stage.picture(0);
  show.rig.pipeline().show({{{patterns::frame_of(elsewhere)}}, Timeline().place({.epoch = new_stamp()})});
  show.labels = show.rig.labels();
  EXPECT_GT(show.overlap(), 0.96);
}

TEST_P(Foreground, AResetInAnotherModeRecordsNothing) {
  Show show(device());
  show.rig.settings.segments.mode = SegmentMode::Motion;
  show.stage.person = 110;
  show.rig.assets.background = new_stamp();
  show.play(2);
  show.rig.settings.segments.mode = SegmentMode::Foreground;
  show.play();
  EXPECT_GT(show.overlap(), 0.96);
}

TEST_P(Foreground, MasksDependOnNeitherTheBackendNorRepeatsNorTheSearchsSpeed) {
  const auto cpu = make_test_device(Backend::Cpu);
  Show reference(*cpu);
  Show show(device(), [](HostView<const u8> grey) {
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
    return bright_face(grey);
  });
  for (int frame = 0; frame < 35; ++frame) {
    reference.stage = show.stage = {
        .size = {403, 301}, .person = 70 + 2 * frame, .exposure = 1 - static_cast<float>(frame % 3) / 100};
    reference.play();
    show.play();
    ASSERT_TRUE(same_image(show.labels, reference.labels)) << frame;
    show.rig.pipeline().invalidate();
    ASSERT_TRUE(same_image(show.rig.labels(), reference.labels)) << frame;
  }
}

TEST_P(Foreground, TakesFramesOfAnyShapeAndFacesAtTheirEdges) {
  Show show(device(), [](HostView<const u8> grey) {
    std::vector<Face> faces{{{-3, -3, 1, 1}}, {{grey.extent.x - 2, grey.extent.y - 2, 40, 40}}};
    for (int i = 0; i < 12; ++i) faces.push_back({{20 * i, 0, 4, 4}});
    return faces;
  });
  for (const Size2 size : {Size2{1, 1}, {2, 300}, {5000, 3}, {33, 17}, {38, 17}, {33, 17}}) {
    for (u32 frame = 0; frame < 2; ++frame)
      EXPECT_EQ(show.rig.labels_of(patterns::noise(size, frame)).size, size);
  }
  show.rig.assets.find_faces = bright_face;
  show.stage.person = 110;
  show.play();
  EXPECT_GT(show.overlap(), 0.96);
}

}  // namespace
}  // namespace voxscope::test
