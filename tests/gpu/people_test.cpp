#include <gmock/gmock.h>

#include "tests/gpu/pipeline_fixture.hpp"
#include "tests/support/person.hpp"

namespace voxscope::test {
namespace {

/// A plain wall, whose light falls off to one side.
HostImage<Bgr> room_with(const std::vector<Sitter>& sitters, Size2 size = {320, 240}, float light = 1,
                         u32 grain = 0) {
  HostImage<Bgr> picture = patterns::draw<Bgr>(size, [&](int x, int y) {
    return Bgr{static_cast<u8>(220 - 150 * x / size.width), static_cast<u8>(200 - 120 * x / size.width),
               static_cast<u8>(120 + 40 * y / size.height)};
  });
  for (const Sitter& sitter : sitters) sitter.paint(picture);
  u32 index = 0;
  for (Bgr& pixel : picture.pixels) {
    for (u8& level : pixel)
      level = static_cast<u8>(clamped(level * light + patterns::hash(++index, 0, grain) % 7 - 3, 0.F, 255.F));
  }
  return picture;
}

double overlap(const HostImage<u32>& labels, u32 label, const Sitter& sitter) {
  int both = 0, either = 0;
  for (int y = 0; y < labels.size.height; ++y) {
    for (int x = 0; x < labels.size.width; ++x) {
      const bool is_found = labels(x, y) == label, is_true = sitter.covers(x, y);
      both += is_found && is_true ? 1 : 0;
      either += is_found || is_true ? 1 : 0;
    }
  }
  return static_cast<double>(both) / either;
}

float gap(const Landmark& landmark, Vec2f place) {
  return std::hypot(landmark.pixel.x - place.x, landmark.pixel.y - place.y);
}

class PeopleMode : public OnBackend {
 protected:
  void SetUp() override {
    OnBackend::SetUp();
    if (IsSkipped()) return;
    SKIP_WITHOUT_A_PERSON();
    rig_ = make_rig(device());
  }
  static std::unique_ptr<Rig> make_rig(Device& device) {
    auto rig = std::make_unique<Rig>(device);
    rig->settings.segments.mode = SegmentMode::People;
    rig->assets.models = load_models();
    return rig;
  }
  Rig& rig() { return *rig_; }
  std::vector<Person> people() {
    return *rig().pipeline().run({.segments = true, .landmarks = Landmarks::All}).people;
  }

  static constexpr Sitter kSitter{{170, 128}, 0.44F};

 private:
  std::unique_ptr<Rig> rig_;
};
ON_BOTH_BACKENDS(PeopleMode);

TEST_P(PeopleMode, FindsSomebodyInTheFirstFrameAtAnySizeTiltAndLight) {
  const std::vector<std::tuple<Size2, Sitter, float>> cases{{{160, 120}, {{90, 64}, 0.22F}, 1},
                                                            {{641, 363}, {{420, 215}, 0.7F, 20}, 1},
                                                            {{241, 320}, {{140, 193}, 0.5F}, 0.3F}};
  for (const auto& [size, sitter, light] : cases) {
    const HostImage<u32> labels = rig().labels_of(room_with({sitter}, size, light));
    EXPECT_EQ(rig().segments().size(), 1U) << size.width;
    EXPECT_GT(overlap(labels, 1, sitter), 0.88) << size.width;
  }
}

TEST_P(PeopleMode, FindsNobodyInOtherPicturesOfAnyShape) {
  EXPECT_THAT(rig().labels_of(patterns::landscape({320, 240})).pixels, ::testing::Each(0U));
  for (const Size2 size : {Size2{1, 1}, {2, 300}, {5000, 3}, {33, 70}})
    EXPECT_THAT(rig().labels_of(patterns::noise(size, 1)).pixels, ::testing::Each(0U));
  EXPECT_TRUE(people().empty());
}

TEST_P(PeopleMode, PeopleWhoTouchAreTwoSegmentsInRasterOrder) {
  const Sitter left{{130, 148}, 0.36F}, right{{250, 138}, 0.4F};
  // The picture ends above her helmet, which can pass for a head.
  const HostImage<u32> labels = rig().labels_of(room_with({left, right}, {380, 180}));
  ASSERT_EQ(rig().segments().size(), 2U);
  EXPECT_GT(overlap(labels, 1, right), 0.8);
  EXPECT_GT(overlap(labels, 2, left), 0.8);
  EXPECT_EQ(rig().segments()[0].class_index, -1);

  // Whoever is left after a filter is still known for who they are.
  const u32 on_the_left = rig().segments()[1].person;
  rig().settings.segments.roi = {0, 0, 140, 180};
  ASSERT_EQ(rig().segments().size(), 1U);
  EXPECT_EQ(rig().segments()[0].person, on_the_left);
  EXPECT_LE(rig().segments()[0].box.right(), 140);
}

TEST_P(PeopleMode, NeighboursKeepTheirOwnHeadsAndShowNoJointOnEachOther) {
  const std::vector<Sitter> row{{{110, 150}, 0.36F}, {{300, 152}, 0.36F}, {{205, 140}, 0.4F}};
  for (const float light : {1.0F, 0.4F}) {
    const std::unique_ptr<Rig> fresh = make_rig(device());
    for (u32 frame = 0; frame < 4; ++frame) {
      const HostImage<u32> labels = fresh->labels_of(room_with(row, {400, 184}, light, frame));
      const auto owner_of = [&](Vec2f pixel) {
        const int x = static_cast<int>(pixel.x), y = static_cast<int>(pixel.y);
        const u32 label = whole(labels.size).contains(x, y) ? labels(x, y) : 0;
        return label == 0 ? 0 : fresh->segments().at(label - 1).person;
      };
      const std::vector<Person> found = *fresh->pipeline().run({.segments = true}).people;
      ASSERT_EQ(found.size(), row.size()) << light << " in frame " << frame;
      for (const Person& person : found) {
        EXPECT_EQ(owner_of(person[BodyPart::Pose][joint::kNose].pixel), person.id);
        for (const Landmark& point : person[BodyPart::Pose]) {
          const u32 owner = owner_of(point.pixel);
          EXPECT_TRUE(owner == 0 || owner == person.id || point.visibility < 0.7F) << light << " " << frame;
        }
      }
    }
  }
}

TEST_P(PeopleMode, APortraitOnSomebodysChestIsNotAnotherPerson) {
  const Sitter wearer{{340, 250}, 1}, print{{290, 370}, 0.3F};
  rig().push(room_with({wearer, print}, {600, 440}));
  EXPECT_EQ(rig().segments().size(), 1U);
}

TEST_P(PeopleMode, FollowsSomebodyWithoutLagAndLetsThemGo) {
  Sitter sitter = kSitter;
  for (int frame = 0; frame < 6; ++frame, sitter.centre.x += 7) {
    EXPECT_GT(overlap(rig().labels_of(room_with({sitter})), 1, sitter), 0.88) << frame;
    const std::vector<Person> found = people();
    ASSERT_EQ(found.size(), 1U);
    EXPECT_EQ(found[0].id, 1U);
    EXPECT_LT(gap(found[0][BodyPart::Pose][joint::kNose], sitter.place_of(Sitter::kNose)), 6) << frame;
    EXPECT_LT(gap(found[0][BodyPart::Face].at(1), sitter.place_of(Sitter::kNose)), 3) << frame;
  }
  EXPECT_THAT(rig().labels_of(room_with({})).pixels, ::testing::Each(0U));
}

TEST_P(PeopleMode, AFaceIsNotLeftBehindByAHeadThatJumps) {
  Sitter sitter = kSitter;
  for (const float jump : {0.0F, 55.0F, -70.0F, 85.0F}) {
    sitter.centre.y += jump * sitter.scale;
    rig().push(room_with({sitter}));
    EXPECT_LT(gap(people().at(0)[BodyPart::Face].at(1), sitter.place_of(Sitter::kNose)), 20 * sitter.scale)
        << jump;
  }
}

TEST_P(PeopleMode, SomebodyWhoKeepsStillDoesNotFlicker) {
  HostImage<u32> before;
  Vec2f nose;
  for (u32 frame = 0; frame < 10; ++frame) {
    const HostImage<u32> labels = rig().labels_of(room_with({kSitter}, {320, 240}, 0.6F, frame));
    const Landmark now = people().at(0)[BodyPart::Pose][joint::kNose];
    if (frame > 4) {
      const auto changed =
          patterns::draw<u8>(labels.size, [&](int x, int y) { return labels(x, y) != before(x, y); });
      EXPECT_LT(std::ranges::count(changed.pixels, 1), 20) << frame;
      EXPECT_LT(gap(now, nose), 0.3) << frame;
    }
    before = labels, nose = now.pixel;
  }
}

TEST_P(PeopleMode, LooksForNewcomersBySecondsAndNotByFrames) {
  const Sitter small{{100, 176}, 0.25F};
  for (const int fps : {4, 1000}) {
    Timeline timeline;
    const Stamp epoch = new_stamp();
    for (int frame = 0; frame <= 2; ++frame) {
      const HostImage<Bgr> picture = room_with(frame == 0 ? std::vector<Sitter>{} : std::vector{small});
      rig().pipeline().show({{{patterns::frame_of(picture)}, {epoch, frame}, 1.0 * frame / fps},
                             timeline.place({epoch, frame})});
      const std::size_t count = rig().segments().size();
      if (frame == 2) {
        EXPECT_EQ(count, fps == 4 ? 1U : 0U) << fps;
      }
    }
  }
}

TEST_P(PeopleMode, WhereFramesAreDroppedAFaceIsCarriedAlongBetweenItsUpdates) {
  Timeline timeline;
  Sitter sitter = kSitter;
  std::vector<float> widths;
  for (const int frame : {0, 2, 4}) {
    const HostImage<Bgr> picture = room_with({sitter});
    rig().pipeline().show(
        {{{patterns::frame_of(picture)}, {0, frame}, frame / 30.0}, timeline.place({0, frame})});
    const std::vector<Landmark> face = people().at(0)[BodyPart::Face];
    EXPECT_LT(gap(face.at(1), sitter.place_of(Sitter::kNose)), 4) << frame;
    widths.push_back(gap(face[234], face[454].pixel));
    sitter.centre.x += 8, sitter.scale *= 1.04F;
  }
  EXPECT_NEAR(widths[1], widths[0], 0.01);
  EXPECT_GT(widths[2], widths[0] * 1.04);
}

TEST_P(PeopleMode, TheOutlineLiesOnThePicturesEdge) {
  // Her orange suit against the blue wall, where a texel of the network's mask is several pixels wide.
  const Sitter sitter{{400, 380}, 1.2F};
  const HostImage<u32> labels = rig().labels_of(room_with({sitter}, {800, 640}));
  std::vector<int> errors;
  for (int y = 420; y < 620; ++y) {
    int found = 0, truth = 0;
    while (found < 400 && labels(found, y) == 0) ++found;
    while (!sitter.covers(truth, y)) ++truth;
    errors.push_back(std::abs(found - truth));
  }
  std::ranges::sort(errors);
  EXPECT_LE(errors[errors.size() * 3 / 4], 1);
}

TEST_P(PeopleMode, AnotherPhotographIsSearchedAtOnce) {
  rig().labels_of(patterns::landscape({320, 240}));
  EXPECT_GT(overlap(rig().labels_of(room_with({kSitter})), 1, kSitter), 0.88);
}

TEST_P(PeopleMode, LeftIsThePersonsOwnInAMirrorToo) {
  rig().push(room_with({kSitter}));
  for (const bool mirror : {false, true}) {
    rig().settings.input.mirror = mirror;
    const Person person = people().at(0);
    Vec2f eye = kSitter.place_of(Sitter::kLeftEye);
    if (mirror) eye.x = 319 - eye.x;
    EXPECT_LT(gap(person[BodyPart::Pose][joint::kLeftEye], eye), 5) << mirror;
    const Landmark* shoulders = &person[BodyPart::Pose][joint::kLeftShoulder];
    EXPECT_NEAR(shoulders[0].metres.x - shoulders[1].metres.x, mirror ? -0.35 : 0.35, 0.1);
    EXPECT_LT(shoulders[0].metres.y, -0.3) << "they are above the hips";
    // The tip of the nose is nearer than the side of the head.
    EXPECT_NEAR(person[BodyPart::Face].at(454).metres.z - person[BodyPart::Face].at(1).metres.z, 0.09, 0.04);
  }
}

TEST_P(PeopleMode, FacesAndHandsCostNothingUntilTheyAreAskedFor) {
  rig().push(room_with({kSitter}));
  const Person plain = rig().pipeline().run({.segments = true}).people->at(0);
  EXPECT_EQ(plain[BodyPart::Pose].size(), std::size_t{kPosePoints});
  EXPECT_TRUE(plain[BodyPart::Face].empty());
  const std::size_t held = device().bytes_held();
  EXPECT_EQ(people().at(0)[BodyPart::Face].size(), std::size_t{kFacePoints});
  EXPECT_GT(device().bytes_held(), held + 1000000) << "their networks have only now been loaded";
}

TEST_P(PeopleMode, TheViewDrawsLandmarksWhereTheyAre) {
  rig().push(room_with({kSitter}));
  const Vec2f shoulder = people().at(0)[BodyPart::Pose][joint::kLeftShoulder].pixel;
  PictureRequest request{.origin = {40, 20}, .scale = 0.5F};
  const HostImage<Rgba> plain = rig().picture(request, {500, 400});
  request.landmarks = true;
  const HostImage<Rgba> marked = rig().picture(request, {500, 400});
  const int x = static_cast<int>(2 * (shoulder.x + 0.5F - 40)),
            y = static_cast<int>(2 * (shoulder.y + 0.5F - 20));
  EXPECT_NE(marked(x, y), plain(x, y));
  EXPECT_EQ(marked(x + 30, y - 60), plain(x + 30, y - 60));
}

TEST_P(PeopleMode, RepeatsAndStepsBackGiveTheSameAndTheCpuNearly) {
  const auto cpu = make_test_device(Backend::Cpu);
  const std::unique_ptr<Rig> fresh = make_rig(*cpu);
  Timeline timeline;
  std::map<int, std::pair<HostImage<u32>, std::vector<Person>>> first;
  for (const int frame : {0, 1, 2, 2, 1, 2}) {
    const HostImage<Bgr> picture = room_with({{{160 + 5.F * frame, 128}, 0.44F}});
    rig().pipeline().show(
        {{{patterns::frame_of(picture)}, {0, frame}, frame / 30.0}, timeline.place({0, frame}, 9)});
    const std::pair found{rig().labels(), people()};
    const auto [earlier, is_new] = first.try_emplace(frame, found);
    EXPECT_TRUE(found == earlier->second) << frame;
    if (!is_new || !device().is_cuda()) continue;
    const HostImage<u32> expected = fresh->labels_of(picture);
    const auto differs =
        patterns::draw<u8>(picture.size, [&](int x, int y) { return found.first(x, y) != expected(x, y); });
    EXPECT_LT(std::ranges::count(differs.pixels, 1), std::ranges::count(expected.pixels, 1U) / 200) << frame;
  }
}

}  // namespace
}  // namespace voxscope::test
