// Points, odometry and the TSDF, on scenes whose shape is known.

#include "gpu/reference/depth_patterns.hpp"
#include "gpu/render/flat_view.hpp"
#include "gpu/world/surface_nets.hpp"
#include "tests/gpu/pipeline_fixture.hpp"
#include "tests/support/backends.hpp"

namespace voxscope::test {
namespace {

using patterns::Corner;

class WorldTest : public OnBackend {
 protected:
  WorldReport take(Rig& rig, const Corner& corner) {
    rig.settings.depth.intrinsics = corner.camera;
    rig.push_set(corner.frames());
    return rig.pipeline().run({}).scene.world.value();
  }
  WorldReport take(Rig& rig, int frame) { return take(rig, Corner(kSize, Corner::pose_of(frame))); }

  static float miss_of(Rig& rig, int frame) {
    return length(rig.pipeline().camera_path().back().pose.position - Corner::pose_of(frame).position);
  }

  static float mean_distance(const Mesh& mesh) {
    float sum = 0;
    for (const Mesh::Vertex& vertex : mesh.vertices) sum += Corner::distance_of(vertex.position);
    return sum / static_cast<float>(mesh.vertices.size());
  }

  static constexpr Size2 kSize{200, 150};
};
ON_BOTH_BACKENDS(WorldTest);

TEST_P(WorldTest, PointsLieOnTheSurfaces) {
  Rig rig(device());
  const Corner corner(kSize, {});
  rig.settings = {.view = View::Points, .depth = {.intrinsics = corner.camera}, .voxel_size = 0.02F};
  rig.push_set(corner.frames());
  EXPECT_LT(mean_distance(rig.pipeline().scene_mesh()), 0.001);
  rig.scene({120, 90});
  const Vec3i voxel = rig.pipeline().pick({60, 45}).value().voxel;
  EXPECT_LT(Corner::distance_of(rig.report.metric.value().position_of(voxel)), 0.03);
}

TEST_P(WorldTest, FollowsTheCameraAndKeepsItsScanUnderAnotherView) {
  Rig rig(device());
  for (int frame = 0; frame < 16; ++frame) {
    rig.settings.view = frame / 4 == 2 ? View::Frame : View::World;
    EXPECT_EQ(take(rig, frame).fused_frames, frame + 1);
    EXPECT_LT(miss_of(rig, frame), 0.003) << frame;
  }
  EXPECT_LT(mean_distance(rig.pipeline().scene_mesh()), 0.002);
}

TEST_P(WorldTest, FusesNothingWhileLostAndRecovers) {
  Rig rig(device());
  rig.settings.view = View::World;
  for (int frame = 0; frame < 20; ++frame) take(rig, frame);
  const std::size_t vertices = rig.pipeline().scene_mesh().vertices.size();
  Corner covered(kSize, {});
  for (const int millimetres : {0, 400}) {
    std::ranges::fill(covered.millimetres.pixels, millimetres);
    EXPECT_TRUE(take(rig, covered).is_lost);
  }
  EXPECT_EQ(rig.pipeline().scene_mesh().vertices.size(), vertices);
  EXPECT_EQ(rig.pipeline().camera_path().size(), 20U) << "a lost frame has no pose";
  EXPECT_FALSE(take(rig, 1).is_lost);
  EXPECT_LT(miss_of(rig, 1), 0.003);
}

TEST_P(WorldTest, KeepsWhatItHasAtItsBudgetAndWhilePaused) {
  Rig rig(device());
  rig.settings = {.view = View::World, .world = {.memory_mb = 1}};
  const WorldReport full = take(rig, 0);
  EXPECT_TRUE(full.is_full);
  EXPECT_LT(mean_distance(rig.pipeline().scene_mesh()), 0.005);
  rig.pipeline().scan(ScanOrder::End);
  rig.settings.world = {};
  EXPECT_FALSE(take(rig, 0).is_full);
  rig.pipeline().scan(ScanOrder::Pause);
  EXPECT_EQ(take(rig, 1).fused_frames, 1);
  EXPECT_LT(miss_of(rig, 1), 0.003);
}

TEST_P(WorldTest, APoseThatComesWithTheFrameReplacesTracking) {
  Rig rig(device());
  // Too far apart to be tracked.
  for (const Pose pose : {Pose::of({0, -0.5F, 0}, {0.1F, 0, 0}), Pose::of({0, 0.6F, 0}, {0, 0, 0.3F})}) {
    const Corner corner(kSize, pose);
    rig.settings = {.view = View::World, .depth = {.intrinsics = corner.camera}};
    FrameSet frames = corner.frames();
    frames.pose = pose;
    rig.push_set(frames);
    EXPECT_FALSE(rig.pipeline().run({}).scene.world->is_lost);
  }
  EXPECT_LT(mean_distance(rig.pipeline().scene_mesh()), 0.002);
}

TEST_P(WorldTest, MaskedPixelsAreNotIntegrated) {
  Buffer<float> metres(device());
  Buffer<u32> mask(device());
  upload(device(), metres, HostImage<float>(kSize, 1).view());
  upload(device(), mask, patterns::draw<u32>(kSize, [](int x, int) { return x >= 100 ? 7 : 0; }).view());
  World world(device());
  world.scan().voxel_m = 0.01F;
  const DepthMap depth{metres.view(), metres.view(), {}, {200, 200, 100, 75}, false};
  retrying([&] { world.integrate(world.read({depth, {}, {0, 2}}, mask.view()), {}, 1 << 24); },
           has_more_room);
  const Mesh mesh = mesh_of(device(), world);
  const auto [left, right] =
      std::ranges::minmax(mesh.vertices, {}, [](const Mesh::Vertex& vertex) { return vertex.position.x; });
  EXPECT_NEAR(left.position.x, -0.5, 0.025);
  EXPECT_NEAR(right.position.x, 0, 0.025);
}

}  // namespace
}  // namespace voxscope::test
