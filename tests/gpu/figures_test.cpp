#include <cmath>
#include <numbers>

#include "tests/gpu/pipeline_fixture.hpp"

namespace voxscope::test {
namespace {

using FiguresTest = OnBackend;
ON_BOTH_BACKENDS(FiguresTest);

constexpr Size2 kFrame{320, 240};
constexpr Bgr kRoom{90, 40, 20};
constexpr Bgr kFigure{160, 200, 240};
constexpr int kFloor = 2;
constexpr int kWall = 2;

Settings figures() {
  return {.view = View::Figures,
          .segments = {.mode = SegmentMode::Threshold, .range = Range<double>{128, 255}},
          .figures = {.stage = Surroundings::Room}};
}

template <class IsFigure>
HostImage<Bgr> in_room(const IsFigure& is_figure, u32 seed = 0, int noise = 0) {
  return patterns::draw<Bgr>(kFrame, [&](int x, int y) {
    Bgr colour = is_figure(x, y) ? kFigure : kRoom;
    for (u32 channel = 0; channel < 3; ++channel)
      colour[channel] += static_cast<int>(patterns::hash(x, y, 3 * seed + channel) % (2 * noise + 1)) - noise;
    return colour;
  });
}

bool in_disc(int x, int y) { return std::hypot(x - 159.5, y - 119.5) < 60; }

/// The figures' depth in cubes, behind each cube of the frame.
HostImage<int> depths_of(const VoxelModel& model) {
  HostImage<int> depths({model.size.x, model.size.y - kFloor});
  for (const auto& voxel : model.voxels) {
    if (voxel.y >= kFloor && voxel.z >= kWall) ++depths(voxel.x, voxel.y - kFloor);
  }
  return depths;
}

Bgr bgr_of(Rgba colour) { return {colour.blue, colour.green, colour.red}; }

TEST_P(FiguresTest, ADiscBecomesASphere) {
  Rig rig(device());
  rig.settings = figures();
  rig.push(in_room(in_disc));
  const HostImage<int> depths = depths_of(rig.stage());
  ASSERT_EQ(depths.size, (Size2{160, 120}));
  constexpr double kRadius = 30;
  for (int x = 80; x < 106; ++x)
    EXPECT_NEAR(depths(x, 60), 2 * std::sqrt(kRadius * kRadius - (x - 79.5) * (x - 79.5)), 3) << x;
  double volume = 0;
  for (const int depth : depths.pixels) volume += depth;
  EXPECT_NEAR(volume / (4 * std::numbers::pi / 3 * std::pow(kRadius, 3)), 1, 0.06);
}

TEST_P(FiguresTest, AnArmHasTheSameRoundSectionAllAlong) {
  Rig rig(device());
  rig.settings = figures();
  rig.push(in_room([](int x, int y) { return x >= 20 && x < 300 && y >= 100 && y < 140; }));
  const HostImage<int> depths = depths_of(rig.stage());
  // Across a strip of half-width 10, the solution is 2 (100 - t^2).
  for (const int x : {50, 80, 110}) {
    for (int y = 52; y < 68; ++y)
      EXPECT_NEAR(depths(x, y), 2 * std::sqrt(2 * (100 - (y - 59.5) * (y - 59.5))), 3) << x << "," << y;
  }
}

TEST_P(FiguresTest, TheWallIsFilledInBehindAFigureThatKeepsItsColour) {
  Rig rig(device());
  rig.settings = figures();
  rig.push(in_room(in_disc));
  int wall = 0;
  for (const auto& voxel : rig.stage().voxels) {
    if (voxel.y < kFloor) continue;
    ASSERT_EQ(bgr_of(voxel.colour), voxel.z < kWall ? kRoom : kFigure) << voxel.x << "," << voxel.y;
    wall += voxel.z < kWall ? 1 : 0;
  }
  EXPECT_EQ(wall, 160 * 120 * kWall);
}

TEST_P(FiguresTest, TheStageIsAsWideAsAskedAndNoSideIsMuchLonger) {
  for (const Size2 size : {Size2{320, 240}, {321, 97}, {250, 249}}) {
    for (const int cubes : {8, 61, 160}) {
      Rig rig(device());
      rig.settings = figures();
      rig.settings.cubes = cubes;
      rig.push(HostImage<u8>(size, 255));
      const Size3 stage = rig.stage().size;
      EXPECT_EQ(stage.x, cubes);
      EXPECT_LE(2 * greater(stage.y, stage.z), 3 * cubes);
    }
  }
}

TEST_P(FiguresTest, TheStageHasWhatIsAskedForAndAModelHasNoneUnasked) {
  using enum Surroundings;
  Rig rig(device());
  rig.settings = figures();
  rig.push(in_room(in_disc));
  for (const Surroundings stage : {Room, Floor, None, Auto}) {
    rig.settings.figures.stage = stage;
    const VoxelModel model = rig.stage();
    const auto count = [&](const auto& test) { return std::ranges::count_if(model.voxels, test); };
    EXPECT_EQ(count([](const auto& voxel) { return voxel.y < kFloor; }),
              stage == Room || stage == Floor ? 160 * kFloor * model.size.z : 0);
    EXPECT_EQ(count([](const auto& voxel) { return voxel.y >= kFloor && voxel.z < kWall; }),
              stage == Room ? 160 * 120 * kWall : 0);
  }
  const HostImage<Rgba> unasked = rig.scene({40, 30});
  rig.settings.figures.stage = None;
  EXPECT_NE(rig.scene({40, 30}), unasked);
  rig.settings.figures.stage = Room;
  EXPECT_EQ(rig.scene({40, 30}), unasked);
}

TEST_P(FiguresTest, TheWholeStageIsInSightAtAnyShapeAndThroughoutTheSway) {
  Rig rig(device());
  rig.settings = figures();
  rig.push(in_room(in_disc));
  const SceneFrame frame = rig.pipeline().run({.scene = true}).scene.frame;
  for (const Size2 size : {Size2{320, 180}, {90, 320}, {400, 100}, {200, 200}}) {
    for (int step = 0; step < 8 * 4; ++step) {
      const Vec3i corner = frame.size.vec() * Vec3i{step % 2, step / 2 % 2, step / 4 % 2};
      if (corner.y > 0 && corner.z > 0) continue;  // Only air is there.
      const int quarter = step / 8;
      const Orbit orbit{.yaw = yaw_after(Swing::Sway, period_of(Swing::Sway) * quarter / 4)};
      const Vec2f at = camera_for(frame, orbit, size).project(corner.as<float>()).value();
      EXPECT_TRUE(whole(size).contains(std::floor(at.x), std::floor(at.y)))
          << size.width << "x" << size.height << ", step " << step << ": " << at.x << "," << at.y;
    }
  }
}

TEST_P(FiguresTest, FramesOfAFewPixelsMakeAStage) {
  for (const Size2 size : {Size2{1, 1}, {1, 70}, {70, 1}, {3, 2}}) {
    Rig rig(device());
    rig.settings = figures();
    rig.push(HostImage<u8>(size, 255));
    EXPECT_EQ(rig.scene({40, 30}).size, (Size2{40, 30}));
    EXPECT_EQ(std::ranges::count(depths_of(rig.stage()).pixels, 0), 0);
  }
}

TEST_P(FiguresTest, CameraNoiseChangesNoCube) {
  Rig rig(device());
  rig.settings = figures();
  HostImage<Rgba> before;
  for (u32 frame = 0; frame < 16; ++frame) {
    rig.push(in_room(in_disc, frame, 4));
    const HostImage<Rgba> picture = rig.scene({160, 120});
    if (frame > 10) {
      int changed = 0;
      for (std::size_t i = 0; i < picture.pixels.size(); ++i)
        changed += picture.pixels[i] == before.pixels[i] ? 0 : 1;
      EXPECT_LT(changed, 20) << "in frame " << frame;
    }
    before = picture;
  }
}

TEST_P(FiguresTest, PickingAFigureGivesAPixelOfItsSegment) {
  Rig rig(device());
  rig.settings = figures();
  rig.push(in_room(in_disc));
  rig.scene({320, 240});
  const auto pixel_at = [&](Vec3f point) {
    return rig.pipeline().pick(rig.report.camera.project(point).value()).value().pixel.value();
  };
  const Vec2i on_figure = pixel_at(rig.report.frame.size.vec().as<float>() * 0.5F);
  EXPECT_TRUE(in_disc(on_figure.x, on_figure.y));
  const Vec2i on_wall = pixel_at({140.5F, 100.5F + kFloor, kWall});
  EXPECT_NEAR(on_wall.x, 280, 2);
  EXPECT_NEAR(on_wall.y, 38, 2);
}

TEST_P(FiguresTest, TheReliefTakesCubesAndAnInvertedHeight) {
  Rig rig(device());
  rig.settings.relief = {.depth = 20, .soften = 0};
  rig.settings.cubes = 40;
  rig.push(patterns::draw<u8>(kFrame, [](int x, int) { return x < 160 ? 0 : 255; }));
  const auto top_at = [&](int x) {
    int top = 0;
    for (const auto& voxel : rig.model().voxels) top = voxel.x == x ? greater<int>(top, voxel.z) : top;
    return top;
  };
  EXPECT_EQ(rig.model().size, (Size3{40, 30, 9}));
  EXPECT_EQ((std::array{top_at(5), top_at(35)}), (std::array{0, 8}));
  rig.settings.relief.invert = true;
  EXPECT_EQ((std::array{top_at(5), top_at(35)}), (std::array{8, 0}));
}

}  // namespace
}  // namespace voxscope::test
