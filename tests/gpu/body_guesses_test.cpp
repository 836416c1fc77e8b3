// The shapes of what has no clear landmarks. bodies_test.cpp gives the fixture its backends.

#include "tests/gpu/bodies_fixture.hpp"

namespace voxscope::test {
namespace {

using patterns::Dancer;
using patterns::DanceShot;

int depth_at(const Solid& body, Vec3i column) {
  int cubes = 0;
  for (const Range<int> run : body.runs(column)) cubes += run.high - run.low + 1;
  return cubes;
}

Vec2f between_knees(const DanceShot& shot) {
  return beside(pose_in(shot)[25], (pose_in(shot)[26].pixel.x - pose_in(shot)[25].pixel.x) / 2, 0);
}

void hide_legs(const DanceShot& shot) {
  for (int point = 25; point < kPosePoints; ++point) pose_in(shot)[point].visibility = 0.1F;
}

/// With a pose alone, whose left hand is before the chest.
DanceShot bare_shot() {
  DanceShot shot = shot_at(kHandBeforeChest);
  for (const BodyPart part : {BodyPart::Face, BodyPart::LeftHand, BodyPart::RightHand})
    shot.people->slots[0][part].clear();
  return shot;
}

/// The same outline, taken for somebody's back.
DanceShot reversed_shot() {
  DanceShot shot = bare_shot();
  std::vector<Landmark>& pose = pose_in(shot);
  for (int left = joint::kLeftEar; left < kPosePoints; left += 2) std::swap(pose[left], pose[left + 1]);
  for (Landmark& point : pose) point.metres.z = -point.metres.z;
  return shot;
}

TEST_P(BodiesTest, ASkirtIsRound) {
  const DanceShot shot = shot_at(kHandBeforeChest);
  const Vec2f hem = between_knees(shot), middle{hem.x, hem.y - 12};
  set_outline(shot, {hem.x, hem.y - 18}, {30, 20}, 1);
  const Solid body = solid_of(shot);
  EXPECT_GE(depth_at(body, column_of(shot, middle)), 9) << "a cube is 2 cm";
  EXPECT_EQ(body.pieces(), 1);
}

TEST_P(BodiesTest, LegsThatOnlyTheOutlineShowsHaveAirBetweenThem) {
  const DanceShot shot = shot_at(kArmsOut);
  hide_legs(shot);
  const Solid body = solid_of(shot);
  const Vec2f gap = between_knees(shot);
  for (const float down : {0.0F, 10.0F}) EXPECT_EQ(depth_at(body, column_of(shot, {gap.x, gap.y + down})), 0);
  EXPECT_GT(depth_at(body, column_of(shot, BodyPart::Pose, 25)), 0);
}

TEST_P(BodiesTest, SomebodyBehindADeskGoesOnDownToTheFloor) {
  const DanceShot shot = shot_at(kArmsOut);
  hide_legs(shot);
  set_outline(shot, beside(pose_in(shot)[24], 0, 45), {60, 55}, 0);
  const Solid body = solid_of(shot);
  EXPECT_LE(std::ranges::min(body.model.voxels, {}, &VoxelModel::Voxel::y).y, kFloorCubes);
  EXPECT_EQ(body.pieces(), 1);
}

TEST_P(BodiesTest, AnArmThatANeighbourHidesHangsDown) {
  const std::array dancers{Dancer(kLeftArmDown, {0, 1.05F, 3.6F}),
                           Dancer(kHandBeforeChest, {0.4F, 1.05F, 2.6F})};
  const DanceShot shot(dancers, kDanceFrame);
  shot.people->slots[0][BodyPart::LeftHand].clear();
  std::vector<Landmark>& pose = pose_in(shot);
  for (const int point : {13, 15, 17, 19, 21}) pose[point].visibility = 0.3F;
  const Vec2f elbow = beside(pose[11], 3, 22);
  set_outline(shot, beside(pose[11], 12, 24), {15, 18}, 2);
  const Solid both = solid_of(shot);
  const Range<int> trunk = both.runs(column_of(shot, BodyPart::Pose, 24)).at(0);
  EXPECT_LT(both.runs(column_of(shot, elbow)).at(0).low, trunk.high);
}

TEST_P(BodiesTest, LongHairHidesTheNape) {
  const auto nape = [&](int hair) {
    restart();
    const DanceShot shot = shot_at(kHandBeforeChest);
    const Vec2f neck = beside(pose_in(shot)[joint::kNose], 0, 9);
    set_outline(shot, {neck.x, neck.y - 4}, {hair, 9}, 1);
    const Solid body = solid_of(shot);
    return body.runs(column_of(shot, neck)).at(0).low;
  };
  EXPECT_GE(nape(0) - nape(11), 2) << "a cube is 2 cm";
}

TEST_P(BodiesTest, AHandBeforeTheHairTakesNoBiteOutOfIt) {
  const DanceShot shot = shot_at(kHandBeforeChest);
  const Vec2f nose = pose_in(shot)[joint::kNose].pixel, hair{nose.x + 12, nose.y - 6};
  set_outline(shot, {nose.x, nose.y - 6}, {14, 7}, 1);
  const Range<int> before = solid_of(shot).runs(column_of(shot, hair)).at(0);
  std::vector<Landmark>& hand = shot.people->slots[0][BodyPart::LeftHand];
  const Vec2f knuckle = hand[9].pixel;
  for (Landmark& point : hand) point.pixel = beside(point, hair.x - knuckle.x, hair.y - knuckle.y);
  EXPECT_NEAR(solid_of(shot).runs(column_of(shot, hair)).at(0).low, before.low, 1);
}

TEST_P(BodiesTest, FromBehindAnUnseenHandIsBeforeTheBody) {
  const DanceShot shot = reversed_shot();
  std::vector<Landmark>& pose = pose_in(shot);
  // The network has it within the chest.
  for (const int point : {14, 16, 18, 20, 22})
    pose[point].metres.z = 0, pose[point].visibility = point == 14 ? 0.7F : 0.1F;
  const Solid body = solid_of(shot);
  const Vec3i wrist = column_of(shot, BodyPart::Pose, 16);
  EXPECT_LT(body.runs(wrist).at(0).low, body.runs(column_of(shot, BodyPart::Pose, 23)).at(0).low - 4);
  EXPECT_EQ(body.pieces(), 1);
}

TEST_P(BodiesTest, HalfAHeadAtTheFramesSideIsAsDeepAsAWholeOne) {
  const auto depth_of_head = [&](bool is_cut) {
    restart();
    const DanceShot shot(std::array{Dancer(kHandBeforeChest, {is_cut ? -1.6F : -1, 1.05F, 2.9F})},
                         kDanceFrame);
    shot.people->slots[0][BodyPart::Face].clear();
    const Vec2f ear = pose_in(shot)[joint::kLeftEar].pixel;
    int deepest = 0;
    const Solid body = solid_of(shot);
    for (Vec3i column = column_of(shot, ear); column.x >= 0 && column.x > column_of(shot, ear).x - 8;
         --column.x)
      deepest = greater(deepest, depth_at(body, column));
    return deepest;
  };
  EXPECT_NEAR(depth_of_head(true), depth_of_head(false), 1);
}

TEST_P(BodiesTest, APoseThatTurnsRoundBetweenTwoFramesIsBelievedOnlyIfItStays) {
  const DanceShot shot = bare_shot(), reversed = reversed_shot();
  const auto reach_of = [&](const DanceShot& shown) {
    const Solid body = solid_of(shown);
    return std::ranges::max(body.model.voxels, {}, &VoxelModel::Voxel::z).z -
           body.runs(column_of(shot, BodyPart::Pose, 24)).back().high;
  };
  const int forwards = reach_of(shot);
  for (int frame = 0; frame < 6; ++frame) EXPECT_NEAR(reach_of(reversed), forwards, 1) << frame;
  for (int frame = 0; frame < 14; ++frame) show(reversed);
  EXPECT_LT(reach_of(reversed), forwards - 6);
}

TEST_P(BodiesTest, SomebodyWhoIsLostWhileWalkingGoesOn) {
  const auto leftmost = [&] { return std::ranges::min(solid().model.voxels, {}, &VoxelModel::Voxel::x).x; };
  for (int frame = 0; frame < 20; ++frame)
    show({std::array{Dancer(kHandBeforeChest, Dancer::kSpot + Vec3f{0.02F * frame, 0, 0})}, kDanceFrame});
  const int last_seen = leftmost();
  for (int frame = 0; frame < 5; ++frame) show({{}, kDanceFrame});
  EXPECT_NEAR(leftmost() - last_seen, 5, 1) << "a cube is 2 cm";
}

}  // namespace
}  // namespace voxscope::test
