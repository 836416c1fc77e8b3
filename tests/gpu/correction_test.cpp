// What a calibration's model asks of the kernels: converging eyes, margins and a depth sensor beside the
// camera.

#include "core/camera/camera_use.hpp"
#include "core/camera/depth_sensor.hpp"
#include "gpu/reference/depth_patterns.hpp"
#include "tests/gpu/pipeline_fixture.hpp"
#include "tests/support/backends.hpp"

namespace voxscope::test {
namespace {

using CorrectionTest = OnBackend;
ON_BOTH_BACKENDS(CorrectionTest);

void calibrate(Rig& rig, const CameraModel& model) {
  rig.assets.calibration = std::make_shared<Calibration>([model](const CameraUse&) { return model; });
}

/// Leaves each pixel where it is, but for a margin on the left.
std::shared_ptr<const Remap> left_margin(Size2 size, int width) {
  return std::make_shared<Remap>(patterns::draw<Vec2i>(size, [&](int x, int y) {
    const Vec2i nearest{greater(x, width) * kRemapOne, y * kRemapOne};
    return x < width ? in_margin(nearest) : nearest;
  }));
}

TEST_P(CorrectionTest, DisparitiesStartAtThatOfInfinity) {
  for (const auto& [offset, wall] : {std::pair{30, -20}, {170, -160}, {-140, 150}}) {
    const patterns::DottedPair pair({601, 60}, wall, wall + 10);
    Rig rig(device());
    calibrate(rig, {.pinhole = {200, 200, 300, 30},
                    .baseline_m = 0.1F,
                    .disparity_offset = static_cast<float>(offset),
                    .disparities = 32});
    rig.push_set(pair.frames());
    const HostImage<float> disparities = rig.pipeline().depth_values(View::Disparity);
    const HostImage<float> metres = rig.pipeline().depth_values(View::Depth);
    EXPECT_NEAR(disparities(250, 5), wall, 0.3) << offset;
    EXPECT_NEAR(metres(250, 5), 2, 0.06) << offset;
    EXPECT_NEAR(metres(370, 30), 1, 0.02) << offset;
  }
}

TEST_P(CorrectionTest, AMarginHasNoSegmentAndNoDistance) {
  const Size2 size{120, 50};
  const patterns::DottedPair pair(size, 5, 5);
  const HostImage<u8> grey(size, 90);
  const HostImage<u16> depth(size, 1000);
  for (const bool mirror : {false, true}) {
    for (const FrameSet& frames : {pair.frames(), FrameSet{.colour = {patterns::frame_of(grey)},
                                                           .depth = {patterns::frame_of(depth)}}}) {
      Rig rig(device());
      rig.settings.input.mirror = mirror;
      rig.settings.segments = {.mode = SegmentMode::Threshold, .range = Range<double>{0, 255}};
      calibrate(rig, {.pinhole = {100, 100, 60, 25},
                      .baseline_m = 0.05F,
                      .remaps = {left_margin(size, 20), left_margin(size, 30)}});
      rig.push_set(frames);
      ASSERT_EQ(rig.segments().size(), 1U);
      EXPECT_EQ(rig.segments()[0].box, (Rect{mirror ? 0 : 20, 0, 100, 50}));
      const HostImage<float> metres = rig.pipeline().depth_values(View::Depth);
      for (int x = 0; x < size.width; ++x)
        EXPECT_NEAR(metres(mirror ? size.width - 1 - x : x, 25), x < 20 ? 0 : 1, 0.15) << x;
    }
  }
}

template <class T>
void expect_registered(Device& device, Size2 depth_size, float metre) {
  // A plate at 1 m from -0.1 to 0.1 m across, and a wall at 2 m. The sensor is 0.1 m to the right.
  const Pinhole picture{200, 200, 79.5F, 59.5F};
  const auto width = static_cast<float>(depth_size.width), height = static_cast<float>(depth_size.height);
  const DepthSensor sensor{
      {0.8F * width, 0.8F * width, width / 2, height / 2}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0.1F, 0, 0}};
  const HostImage<T> depth = patterns::draw<T>(depth_size, [&](int x, int /*y*/) {
    return metre * (std::abs(sensor.pinhole.ray(static_cast<float>(x), 0).x + 0.1F) < 0.1F ? 1.0F : 2.0F);
  });
  const HostImage<u8> grey({160, 120}, 90);
  Rig rig(device);
  calibrate(rig, {.pinhole = picture, .depth_sensor = std::make_shared<const DepthSensor>(sensor)});
  rig.push_set({.colour = {patterns::frame_of(grey)}, .depth = {patterns::frame_of(depth)}});
  const HostImage<float> metres = rig.pipeline().depth_values(View::Depth);
  ASSERT_EQ(metres.size, grey.size);
  // The plate hides the wall from the sensor for 10 pixels on its left.
  for (int y = 0; y < 120; ++y) {
    for (int x = 0; x < 160; ++x) {
      const auto is_at = [&](float edge) { return std::abs(static_cast<float>(x) - edge) < 4; };
      if (is_at(49.5F) || is_at(59.5F) || is_at(99.5F)) continue;
      ASSERT_EQ(metres(x, y), x < 50 || x >= 100 ? 2 : (x < 60 ? 0 : 1)) << x << ", " << y;
    }
  }
}

TEST_P(CorrectionTest, DepthOfAnySizeIsRegisteredWithoutCracks) {
  expect_registered<u16>(device(), {81, 60}, 1000);
  expect_registered<float>(device(), {333, 250}, 1);
}

}  // namespace
}  // namespace voxscope::test
