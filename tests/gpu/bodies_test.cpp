#include <cmath>
#include <numeric>

#include "gpu/scenes/figures/bodies/beads.hpp"
#include "tests/gpu/bodies_fixture.hpp"

namespace voxscope::test {
namespace {

using patterns::Dancer;
using patterns::DanceShot;

ON_BOTH_BACKENDS(BodiesTest);

/// The IoU of a figure with the dancer. A figure's place on the stage is no distance, so their centres are
/// put at the same depth, and their soles at the same height.
double overlap_with(const Dancer& dancer, const DanceShot& shot, const Solid& solid) {
  const Size3 size = solid.model.size;
  const float pixels = static_cast<float>(shot.picture.size.width) / static_cast<float>(size.x);
  const float cube_m = pixels * dancer.hips().z / shot.camera.fx;
  const Vec3f middle = dancer.hips() - Vec3f{0, 0.1F, 0};
  const Vec2f centre = shot.camera.project(middle);
  const Vec3i first =
      floored(Vec3f{centre.x / pixels, -centre.y / pixels, 0} - Vec3f{1.1F, 1.3F, 0.5F} * (1 / cube_m));
  const Vec3i count = floored(Vec3f{2.2F, 2.6F, 1.3F} * (1 / cube_m));
  std::vector<Vec3i> truth;
  for (int y = first.y; y < first.y + count.y; ++y) {
    for (int x = first.x; x < first.x + count.x; ++x) {
      const Vec2f pixel{(static_cast<float>(x) + 0.5F) * pixels - 0.5F,
                        -(static_cast<float>(y) + 0.5F) * pixels - 0.5F};
      const Vec3i nearest = floored({pixel.x + 0.5F, pixel.y + 0.5F, 0});
      if (!whole(shot.picture.size).contains(nearest.x, nearest.y) ||
          shot.people->keys(nearest.x, nearest.y) == 0)
        continue;
      for (int z = first.z; z < first.z + count.z; ++z)
        if (dancer.contains(shot.camera.ray(pixel.x, pixel.y) * (middle.z - static_cast<float>(z) * cube_m)))
          truth.push_back({x, y, z});
    }
  }
  double depth = 0;
  for (const auto& voxel : solid.model.voxels)
    depth += voxel.z / static_cast<double>(solid.model.voxels.size());
  for (const Vec3i at : truth) depth -= at.z / static_cast<double>(truth.size());
  const Vec3i shift{0, std::ranges::min(solid.model.voxels, {}, &VoxelModel::Voxel::y).y - truth.front().y,
                    static_cast<int>(std::lround(depth))};
  const auto both =
      static_cast<double>(std::ranges::count_if(truth, [&](Vec3i at) { return solid.has(at + shift); }));
  return both / (static_cast<double>(truth.size() + solid.model.voxels.size()) - both);
}

TEST_P(BodiesTest, TheFigureHasTheDancersVolume) {
  constexpr Size2 kDemo{640, 480};
  for (const auto& [time_s, size] : {std::pair{0.0, kDemo},
                                     {1.4, kDemo},
                                     {2.2, {400, 520}},
                                     {3.7, {800, 450}},
                                     {5.9, kDemo},
                                     {6.9, {333, 301}}}) {
    restart();
    // The dancer is as many cubes tall as in the demo by default.
    settings().cubes = 192 * size.width / size.height;
    const DanceShot shot = shot_at(time_s, size);
    const double overlap = overlap_with(Dancer(time_s), shot, solid_of(shot));
    RecordProperty(std::to_string(time_s), std::to_string(overlap));
    EXPECT_GT(overlap, 0.75) << "at " << time_s << " s";
  }
}

TEST_P(BodiesTest, AHandBeforeTheChestOrTheFaceHasAirBehindIt) {
  for (const auto& [time_s, hand] :
       {std::pair{kHandBeforeChest, BodyPart::LeftHand}, {kHandBeforeFace, BodyPart::RightHand}}) {
    restart();
    const DanceShot shot = shot_at(time_s);
    const Solid body = solid_of(shot);
    const std::vector<Range<int>> runs = body.runs(column_of(shot, hand, 9));
    ASSERT_EQ(runs.size(), 2U) << time_s;
    EXPECT_GE(runs[1].low - runs[0].high, 5) << "a cube is 2 cm";
    EXPECT_EQ(body.pieces(), 1);
  }
}

TEST_P(BodiesTest, AMirroredPictureGivesTheMirroredBody) {
  const DanceShot shot = shot_at(kHandBeforeChest);
  const Solid plain = solid_of(shot);
  restart();
  settings().input.mirror = true;
  const Solid mirrored = solid_of(shot);
  const auto both = std::ranges::count_if(plain.model.voxels, [&](const auto& voxel) {
    return mirrored.has({kDanceCubes - 1 - voxel.x, voxel.y, voxel.z});
  });
  EXPECT_GT(both,
            0.95 * static_cast<double>(greater(plain.model.voxels.size(), mirrored.model.voxels.size())));
}

TEST_P(BodiesTest, FromTheFrontItFillsTheOutline) {
  const DanceShot shot = shot_at(kArmsOut);
  const Solid body = solid_of(shot);
  double both = 0, either = 0;
  const Vec3i corner = column_of(shot, {0.5F, 0.5F});
  for (int y = 0; y < kDanceFrame.height / 2; ++y) {
    for (int x = 0; x < kDanceCubes; ++x) {
      const bool is_outline = shot.people->keys(2 * x, 2 * y) != 0,
                 is_figure = !body.runs(corner + Vec3i{x, -y, 0}).empty();
      both += is_outline && is_figure ? 1 : 0, either += is_outline || is_figure ? 1 : 0;
    }
  }
  EXPECT_GT(both / either, 0.85);
}

TEST_P(BodiesTest, WithoutItsHandsAndFaceItIsStillOnePieceWithFlatHands) {
  const DanceShot shot = shot_at(kHandBeforeChest);
  const Vec3i knuckle = column_of(shot, BodyPart::LeftHand, 9);
  for (const BodyPart part : {BodyPart::Face, BodyPart::LeftHand, BodyPart::RightHand})
    shot.people->slots[0][part].clear();
  const Solid body = solid_of(shot);
  EXPECT_EQ(body.pieces(), 1);
  const std::vector<Range<int>> runs = body.runs(knuckle);
  ASSERT_EQ(runs.size(), 2U);
  EXPECT_LE(runs[1].high - runs[1].low, 3);
}

TEST_P(BodiesTest, AnArmThatTheLandmarksDoNotSupportAddsNothing) {
  // One that is barely visible, and one that is raised where no hand is found.
  for (const auto& [visibility, drop] : {std::pair{0.55F, 20.0F}, {0.9F, -5.0F}}) {
    restart();
    const DanceShot shot = shot_at(kLeftArmDown);
    shot.people->slots[0][BodyPart::LeftHand].clear();
    std::vector<Landmark>& pose = pose_in(shot);
    for (const int point : {13, 15, 17, 19, 21}) {
      const float bones = point == 13 ? 1 : 2;
      pose[point] = {beside(pose[11], 28 * bones, drop * bones),
                     pose[11].metres + Vec3f{0.28F, drop / 100, -0.03F} * bones, visibility};
    }
    const Solid body = solid_of(shot);
    EXPECT_TRUE(body.runs(column_of(shot, BodyPart::Pose, 13)).empty()) << visibility;
    EXPECT_TRUE(body.runs(column_of(shot, BodyPart::Pose, 15)).empty()) << visibility;
    EXPECT_FALSE(body.runs(column_of(shot_at(kLeftArmDown), BodyPart::Pose, 13)).empty())
        << "the outline's arm";
    EXPECT_EQ(body.pieces(), 1);
  }
}

TEST_P(BodiesTest, AHandIsGuessedOnlyAtAWristThatIsSeen) {
  for (const float visibility : {0.55F, 1.0F}) {
    restart();
    const DanceShot shot = shot_at(kLeftArmDown);
    shot.people->slots[0][BodyPart::LeftHand].clear();
    std::vector<Landmark>& pose = pose_in(shot);
    pose[15].visibility = visibility;
    // The knuckles point outwards, where the outline has nothing.
    for (const int point : {17, 19}) pose[point].pixel = beside(pose[15], 9, -3);
    const Solid body = solid_of(shot);
    EXPECT_EQ(body.runs(column_of(shot, beside(pose[15], 9, -1))).empty(), visibility < 1);
    EXPECT_EQ(body.pieces(), 1);
  }
}

TEST_P(BodiesTest, OnlyKneesThatAreClearlySeenBendInDepth) {
  const auto ahead = [&](float visibility) {
    restart();
    const DanceShot shot = shot_at(kArmsOut);
    for (const int knee : {25, 26})
      pose_in(shot)[knee].metres.z -= 0.3F, pose_in(shot)[knee].visibility = visibility;
    const Solid body = solid_of(shot);
    return body.runs(column_of(shot, BodyPart::Pose, 25)).at(0).low -
           body.runs(column_of(shot, BodyPart::Pose, 27)).at(0).low;
  };
  EXPECT_LE(std::abs(ahead(0.6F)), 2) << "a cube is 2 cm";
  EXPECT_GE(ahead(1), 5);
}

TEST_P(BodiesTest, AForearmThatPointsAtTheCameraIsNotAsWideAsWhatIsBehindIt) {
  const DanceShot shot = shot_at(kArmsOut);
  shot.people->slots[0][BodyPart::LeftHand].clear();
  std::vector<Landmark>& pose = pose_in(shot);
  for (const int point : {15, 17, 19, 21})
    pose[point] = {beside(pose[13], 2, 0), pose[13].metres + Vec3f{0.02F, 0, -0.25F}, 1};
  set_outline(shot, pose[13].pixel, {6, 6}, 1);
  const Solid body = solid_of(shot);
  const Vec3i elbow = column_of(shot, BodyPart::Pose, 13);
  const int middle = body.runs(elbow).at(0).low + 9;
  const auto section = std::ranges::count_if(body.model.voxels, [&](const auto& voxel) {
    return voxel.z == middle && std::abs(voxel.x - elbow.x) < 7 && std::abs(voxel.y - elbow.y) < 7;
  });
  EXPECT_NEAR(static_cast<double>(section), 11, 5) << "a circle 7.5 cm across has 11 cubes";
}

TEST(Beads, AForearmThatIsFoldedBackIsNotAsWideAsBothBones) {
  using namespace bodies;
  const auto radius_towards = [](Vec3f wrist) {
    const Size3 extent{kBeads, kArmBones};
    const std::vector<Widths> widths(extent.count(), Widths{{1.6F, 1.6F}, {1, 1}});
    std::vector<Ball> beads(extent.count());
    const PlaceBead place{{Rod{{{0, 30, 0}, 4}, {{}, 4}}, Rod{{{}, 4}, {wrist, 4}}},
                          {widths.data(), extent, kBeads * sizeof(Widths)},
                          {},
                          {beads.data(), extent, kBeads * sizeof(Ball)}};
    place(4, 1);
    return beads[kBeads + 4].radius;
  };
  EXPECT_NEAR(radius_towards({0, -25, 0}), 1.6 * 4, 0.01) << "a wide sleeve";
  EXPECT_LT(radius_towards({15, 20, 0}), 1.2 * 4);
}

TEST_P(BodiesTest, ARaggedOutlineGivesOnePieceWithoutWhiskers) {
  for (const double time_s : {kHandBeforeChest, kLeftArmDown, kArmsOut, kHandBeforeFace}) {
    restart();
    const DanceShot shot = shot_at(time_s);
    const std::vector<Landmark>& pose = pose_in(shot);
    u32 count = 0;
    const auto noise = [&] { return static_cast<float>(patterns::hash(++count, 0, 0) % 21) - 10; };
    for (int patch = 0; patch < 60; ++patch)
      set_outline(shot, beside(pose[11 + patch % 16], noise(), noise()), {2, 2}, patch % 3 == 0 ? 0 : 1);
    set_outline(shot, pose[11].pixel, {7, 9}, 0);
    set_outline(shot, pose[25].pixel, {30, 1}, 1);
    const Solid body = solid_of(shot);
    EXPECT_EQ(body.pieces(), 1) << time_s;
    EXPECT_TRUE(body.runs(column_of(shot, beside(pose[25], 26, 0))).empty()) << time_s;
  }
}

TEST_P(BodiesTest, SomebodyAtTheFramesSideIsRoundedOff) {
  const DanceShot shot(std::array{Dancer(kArmsOut, {-1.55F, 1.05F, 2.9F})}, kDanceFrame);
  const Solid body = solid_of(shot);
  const int row = column_of(shot, BodyPart::Pose, 23).y + 10;
  const auto depth = [&](int x) {
    const Range<int> run = body.runs({x, row, 0}).at(0);
    return run.high - run.low + 1;
  };
  EXPECT_LT(depth(0), 0.7 * depth(5));
}

TEST_P(BodiesTest, AHandWhoseElbowIsBeyondTheFramesSideDoesNotFloat) {
  const DanceShot shot(std::array{Dancer(kHandBeforeChest, {1.25F, 1.05F, 2.9F})}, kDanceFrame);
  pose_in(shot)[13].pixel.x = kDanceFrame.width + 20;
  ASSERT_LT(pose_in(shot)[15].pixel.x, kDanceFrame.width - 4);
  EXPECT_EQ(solid_of(shot).pieces(), 1);
}

TEST_P(BodiesTest, PeopleStandOnTheFloorAndTheFartherIsBehind) {
  for (const int far : {0, 1}) {
    restart();
    std::array dancers{Dancer(kArmsOut, {0.22F, 1.05F, 2.9F}), Dancer(kArmsOut, {0.22F, 1.05F, 2.9F})};
    dancers.at(far) = Dancer(4, {-0.15F, 1.05F, 4.2F});
    const DanceShot shot(dancers, kDanceFrame);
    const Solid both = solid_of(shot);
    const auto hip = [&](int slot, int point) {
      return both.runs(column_of(shot, BodyPart::Pose, point, slot));
    };
    EXPECT_LT(hip(far, 24).at(0).high, hip(1 - far, 23).at(0).low);
    for (int slot = 0; slot < 2; ++slot) {
      const auto is_sole = [&](const auto& voxel) {
        return voxel.y <= kFloorCubes &&
               std::abs(voxel.x - column_of(shot, BodyPart::Pose, 27 + slot, slot).x) < 20 &&
               (voxel.z <= hip(far, 24).at(0).high) == (slot == far);
      };
      EXPECT_TRUE(std::ranges::any_of(both.model.voxels, is_sole)) << slot;
    }
  }
}

TEST_P(BodiesTest, SomebodyWhoIsLostEasesOut) {
  const auto whole_body = static_cast<double>(solid_of(shot_at(kArmsOut)).model.voxels.size());
  const DanceShot empty({}, kDanceFrame);
  double left = 1;
  for (int frame = 0; frame < 24; ++frame) {
    const double now = static_cast<double>(solid_of(empty).model.voxels.size()) / whole_body;
    EXPECT_NEAR(now, left, 0.3) << frame;
    left = now;
  }
  EXPECT_EQ(left, 0);
}

TEST_P(BodiesTest, AnArmThatIsLostEasesBack) {
  const DanceShot shot = shot_at(kHandBeforeChest);
  const auto reach = [&] {
    return std::ranges::max(solid_of(shot).model.voxels, {}, &VoxelModel::Voxel::z).z;
  };
  const int first = reach();
  Person& person = shot.people->slots[0];
  person[BodyPart::LeftHand].clear();
  for (const int point : {13, 15, 17, 19, 21}) person[BodyPart::Pose][point].visibility = 0;
  int last = first;
  for (int frame = 0; frame < 20; ++frame) {
    const int now = reach();
    EXPECT_NEAR(now, last, 4) << frame;
    last = now;
  }
  EXPECT_LT(last, first - 6);
}

TEST_P(BodiesTest, SomebodyWhoKeepsStillDoesNotShimmer) {
  const DanceShot still = shot_at(kHandBeforeChest);
  std::optional<Solid> before;
  for (u32 frame = 0; frame < 14; ++frame) {
    DanceShot shot = still;
    shot.people = std::make_shared<KnownPeople>(*still.people);
    u32 count = 0;
    const auto noise = [&](float most) {
      return most * (static_cast<float>(patterns::hash(++count, frame, 1) % 201) / 100 - 1);
    };
    for (std::vector<Landmark>& part : shot.people->slots[0].parts) {
      for (Landmark& point : part)
        point.pixel.x += noise(0.3F), point.pixel.y += noise(0.3F), point.metres.z += noise(0.003F);
    }
    show(shot);
    if (frame < 10) continue;
    Solid now = solid();
    if (before) {
      const auto changed = std::ranges::count_if(
          now.model.voxels, [&](const auto& voxel) { return !before->has({voxel.x, voxel.y, voxel.z}); });
      EXPECT_LT(changed, now.model.voxels.size() / 500) << frame;
    }
    before = std::move(now);
  }
}

TEST_P(BodiesTest, MeasuredDepthShapesTheFront) {
  const DanceShot shot = shot_at(4);
  const Vec2f belly = shot.camera.project(Dancer(4).hips() - Vec3f{0, 0.15F, 0});
  const auto bulge = [&](float metres) {
    restart();
    const auto measured = patterns::draw<float>(kDanceFrame, [&](int x, int y) {
      return shot.metres(x, y) -
             (std::hypot(static_cast<float>(x) - belly.x, static_cast<float>(y) - belly.y) < 5 ? metres : 0);
    });
    const Range<int> trunk = solid_of(shot, &measured).runs(column_of(shot, belly)).at(0);
    return trunk.high - trunk.low;
  };
  EXPECT_NEAR(bulge(0.08F) - bulge(0), 4, 1) << "a cube is 2 cm";
}

TEST_P(BodiesTest, PickingABodyGivesItsPixel) {
  const DanceShot shot = shot_at(kArmsOut);
  const Vec3i column = column_of(shot, BodyPart::Pose, joint::kNose);
  const int front = solid_of(shot).runs(column).back().high;
  rig_->scene({320, 240});
  const Vec2f position =
      rig_->report.camera.project(Vec3i{column.x, column.y, front}.as<float>() + thrice(0.5F)).value();
  const Vec2i pixel = rig_->pipeline().pick(position).value().pixel.value();
  EXPECT_NEAR(pixel.x, shot.people->slots[0][BodyPart::Pose][joint::kNose].pixel.x, 4);
  EXPECT_NEAR(pixel.y, shot.people->slots[0][BodyPart::Pose][joint::kNose].pixel.y, 4);
}

TEST_P(BodiesTest, AbsurdLandmarksAndTinyStagesDoNoHarm) {
  const DanceShot sound = shot_at(kHandBeforeChest, {64, 48});
  u32 count = 0;
  for (const int cubes : {8, 64}) {
    settings().cubes = cubes;
    for (const float wildness : {0.0F, 1.0F, 30.0F, 1e5F, 1e30F, NAN, -1.0F}) {
      DanceShot shot = sound;
      shot.people = std::make_shared<KnownPeople>(*sound.people);
      const auto noise = [&] {
        return wildness * (static_cast<float>(patterns::hash(++count, 0, 0) % 201) / 100 - 1);
      };
      for (std::vector<Landmark>& part : shot.people->slots[0].parts) {
        for (Landmark& point : part)
          point = wildness < 0 ? Landmark{}
                               : Landmark{{point.pixel.x + noise(), point.pixel.y + noise()},
                                          point.metres + thrice(noise() / 1e5F),
                                          1};
      }
      show(shot, &shot.metres);
      EXPECT_EQ(rig_->scene({32, 24}).size, (Size2{32, 24}));
    }
  }
  for (int frame = 0; frame < 40; ++frame) show(sound);
  EXPECT_GT(overlap_with(Dancer(kHandBeforeChest), sound, solid()), 0.4) << "it recovers";
}

}  // namespace
}  // namespace voxscope::test
