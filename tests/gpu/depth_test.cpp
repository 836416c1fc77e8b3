// Stereo, points and the world, on scenes whose shape is known.

#include "gpu/reference/depth_patterns.hpp"
#include "tests/gpu/pipeline_fixture.hpp"
#include "tests/support/backends.hpp"

namespace voxscope::test {
namespace {

using patterns::Corner;
using patterns::DottedPair;

HostImage<float> disparities_of(Device& device, const DottedPair& pair, int searched) {
  Rig rig(device);
  rig.settings.depth.disparities = searched;
  rig.push_set(pair.frames());
  return rig.pipeline().depth_values(View::Disparity);
}

using StereoTest = OnBackend;
ON_BOTH_BACKENDS(StereoTest);

TEST_P(StereoTest, FindsBothLayersWithAnyNumberOfDisparities) {
  const DottedPair pair({301, 147}, 5, 17);
  for (const int searched : {19, 64, 100, 129, 300, kMaxDisparities})
    EXPECT_LT(pair.wrong_share(disparities_of(device(), pair, searched)), 0.01) << searched;
}

TEST_P(StereoTest, TakesTheSmallestFrames) {
  for (const Size2 size : {Size2{1, 1}, {2, 40}, {40, 1}})
    EXPECT_EQ(disparities_of(device(), DottedPair(size, 0, 0), 1).size, size);
}

TEST(Stereo, BothBackendsGiveIdenticalDisparities) {
  SKIP_WITHOUT_GPU();
  DottedPair pair({643, 211}, 9, 40);
  for (std::size_t i = 0; i < pair.right.pixels.size(); i += 3) pair.right.pixels[i] /= 2;
  for (const int searched : {1, 45, 64, 128, 200, 600}) {
    EXPECT_TRUE(same_image(disparities_of(*make_test_device(Backend::Cuda), pair, searched),
                           disparities_of(*make_test_device(Backend::Cpu), pair, searched)))
        << searched;
  }
}

TEST_P(StereoTest, ASegmentLiesWhereItsDisparitySays) {
  const DottedPair pair({240, 160}, 5, 20);
  Rig rig(device());
  rig.settings.depth = {
      .range = Range<float>{0.5F, 2}, .intrinsics = Pinhole{200, 200, 120, 80}, .baseline = 0.1F};
  rig.settings.segments = above_zero();
  rig.settings.segments.min_area = 100;
  rig.push_set(pair.frames());
  const Analysis& analysis = rig.analysis();
  ASSERT_EQ(analysis.segments.size(), 1U) << "the wall is 4 m away";
  const Vec3<double> position = analysis.depths[0].mean(analysis.camera.pinhole);
  EXPECT_NEAR(position.x, 0.1975, 0.01);
  EXPECT_NEAR(position.y, 0, 0.01);
  EXPECT_NEAR(position.z, 1, 0.01);
}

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

}  // namespace
}  // namespace voxscope::test
