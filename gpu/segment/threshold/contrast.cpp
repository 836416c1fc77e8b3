#include "gpu/segment/threshold/contrast.hpp"

#include "gpu/segment/threshold/contrast_pixels.hpp"

#include <cmath>

namespace voxscope {
namespace {

BlurSpan gaussian(float sigma) {
  BlurSpan body{.radius = static_cast<int>(std::ceil(BlurSpan::kSigmas * sigma)), .weights = {1U << 16}};
  const auto bell = [&](int step) { return std::exp(-0.5 * step * step / sigma / sigma); };
  double total = 1;
  for (int step = 1; step <= body.radius; ++step) total += 2 * bell(step);
  for (int step = 1; step <= body.radius; ++step) {
    body.weights.at(step) = std::lround(bell(step) / total * (1U << 16));
    body.weights[0] -= 2 * body.weights.at(step);
  }
  return body;
}

}  // namespace

DeviceView<u16> Contrast::start(Size3 size, Vec3f sides) {
  sides_ = sides;
  values_.resize(size);
  for (Buffer<u16>& scratch : scratch_) scratch.resize(size);
  return values_.view();
}

void Contrast::apply(const ContrastSettings& settings) {
  if (settings.blur > 0) blur(values_, settings.blur);
  if (settings.flatten > 0)
    subtract(extremes(extremes(values_.view(), settings.flatten, true), settings.flatten, false));
  if (settings.band_pass) {
    blur(scratch_[1], settings.band_pass->high);
    blur(values_, settings.band_pass->low);
    subtract(scratch_[1].view());
  }
}

void Contrast::keep_upper_half(int radius, DeviceView<u8> mask) {
  for_each(device_, kernels::kContrast, mask.extent,
           KeepUpperHalf{values_.view(), extremes(values_.view(), radius, false), mask}, 3 * values_.bytes());
}

void Contrast::blur(Buffer<u16>& to, float sigma) {
  const Size3 size = values_.extent();
  for (int axis = 0; axis < (size.z > 1 ? 3 : 2); ++axis) {
    BlurSpan body = gaussian(sigma / sides_[axis]);
    body.from = axis == 0 ? values_.view() : to.view();
    body.to = scratch_[0].view();
    body.axis = axis;
    for_each(device_, kernels::kBlur, {divide_up(size.x, BlurSpan::kSpan), size.y, size.z}, body,
             2 * values_.bytes());
    std::swap(to, scratch_[0]);
  }
}

DeviceView<const u16> Contrast::extremes(DeviceView<const u16> from, int radius, bool least) {
  const auto along = [&](int axis) { return static_cast<int>(std::lround(radius / sides_[axis])); };
  const Vec3i in_slices{along(0), along(1), 0};
  for (const Vec3i radii : {in_slices, Vec3i{0, 0, from.extent.z > 1 ? along(2) : 0}}) {
    for (Vec3i reach; reach != radii;) {
      const Vec3i stride = least_of(reach * 2 + thrice(1), radii - reach);
      const DeviceView<u16> to = scratch_[from.data == scratch_[0].data() ? 1 : 0].view();
      for_each(device_, kernels::kExtremum,
               {divide_up(to.extent.x, Extremum::kSpan), to.extent.y, to.extent.z},
               Extremum{from, to, stride, least ? u16{0xFFFF} : u16{0}}, 2 * values_.bytes());
      from = to;
      reach = reach + stride;
    }
  }
  return from;
}

void Contrast::subtract(DeviceView<const u16> ground) {
  for_each(device_, kernels::kContrast, ground.extent, SubtractGround{ground, values_.view()},
           3 * values_.bytes());
}

}  // namespace voxscope
