// Points, odometry and the TSDF, on scenes whose shape is known.

#include <map>
#include <set>

#include "gpu/reference/depth_patterns.hpp"
#include "gpu/render/flat_view.hpp"
#include "gpu/world/marching_cubes.hpp"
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
    return length(rig.pipeline().camera_path().back().pose.local().position -
                  Corner::pose_of(frame).position);
  }

  static float mean_distance(const Mesh& mesh) {
    float sum = 0;
    for (const Mesh::Vertex& vertex : mesh.vertices) sum += Corner::distance_of(vertex.position.as<float>());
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
  EXPECT_LT(Corner::distance_of(rig.report.metric.value().position_of(voxel).as<float>()), 0.03);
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
    frames.pose = CameraPose::of(pose);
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
  world.scan().voxel_m = 0.01;
  const DepthMap depth{metres.view(), metres.view(), {}, {200, 200, 100, 75}, false};
  retrying([&] { world.integrate(world.read({depth, {}, {0, 2}}, mask.view()), {}, 1 << 24); },
           has_more_room);
  const Mesh mesh = mesh_of(device(), world);
  const auto [left, right] =
      std::ranges::minmax(mesh.vertices, {}, [](const Mesh::Vertex& vertex) { return vertex.position.x; });
  EXPECT_NEAR(left.position.x, -0.5, 0.025);
  EXPECT_NEAR(right.position.x, 0, 0.025);
}

TEST_P(WorldTest, TracksDepthWithHolesOfOnePixelAtAnyScale) {
  for (const float scale : {0.1F, 1.0F, 12.0F}) {
    Rig rig(device());
    rig.settings = {.view = View::World, .depth = {.scale = 1000 / scale}};
    for (int frame = 0; frame < 6; ++frame) {
      Corner corner(kSize, Corner::pose_of(frame));
      for (int y = 0; y < kSize.height; ++y)
        for (int x = 0; x < kSize.width; ++x)
          if ((x + frame) % 3 == 0 || y % 2 == 1) corner.millimetres(x, y) = 0;
      EXPECT_FALSE(take(rig, corner).is_lost) << scale;
    }
    const Vec3f found = rig.pipeline().camera_path().back().pose.local({}, scale).position;
    EXPECT_LT(length(found - Corner::pose_of(5).position), 0.004) << scale;
  }
}

TEST_P(WorldTest, FusesAWallWhosePixelsSpanManyVoxels) {
  Rig rig(device());
  const Pinhole camera{90, 90, 9.5F, 7.5F};
  rig.settings = {.view = View::World, .depth = {.intrinsics = camera}, .voxel_size = 0.002F};
  // The plane z = 3 + x / 2.
  const auto wall =
      patterns::draw<float>({20, 16}, [&](int x, int) { return 3 / (1 - camera.ray(x, 0).x / 2); });
  rig.push(wall);
  const Mesh mesh = rig.pipeline().scene_mesh();
  double area = 0, worst = 0;
  for (const auto& [a, b, c] : mesh.triangles) {
    const Vec3<double> corner = mesh.vertices[a].position;
    area -= cross(mesh.vertices[b].position - corner, mesh.vertices[c].position - corner).z / 2;
    worst = greater(worst, std::abs(corner.z - 3 - corner.x / 2));
  }
  EXPECT_NEAR(area, 19.5 * 15.5 / 900, 0.02) << "all of it, facing the camera";
  EXPECT_LT(worst, 0.001);
}

TEST_P(WorldTest, ANoisyMeshIsManifoldAndConsistentlyWoundAndHasNoCrumbs) {
  Rig rig(device());
  rig.settings.view = View::World;
  for (u32 frame = 0; frame < 3; ++frame) {
    const Pose pose = Corner::pose_of(static_cast<int>(8 * frame));
    Corner corner(kSize, pose);
    for (int y = 0; y < kSize.height; ++y)
      for (int x = 0; x < kSize.width; ++x) corner.millimetres(x, y) += patterns::hash(x, y, frame) % 70;
    rig.settings.depth.intrinsics = corner.camera;
    FrameSet frames = corner.frames();
    frames.pose = CameraPose::of(pose);
    rig.push_set(frames);
    rig.pipeline().run({});
  }
  const Mesh mesh = rig.pipeline().scene_mesh();
  ASSERT_GT(mesh.triangles.size(), 50000U);
  // Around each vertex, where each triangle's far edge leads.
  std::vector<std::map<u32, u32>> links(mesh.vertices.size());
  for (const auto& triangle : mesh.triangles)
    for (int at = 0; at < 3; ++at)
      ASSERT_TRUE(links[triangle[at]].emplace(triangle[(at + 1) % 3], triangle[(at + 2) % 3]).second);
  std::set<std::tuple<float, float, float>> places;
  std::vector<bool> reached(links.size());
  for (u32 vertex = 0; vertex < links.size(); ++vertex) {
    const auto [x, y, z] = mesh.vertices[vertex].position.as<float>();
    ASSERT_TRUE(places.emplace(x, y, z).second);
    std::size_t longest = 0;
    const std::map<u32, u32>& link = links[vertex];
    for (const auto& [start, end] : link) {
      std::size_t steps = 1;
      for (u32 at = end; at != start && link.contains(at); at = link.at(at)) ++steps;
      longest = greater(longest, steps);
    }
    ASSERT_EQ(longest, link.size()) << "one fan around vertex " << vertex;
    if (reached[vertex]) continue;
    std::vector piece{vertex};
    reached[vertex] = true;
    for (std::size_t next = 0; next < piece.size(); ++next) {
      for (const auto& [start, end] : links[piece[next]])
        for (const u32 other : {start, end})
          if (!reached[other]) reached[other] = true, piece.push_back(other);
    }
    ASSERT_GE(piece.size(), 40U);
  }
}

}  // namespace
}  // namespace voxscope::test
