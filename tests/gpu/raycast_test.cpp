#include <random>

#include "gpu/reference/lone_scene.hpp"
#include "gpu/render/raycaster.hpp"
#include "gpu/scenes/volume/look.hpp"
#include "tests/gpu/pipeline_fixture.hpp"

namespace voxscope::test {
namespace {

class RaycastTest : public OnBackend {
 protected:
  struct Outcome {
    int hits = 0, wrong = 0;
  };

  void build(Size3 size, const naive::IsSolid& is_solid) {
    size_ = size, is_solid_ = is_solid;
    const Settings settings{.view = View::Volume, .volume = {.threshold = 1}};
    tree_ = scene_.emplace(device(), settings, patterns::input_of(patterns::volume_of(size, is_solid)))
                .finished()
                .tree;
  }

  Outcome cast(const RayCamera& camera, Size2 image) {
    Buffer<FirstHit> hits(device(), extent_of(image));
    find_first_hits(device(), tree_, camera, hits.view());
    const HostImage<FirstHit> found = download_image(device(), hits.view());
    Outcome outcome;
    for (int y = 0; y < image.height; ++y) {
      for (int x = 0; x < image.width; ++x) {
        outcome.hits += found(x, y).found;
        outcome.wrong += found(x, y).voxel() != naive::first_hit(size_, is_solid_, camera, {x, y}) ? 1 : 0;
      }
    }
    return outcome;
  }
  Outcome cast_one(Vec3f origin, Vec3f direction) {
    return cast({.eye = origin, .corner = direction}, {1, 1});
  }

 private:
  Size3 size_;
  naive::IsSolid is_solid_;
  std::optional<LoneScene> scene_;
  Octree tree_;
};
ON_BOTH_BACKENDS(RaycastTest);

naive::IsSolid scattered(u32 one_in) {
  return [one_in](Vec3i at) { return patterns::hash(at.x, at.y, at.z) % one_in == 0; };
}

TEST_P(RaycastTest, FirstHitsAgreeWithANaiveWalkFromOutsideAndInside) {
  std::mt19937 random(3);
  std::uniform_real_distribution<float> unit(0, 1);
  constexpr Size2 kImage{48, 40};
  Outcome total;
  for (const auto& [size, one_in] : {std::pair<Size3, u32>{{70, 33, 50}, 40},
                                     {{600, 17, 290}, 200000},
                                     {{64, 64, 64}, 900},
                                     {{1, 1, 1}, 1},
                                     {{130, 90, 3}, 5}}) {
    // A floor under part of it, so that there are large empty cells as well as things to hit.
    build(size, [size, dust = scattered(one_in)](Vec3i at) {
      return dust(at) || (at.z == 0 && at.x > size.x / 2);
    });
    for (int view = 0; view < 10; ++view) {
      const auto inside = [&] {
        return Vec3f{unit(random), unit(random), unit(random)} * size.vec().as<float>();
      };
      const Vec3f eye = view % 2 == 0 ? inside() : inside() * 4 - size.vec().as<float>() * 1.5F;
      const Outcome outcome = cast(look_at(eye, inside(), {0, 0, 1}, 60, kImage), kImage);
      total.hits += outcome.hits, total.wrong += outcome.wrong;
    }
  }
  EXPECT_GT(total.hits, 10000);
  EXPECT_LE(total.wrong, 50 * static_cast<int>(kImage.area()) / 5000);
}

TEST_P(RaycastTest, AxisParallelRaysAreExact) {
  build({37, 21, 70}, scattered(50));
  int hits = 0;
  for (int i = 0; i < 240; ++i) {
    const Vec3f along = on_axis(i % 3).as<float>() * (i % 2 == 0 ? 1.0F : -1.0F);
    // Half of them run along the planes between voxels.
    const float within = i % 4 < 2 ? 0 : 0.5F;
    const Vec3f point{static_cast<float>(i % 37) + within, static_cast<float>(i * 5 % 21) + within,
                      static_cast<float>(i * 11 % 70) + within};
    const Outcome outcome = cast_one(point - along * (i % 5 == 0 ? 0.25F : 100.25F), along);
    hits += outcome.hits;
    EXPECT_EQ(outcome.wrong, 0) << i;
  }
  EXPECT_GT(hits, 50);
}

TEST_P(RaycastTest, NoRayEscapesAOneVoxelShell) {
  // Its voxels meet only along edges, and the eye is placed so that many rays pass through them.
  build({65, 65, 65},
        [](Vec3i at) { return std::abs(at.x - 32) + std::abs(at.y - 32) + std::abs(at.z - 32) == 30; });
  constexpr Size2 kImage{65, 65};
  for (int side = 0; side < 6; ++side) {
    const auto axis = [&](int turn) { return on_axis((side + turn) % 3).as<float>(); };
    const RayCamera camera{
        {32, 32, 32}, axis(0) * (side < 3 ? 32.0F : -32.0F) - (axis(1) + axis(2)) * 32.5F, axis(1), axis(2)};
    EXPECT_EQ(cast(camera, kImage).hits, 65 * 65);
  }
}

TEST_P(RaycastTest, AnEmptySceneAndSenselessRaysHitNothing) {
  build({40, 40, 40}, [](Vec3i) { return false; });
  EXPECT_EQ(cast(look_at({90, 80, 70}, {20, 20, 20}, {0, 0, 1}, 40, {16, 16}), {16, 16}).hits, 0);
  EXPECT_EQ(cast_one({1e12F, 5, 5}, {-1, 1e-13F, 0}).hits, 0);
}

// On the host alone, where a loop that did not end would not take a GPU with it.
TEST(RayLoops, EndWhateverTheRayAndTheStep) {
  constexpr Size3 kSize{8, 8, 8};
  const std::vector<u64> leaves(8, ~u64{0});
  const Brick brick{.leaves = 0x00330033};
  const std::vector<std::byte> values(kSize.count(), std::byte{9});
  VolumeVoxels volume{};
  volume.tree = {&brick, leaves.data(), kSize, {1, 1, 1}};
  volume.values = {{values.data(), kSize, 8}, kSize};
  volume.kept = {{}, kSize.vec()};
  volume.levels = {0, 10};
  const auto samples = [&](const Ray& ray, float step) {
    int count = 0;
    march(volume, ray, step, 0.5F, [&](float /*part*/, float /*length*/) { return ++count < 1000; });
    return count;
  };
  EXPECT_EQ(samples({{-1, 4, 4}, {1, 0, 0}}, 1), 9);
  for (const float step : {0.0F, 1e-30F, -1.0F, NAN, INFINITY})
    EXPECT_LT(samples({{4, 4, 4}, {1, 0, 0}}, step), 100) << step;
  for (const float wild : {NAN, INFINITY, -INFINITY}) {
    EXPECT_EQ(samples({{wild, 4, 4}, {1, 1, 1}}, 1), 0) << wild;
    EXPECT_EQ(samples({{4, 4, 4}, {1, wild, 1}}, 1), 0) << wild;
  }
}

TEST(Viewpoint, TheWholeSceneFitsAndProjectionInvertsTheRays) {
  const SceneFrame frame{.size = {200, 100, 30}, .spacing = {1, -2, 3}, .home_yaw = 30, .home_pitch = 20};
  for (const Size2 image : {Size2{800, 300}, {300, 800}}) {
    const RayCamera camera = camera_for(frame, {}, image);
    for (int corner = 0; corner < 8; ++corner) {
      const Vec2f at =
          camera.project((frame.size.vec() * position_in({2, 2, 2}, corner)).as<float>()).value();
      EXPECT_TRUE(whole(image).contains(static_cast<int>(at.x), static_cast<int>(at.y)));
    }
    EXPECT_NEAR(camera.project(camera.eye + camera.direction(12, 34) * 500)->y, 34, 0.01);
    EXPECT_FALSE(camera.project(camera.eye - camera.direction(12, 34)));

    const Vec2f dragged =
        camera_for(frame, panned(frame, {}, {40, -10}, image), image).project({100, 50, 15}).value();
    EXPECT_NEAR(dragged.x, image.width / 2.0 + 40, 0.01);
    EXPECT_NEAR(dragged.y, image.height / 2.0 - 10, 0.01);
  }
}

}  // namespace
}  // namespace voxscope::test
