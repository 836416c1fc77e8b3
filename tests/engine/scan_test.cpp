// A scan outlives what happens around it.

#include "app/formats/world_file.hpp"
#include "app/outputs/scan_keeper.hpp"
#include "gpu/reference/depth_patterns.hpp"
#include "tests/engine/engine_fixture.hpp"
#include "tests/support/faults.hpp"
#include "tests/support/files.hpp"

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

  std::size_t vertices() {
    return engine.ask([](Pipeline& pipeline) { return pipeline.scene_mesh(); }).vertices.size();
  }

  void expect_to_go_on_with(int index) {
    const WorldReport report = play(index);
    EXPECT_FALSE(report.is_lost);
    EXPECT_EQ(report.fused_frames, index + 1);
    EXPECT_EQ(std::ssize(path()), index + 1);
    EXPECT_LT(length(path().back().pose.local().position - Corner::pose_of(index).position), 0.005);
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

TEST_F(Scanning, AChangeOfBackendKeepsTheScan) {
  int index = 0;
  for (const BackendChoice backend : {BackendChoice::Cpu, BackendChoice::Cuda}) {
    for (int count = 0; count < 3; ++count) play(index++);
    const std::size_t before = vertices();
    change_settings(engine, [&](Settings& settings) { settings.backend = backend; });
    EXPECT_EQ(vertices(), before);
    expect_to_go_on_with(index++);
  }
}

TEST_F(Scanning, AFaultOfTheGpuKeepsTheScan) {
  for (int index = 0; index < 6; ++index) play(index);
  const std::size_t before = vertices();
  const StickyFault fault;
  EXPECT_NEAR(vertices(), before, before / 50.0);
  EXPECT_TRUE(is_on_cpu(engine.device()));
  expect_to_go_on_with(6);
}

TEST_F(Scanning, AResetCanBeUndone) {
  for (int index = 0; index < 4; ++index) play(index);
  const std::size_t before = vertices();
  engine.scan(ScanOrder::Reset);
  EXPECT_EQ(engine.run({}).scene.world->fused_frames, 1);
  engine.scan(ScanOrder::Restore);
  EXPECT_EQ(vertices(), before);
  expect_to_go_on_with(4);
  EXPECT_EQ(engine.scan_set_aside()->report.fused_frames, 1);
}

TEST_F(Scanning, EachScanIsSavedAsItGrowsAndWhenItEnds) {
  const ScratchFolder folder;
  setenv("XDG_STATE_HOME", folder.path().c_str(), 1);
  {
    ScanKeeper cut_off(engine);
    play(0);
    cut_off.follow();
  }
  ASSERT_EQ(kept_scans().size(), 1U);
  EXPECT_EQ(read_world(kept_scans()[0]).report.fused_frames, 1);
  std::filesystem::remove(kept_scans()[0]);

  ScanKeeper keeper(engine);
  for (int index = 1; index < 5; ++index) {
    if (index == 3) engine.scan(ScanOrder::End);
    play(index);
    keeper.follow();
  }
  EXPECT_EQ(read_world(keeper.finish()).report.fused_frames, 2);
  i64 frames = 0;
  for (const auto& file : kept_scans()) frames += read_world(file).report.fused_frames;
  EXPECT_EQ(frames, 5);
}

}  // namespace
}  // namespace voxscope::test
