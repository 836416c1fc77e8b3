#include "gpu/depth/depth_stage.hpp"

#include <algorithm>
#include "gpu/depth/depth_pixels.hpp"
#include "gpu/device/for_each.hpp"

namespace voxscope {
namespace {

/// The far end keeps a segment's sums within 64 bits.
constexpr Range<float> kAnyDepth{0, 1000};

}  // namespace

DepthMap DepthStage::of_sensor(const DeviceFrame& stored, float units_per_metre, const Form& form) {
  metres_.resize(stored.size);
  const auto read = [&]<class T>(DeviceView<const T> values) {
    for_each(
        device_, kernels::kDepth, metres_.extent(),
        ReadSensor<T>{values, units_per_metre, form.range.value_or(kAnyDepth), form.mirror, metres_.view()},
        stored.size.area() * (sizeof(T) + sizeof(float)));
  };
  is_float(stored.format) ? read(stored.samples<float>()) : read(stored.samples<u16>());
  return {metres_.view(), metres_.view(), {}, form.camera.pinhole};
}

DepthMap DepthStage::of_pair(const Disparities& found, const Form& form) {
  const CameraModel& camera = form.camera;
  for (Buffer<float>* buffer : {&metres_, &measured_, &disparities_}) buffer->resize(found.values.extent);
  for_each(device_, kernels::kDepth, metres_.extent(),
           Triangulate{found, camera.pinhole.fx * camera.baseline_m, camera.disparity_offset,
                       form.range.value_or(kAnyDepth), form.mirror, metres_.view(), measured_.view(),
                       disparities_.view()},
           3 * metres_.bytes());
  return {metres_.view(), measured_.view(), disparities_.view(), camera.pinhole};
}

DepthSurvey DepthStage::survey(const DepthMap& depth) {
  constexpr int kSamplesAcross = 64;
  constexpr double kStrayShare = 0.03;
  const Size2 size = depth.measured.size();
  const int step = divide_up(greater(size.width, size.height), kSamplesAcross);
  samples_.resize(Size2{divide_up(size.width, step), divide_up(size.height, step)});
  bounds_.resize(Size3{1});
  bounds_.clear();
  for_each(device_, kernels::kDepthSurvey, in_columns(size),
           SurveyPoints{depth, step, samples_.view(), bounds_.data()}, size.area() * sizeof(float));

  const Range<Vec3f> all = download_one(device_, bounds_.data()).box();
  std::vector<Vec3f> points = download(device_, samples_.view());
  std::erase_if(points, [](Vec3f point) { return point.z == 0; });
  if (points.empty()) return {all, all, all.high.z};
  const auto at_share = [&](double share) {
    const auto along = [&](float Vec3f::* axis) {
      const auto nth = points.begin() + std::lround(share * static_cast<double>(points.size() - 1));
      std::ranges::nth_element(points, nth, {}, axis);
      return (*nth).*axis;
    };
    return Vec3f{along(&Vec3f::x), along(&Vec3f::y), along(&Vec3f::z)};
  };
  return {all, {at_share(kStrayShare), at_share(1 - kStrayShare)}, at_share(0.5).z};
}

}  // namespace voxscope
