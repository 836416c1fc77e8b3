#include <gmock/gmock.h>

#include <cmath>

#include "tests/gpu/pipeline_fixture.hpp"
#include "tests/support/person.hpp"

namespace voxscope::test {
namespace {

constexpr Size2 kSize{240, 180};
constexpr int kAway = -1000;

/// A room with things of many colours, and a puppet with a striped shirt.
struct Stage {
  Size2 size = kSize;
  int person = kAway;  ///< The column of their face, at a width of 240.
  int box = kAway;     ///< The column of something that is held up.
  int pan = 0;
  float exposure = 1;
  float shadow = 1;           ///< Of the light on the left third.
  Vec3f sun{1, 1, 1};         ///< Of the light in a slanted patch.
  float glare = 0;            ///< Added there.
  Vec3f paint{30, 160, 170};  ///< Of the box.
  std::optional<Sitter> sitter{};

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
    HostImage<Bgr> drawn = patterns::draw<Bgr>(size, [&](int x, int y) {
      const Vec2i at = place(x, y);
      Vec3f colour = room(at).as<float>() * (at.x < kSize.width / 3 ? shadow : 1);
      if (std::abs(at.x - at.y / 2 - 70) < 35 && std::abs(at.y - 110) < 45)
        colour = colour * sun + thrice(glare);
      if (on_body(at)) colour = at.y % 12 < 6 ? Vec3f{30, 50, 120} : Vec3f{120, 30, 70};
      if (on_head(at)) colour = {255, 235, 215};
      if (on_box(at)) colour = paint;
      const auto level = [&](int c) {
        const auto grain = static_cast<float>(patterns::hash(x, y, 3 * frame + c) % 7) - 3;
        return static_cast<u8>(clamped(colour[c] * exposure + grain, 0.F, 255.F));
      };
      return Bgr{level(2), level(1), level(0)};
    });
    if (sitter) sitter->paint(drawn);
    return drawn;
  }

  bool in_front(int x, int y) const {
    const Vec2i at = place(x, y);
    return on_head(at) || on_body(at) || on_box(at) || (sitter && sitter->covers(x, y));
  }
};

/// Plays a stage through a pipeline.
class Show {
 public:
  explicit Show(Device& device) : rig(device) { rig.settings.segments.mode = SegmentMode::Foreground; }

  void set_reference(const HostImage<Bgr>& picture) {
    const auto owner = std::make_shared<const HostImage<Bgr>>(picture);
    rig.settings.segments.reference = "empty.png";
    rig.assets.reference = {patterns::frame_of(*owner), owner};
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

TEST_P(Foreground, HasPeopleFromTheFirstFrameWithWhatTheyHoldAndNoGhostWhenTheyGo) {
  SKIP_WITHOUT_A_PERSON();
  Show show(device());
  show.rig.assets.models = load_models();
  show.stage.sitter = Sitter{{110, 104}, 0.3F};
  show.play();
  EXPECT_GT(show.overlap(), 0.88);
  show.stage.box = 130;
  show.play(2);
  EXPECT_EQ(show.labels(140, 60), show.labels(100, 120));
  EXPECT_NE(show.labels(140, 60), 0U);
  show.stage = {};
  show.play(2);
  EXPECT_EQ(show.segments(), 0U);
}

TEST_P(Foreground, WhatComesInStaysWholeAtAnySizeAndLeavesNoGhost) {
  for (const Size2 size : {Size2{160, 120}, {643, 481}}) {
    Show show(device());
    show.stage = {.size = size, .person = -50};
    show.play(2);
    EXPECT_EQ(show.segments(), 0U);
    show.walk_to(70);
    EXPECT_GT(show.overlap(), 0.96) << size.width;
    EXPECT_EQ(show.segments(), 1U);
    show.walk_to(-50);
    EXPECT_EQ(show.segments(), 0U);
  }
}

TEST_P(Foreground, KeepsWhatStandsStillWhileTheExposureDrifts) {
  Show show(device());
  show.play();
  show.stage.person = 110;
  for (int frame = 0; frame < 120; ++frame) {
    show.stage.exposure = 0.75F + 0.25F * std::cos(static_cast<float>(frame) / 20);
    show.play();
    ASSERT_GT(show.overlap(), 0.96) << frame;
    ASSERT_EQ(show.segments(), 1U) << frame;
  }
}

TEST_P(Foreground, WhatWasThereFromTheStartLeavesNoGhost) {
  Show show(device());
  show.stage.person = 80;
  show.play(3);
  show.stage.person = kAway;
  show.play(2);
  EXPECT_EQ(show.segments(), 0U);
}

TEST_P(Foreground, APatchOfSunlightIsNoFigureButAThingInItIs) {
  for (const auto& [sun, glare] :
       {std::pair{thrice(1.3F), 0.F}, {{1.7F, 1.55F, 1.25F}, 0}, {thrice(1.F), 55}}) {
    for (const bool is_recorded : {false, true}) {
      Show show(device());
      show.stage.exposure = 0.8F;
      if (is_recorded) show.set_reference(show.stage.picture(99));
      show.play(2);
      show.stage.sun = sun, show.stage.glare = glare;
      show.play(2);
      EXPECT_EQ(show.segments(), 0U) << sun.x;
      show.stage.box = 110;
      show.play(2);
      EXPECT_GT(show.overlap(), 0.85) << sun.x;
    }
  }
}

TEST_P(Foreground, APaleThingThatHidesTheScenesEdgesIsNoSunlight) {
  Show show(device());
  show.stage.exposure = 0.8F;
  show.play(2);
  show.stage.box = 112, show.stage.paint = {300, 290, 270};
  show.play(2);
  EXPECT_GT(show.overlap(), 0.85);
}

TEST_P(Foreground, AReferenceThatIsOutOfPlaceIsAligned) {
  for (const int pan : {7, -3, 11}) {
    Show show(device());
    show.stage = {.size = {480, 360}, .pan = pan, .exposure = 0.9F};
    show.set_reference(show.stage.picture(99));
    show.stage = {.size = {480, 360}, .person = 110};
    show.play();
    EXPECT_GT(show.overlap(), 0.93) << pan;
    EXPECT_EQ(show.segments(), 1U) << pan;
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
  const HostImage<Bgr> elsewhere = show.stage.picture(0);
  show.rig.pipeline().show({{{patterns::frame_of(elsewhere)}}, Timeline().place({.epoch = new_stamp()})});
  EXPECT_THAT(show.rig.labels().pixels, ::testing::Each(0U));
}

TEST_P(Foreground, AResetInAnotherModeRecordsNothing) {
  Show show(device());
  show.rig.settings.segments.mode = SegmentMode::Motion;
  show.rig.assets.background = new_stamp();
  show.play(2);
  show.stage.person = 110;
  show.rig.settings.segments.mode = SegmentMode::Foreground;
  show.play();
  EXPECT_EQ(show.segments(), 0U);
}

TEST_P(Foreground, ObjectsDependOnNeitherTheBackendNorRepeats) {
  const auto cpu = make_test_device(Backend::Cpu);
  Show reference(*cpu);
  Show show(device());
  for (int frame = 0; frame < 12; ++frame) {
    reference.stage = show.stage = {
        .size = {403, 301}, .person = 12 * frame - 50, .exposure = 1 - static_cast<float>(frame % 3) / 100};
    reference.play();
    show.play();
    ASSERT_TRUE(same_image(show.labels, reference.labels)) << frame;
    show.rig.pipeline().invalidate();
    ASSERT_TRUE(same_image(show.rig.labels(), reference.labels)) << frame;
  }
  EXPECT_GT(show.overlap(), 0.96);
}

TEST_P(Foreground, TakesFramesOfAnyShape) {
  Show show(device());
  for (const Size2 size : {Size2{1, 1}, {2, 300}, {5000, 3}, {33, 17}, {38, 17}, {33, 17}}) {
    for (u32 frame = 0; frame < 3; ++frame) {
      if (frame == 2) show.rig.assets.background = new_stamp();
      EXPECT_EQ(show.rig.labels_of(patterns::noise(size, frame)).size, size);
    }
  }
}

}  // namespace
}  // namespace voxscope::test
