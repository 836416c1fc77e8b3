#include "gpu/reference/dancer.hpp"
#include "tests/gpu/pipeline_fixture.hpp"

namespace voxscope::test {
namespace {

using RainTest = OnBackend;
ON_BOTH_BACKENDS(RainTest);

constexpr Size2 kFrame{64, 48};
constexpr int kFloor = 2;

/// A grey block on the floor, one cube for each pixel, under the rain.
class Shower {
 public:
  explicit Shower(Device& device) : rig(device) {
    rig.settings = {
        .view = View::Figures, .segments = above_zero(), .figures = {.rain = true}, .cubes = kFrame.width};
  }

  void play(int frames, Rect block) {
    const auto picture =
        patterns::draw<u8>(kFrame, [&](int x, int y) { return block.contains(x, y) ? 128 : 0; });
    for (int frame = 0; frame < frames; ++frame) {
      rig.push(picture);
      rig.pipeline().run({});
    }
  }

  /// The cubes that are not grey, with z up.
  std::vector<Vec3i> drops() {
    std::vector<Vec3i> found;
    for (const auto& [x, y, z, colour] : rig.model().voxels)
      if (colour.red != colour.blue) found.push_back({x, y, z - kFloor});
    return found;
  }

  Rig rig;
};

i64 count_in(const std::vector<Vec3i>& drops, Range<int> across, Range<int> up) {
  return std::ranges::count_if(drops, [&](Vec3i at) { return across.contains(at.x) && up.contains(at.z); });
}

TEST_P(RainTest, DropsPileUpOnAFigureAndFallWhenItGoes) {
  Shower shower(device());
  shower.play(150, {16, 28, 32, 20});
  const std::vector<Vec3i> piled = shower.drops();
  EXPECT_GT(count_in(piled, {18, 45}, {18, 25}), 100);
  EXPECT_GT(count_in(piled, {0, 63}, {0, 3}), 200);
  EXPECT_LT(count_in(piled, {0, 9}, {18, 25}), 15) << "beside it they only pass";
  shower.play(45, {});
  EXPECT_LT(count_in(shower.drops(), {18, 45}, {18, 25}), 25);
}

TEST_P(RainTest, AMovingFigureSweepsThemAway) {
  const auto left_on_the_floor = [&](int speed) {
    Shower shower(device());
    shower.play(150, {});
    for (int step = 0; step < 30; ++step) shower.play(1, {step * speed - 16, 16, 16, 32});
    // Where the figure is deepest.
    const int middle = shower.rig.model().size.y / 2;
    return std::ranges::count_if(
        shower.drops(), [&](Vec3i at) { return at.x < 40 && at.z < 2 && std::abs(at.y - middle) < 4; });
  };
  EXPECT_LT(left_on_the_floor(2), left_on_the_floor(0) / 2);
}

TEST_P(RainTest, EveryRunOnEitherBackendGivesTheSameRain) {
  const auto cpu = make_cpu_device();
  Shower own(device()), reference(*cpu);
  for (int step = 0; step < 60; ++step) {
    for (Shower* shower : {&own, &reference}) shower->play(1, {step / 2, 24, 24, 24});
  }
  ASSERT_GT(own.drops().size(), 100U);
  EXPECT_EQ(own.drops(), reference.drops());
}

TEST_P(RainTest, SomeoneWhoLeavesCrumblesToTheFloor) {
  Rig rig(device());
  rig.settings = {.view = View::Figures,
                  .segments = {.mode = SegmentMode::People},
                  .figures = {.rain = true},
                  .cubes = 80};
  const auto cubes_after = [&](int frames, std::span<const patterns::Dancer> dancers) {
    const patterns::DanceShot shot(dancers, {160, 120});
    for (int frame = 0; frame < frames; ++frame) {
      rig.push_set(shot.frames());
      rig.pipeline().run({});
    }
    return rig.model().voxels;
  };
  const auto low_share = [](const std::vector<VoxelModel::Voxel>& cubes) {
    return std::ranges::count_if(cubes, [](const auto& cube) { return cube.z < 12; }) /
           static_cast<double>(cubes.size());
  };
  const auto standing = cubes_after(2, std::array{patterns::Dancer(0)}), fallen = cubes_after(45, {});
  EXPECT_LT(low_share(standing), 0.3);
  EXPECT_GT(low_share(fallen), 0.75);
  EXPECT_GT(fallen.size(), standing.size());
}

TEST_P(RainTest, WithoutAFloorTheyFallThrough) {
  Shower shower(device());
  shower.rig.settings.figures.stage = Surroundings::None;
  shower.play(120, {});
  EXPECT_LT(count_in(shower.drops(), {0, 63}, {0, 1}), 12);
  EXPECT_GT(shower.drops().size(), 10U);
}

}  // namespace
}  // namespace voxscope::test
