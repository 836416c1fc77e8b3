// The colours of what the camera cannot see. bodies_test.cpp gives the fixture its backends.

#include "tests/gpu/bodies_fixture.hpp"

namespace voxscope::test {
namespace {

using patterns::Dancer;
using patterns::DanceShot;

TEST_P(BodiesTest, FairHairWithDarkStrandsIsFairFromBehind) {
  DanceShot shot = shot_at(kArmsOut);
  const Vec2f nose = pose_in(shot)[joint::kNose].pixel;
  shot.picture = patterns::draw<Bgr>(kDanceFrame, [&](int x, int y) {
    const bool is_hair =
        shot.people->keys(x, y) != 0 && static_cast<float>(y) < nose.y && shot.picture(x, y)[2] < 100;
    return !is_hair ? shot.picture(x, y) : (x / 2 % 4 == 0 ? Bgr{15, 25, 35} : Bgr{60, 170, 190});
  });
  const Solid body = solid_of(shot);
  const Vec3i column = column_of(shot, BodyPart::Pose, joint::kLeftEye);
  const Rgba back = body.colour({column.x, column.y, body.runs(column).at(0).low});
  EXPECT_GT(back.green, 130);
  EXPECT_LT(back.blue, 80) << "skin has more";
}

TEST_P(BodiesTest, AGuessedHandOrFaceTakesNoColourOfTheClothes) {
  DanceShot shot = shot_at(kHandBeforeChest);
  const Vec3i knuckle = column_of(shot, BodyPart::LeftHand, 9);
  for (const BodyPart part : {BodyPart::Face, BodyPart::LeftHand, BodyPart::RightHand})
    shot.people->slots[0][part].clear();
  std::ranges::fill(shot.picture.pixels, Bgr{150, 130, 120});
  const Solid body = solid_of(shot);
  const Rgba hand = body.colour({knuckle.x, knuckle.y, body.runs(knuckle).back().high});
  EXPECT_GT(hand.red, hand.blue + 40);
}

TEST_P(BodiesTest, TheBackHasHairAndNoPrint) {
  const DanceShot shot = shot_at(kArmsOut);
  const Solid body = solid_of(shot);
  const auto back_of = [&](Vec3i column) {
    return body.colour({column.x, column.y, body.runs(column).at(0).low});
  };
  for (const int point : {joint::kNose, joint::kLeftEye, joint::kRightEye})
    EXPECT_LT(back_of(column_of(shot, BodyPart::Pose, point)).red, 100) << "skin has 200, and hair 60";
  const Vec3i chest =
      column_of(shot, shot.camera.project(Dancer(kArmsOut).hips() - Vec3f{-0.03F, 0.33F, 0.1F}));
  EXPECT_GT(body.colour({chest.x, chest.y, body.runs(chest).at(0).high}).green, 170);
  EXPECT_LT(back_of(chest).green, 70);
}

TEST_P(BodiesTest, AnOutlineThatIsTooWideBringsNoColourOfTheRoom) {
  const DanceShot shot = shot_at(kArmsOut);
  const HostImage<u8> exact = shot.people->keys;
  shot.people->keys = patterns::draw<u8>(kDanceFrame, [&](int x, int y) {
    return exact(x, y) | exact(greater(x - 1, 0), y) | exact(lesser(x + 1, kDanceFrame.width - 1), y) |
           exact(x, lesser(y + 1, kDanceFrame.height - 1));
  });
  const VoxelModel model = solid_of(shot).model;
  const auto is_green = [](const auto& voxel) {
    return voxel.colour.green > greater(voxel.colour.red, voxel.colour.blue) + 5;
  };
  EXPECT_LT(std::ranges::count_if(model.voxels, is_green), model.voxels.size() / 500);
}

TEST_P(BodiesTest, TheChestBehindAHandIsAsItWasLastSeen) {
  DanceShot shot = shot_at(kHandBeforeChest), bare = shot_at(kHandBeforeChest);
  const Vec2f palm = shot.people->slots[0][BodyPart::LeftHand][9].pixel;
  // The same picture with the arm held down, as far as the landmarks tell, and a blue badge where the hand
  // was.
  Person& person = bare.people->slots[0];
  person[BodyPart::LeftHand].clear();
  for (const int point : {15, 17, 19, 21}) {
    person[BodyPart::Pose][point] = person[BodyPart::Pose][13];
    person[BodyPart::Pose][point].pixel.y += point == 15 ? 22 : 30;
    person[BodyPart::Pose][point].metres.y += point == 15 ? 0.22F : 0.3F;
  }
  bare.picture = patterns::draw<Bgr>(kDanceFrame, [&](int x, int y) {
    return std::hypot(static_cast<float>(x) - palm.x, static_cast<float>(y) - palm.y) < 5
               ? Bgr{255, 0, 0}
               : shot.picture(x, y);
  });
  show(bare);
  for (int frame = 0; frame < 5; ++frame) show(shot);
  const Solid body = solid();
  const Vec3i column = column_of(shot, palm);
  const Rgba hidden = body.colour({column.x, column.y, body.runs(column).at(0).high});
  EXPECT_GT(hidden.blue, 200);
  EXPECT_LT(hidden.red, 50);
}

TEST_P(BodiesTest, ADimPatternOnSomebodyWhoMovesIsNotSmeared) {
  for (int frame = 0; frame < 4; ++frame) {
    DanceShot shot(std::array{Dancer(kArmsOut, Dancer::kSpot + Vec3f{0.06F * frame, 0, 0})}, kDanceFrame);
    const Vec2f belly = beside(pose_in(shot)[24], 8, -20);
    shot.picture = patterns::draw<Bgr>(kDanceFrame, [&](int x, int /*y*/) {
      return std::abs(static_cast<float>(x) - belly.x) < 2.5F ? Bgr{70, 70, 70} : Bgr{60, 60, 60};
    });
    const Solid body = solid_of(shot);
    const Vec3i column = column_of(shot, belly);
    EXPECT_NEAR(body.colour({column.x, column.y, body.runs(column).back().high}).red, 70, 1) << frame;
  }
}

TEST_P(BodiesTest, AColourThatWasOnlyGlimpsedIsForgotten) {
  // The left forearm is green for a while. Then it lies behind the trunk, where only memory can colour it.
  const auto green_after = [&](int frames) {
    restart();
    DanceShot seen = shot_at(kArmsOut), hidden = shot_at(kArmsOut);
    seen.picture = patterns::draw<Bgr>(kDanceFrame, [&](int x, int /*y*/) {
      return static_cast<float>(x) > pose_in(seen)[13].pixel.x ? Bgr{0, 200, 0} : Bgr{40, 40, 40};
    });
    std::ranges::fill(hidden.picture.pixels, Bgr{40, 40, 40});
    for (const DanceShot* shot : {&seen, &hidden}) shot->people->slots[0][BodyPart::LeftHand].clear();
    std::vector<Landmark>& pose = pose_in(hidden);
    pose[13] = {beside(pose[11], -4, 22), pose[11].metres + Vec3f{-0.04F, 0.22F, 0.17F}, 0.1F};
    for (const int point : {15, 17, 19, 21})
      pose[point] = {beside(pose[13], -10, 2), pose[13].metres + Vec3f{-0.1F, 0.02F, 0.23F}, 0.1F};
    for (int frame = 0; frame < frames + 12; ++frame) show(frame < frames ? seen : hidden);
    return std::ranges::count_if(
        solid().model.voxels, [](const auto& voxel) { return voxel.colour.green > voxel.colour.red + 60; });
  };
  EXPECT_EQ(green_after(2), 0);
  EXPECT_GT(green_after(20), 30);
}

TEST_P(BodiesTest, TheWallRemembersTheRoomBehindSomebody) {
  settings().figures.stage = Surroundings::Room;
  DanceShot empty({}, kDanceFrame);
  const DanceShot shot = shot_at(kArmsOut);
  const Vec2f hips = shot.camera.project(Dancer(kArmsOut).hips());
  const Vec3i cube = floored({hips.x / 2, hips.y / 2, 0});
  for (int pixel = 0; pixel < 4; ++pixel)
    empty.picture(2 * cube.x + pixel % 2, 2 * cube.y + pixel / 2) = {250, 0, 250};
  for (int frame = 0; frame < 15; ++frame) show(empty);
  for (int frame = 0; frame < 15; ++frame) show(shot);
  EXPECT_EQ(solid().colour({cube.x, kFloorCubes + kDanceFrame.height / 2 - 1 - cube.y, 0}),
            (Rgba{250, 0, 250, 255}));
}

}  // namespace
}  // namespace voxscope::test
