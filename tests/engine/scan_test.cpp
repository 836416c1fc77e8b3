// A scan outlives what happens around it.

#include "gpu/reference/depth_patterns.hpp"
#include "tests/engine/engine_fixture.hpp"
#include "tests/support/faults.hpp"

namespace voxscope::test {
namespace {

using patterns::Corner;

constexpr Size2 kCornerSize{120, 90};

class Scanning : public ::testing::Test {
 protected:
  static Settings scan_settings() {
    return {.backend = BackendChoice::Cuda,
            .view = View::World,
            .depth = {.intrinsics = Corner(kCornerSize, {}).camera},
            .voxel_size = 0.02F};
  }

  WorldReport play(int index, Stamp epoch = 0, int reach = 0) {
    const auto corner = std::make_shared<Corner>(kCornerSize, Corner::pose_of(index));
    FrameSet frames = corner->frames();
    frames.colour.owner = frames.depth.owner = corner;
    frames.id = {epoch, index};
    frames.time_s = index / 30.0;
    engine.push(frames, reach);
    return engine.run({}).scene.world.value();
  }

  std::vector<TimedPose> path() {
    return engine.ask([](Pipeline& pipeline) { return pipeline.camera_path(); });
  }

  Engine engine{scan_settings(), {.open_gpu = gpu_or_stand_in}};
};

TEST_F(Scanning, ALoopingFileHasOnePoseForEachFrameInOrder) {
  for (const int index : {0, 1, 3, 4}) play(index, 1, 250);
  for (const int index : {0, 1, 2, 3, 4, 3}) play(index, 2, 250);
  const std::vector<TimedPose> poses = path();
  ASSERT_EQ(poses.size(), 5U);
  for (int index = 0; index < 5; ++index) {
    EXPECT_EQ(poses[index].time_s, index / 30.0);
    EXPECT_NEAR(poses[index].pose.position.x, Corner::pose_of(index).position.x, 0.004);
  }
}

}  // namespace
}  // namespace voxscope::test
