// Stereo, on scenes whose shape is known.

#include "gpu/reference/depth_patterns.hpp"
#include "tests/gpu/pipeline_fixture.hpp"
#include "tests/support/backends.hpp"

namespace voxscope::test {
namespace {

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

}  // namespace
}  // namespace voxscope::test
