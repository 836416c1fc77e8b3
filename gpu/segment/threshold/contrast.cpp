#include "gpu/segment/threshold/contrast.hpp"

#include "gpu/segment/threshold/contrast_pixels.hpp"

#include <cmath>

namespace voxscope {

bool Contrast::has_ground(const ModeInput& input) {
  const ContrastSettings& settings = input.settings.contrast;
  return input.reference != nullptr || settings.flatten > 0 || settings.band_pass || settings.half_height > 0;
}

FilteredValues Contrast::run(const ModeInput& input) {
  const ContrastSettings& settings = input.settings.contrast;
  if (settings.blur == 0 && !has_ground(input)) return {};
  values_.resize(input.channels.size());
  for (Buffer<u16>& scratch : scratch_) scratch.resize(values_.extent());
  const int fraction_bits = input.channels.with_stored([&]<class T>(Planes<const T> frame) {
    ReadContrast<T> read{
        frame, {}, settings.dark && has_ground(input), sizeof(T) == 1 ? 4 : 0, values_.view()};
    if (input.reference != nullptr) read.reference = input.reference->stored<T>();
    for_each(device_, kernels::kContrast, values_.extent(), read, frame.bytes() + values_.bytes());
    return read.fraction_bits;
  });
  if (settings.blur > 0) blur(values_.view(), settings.blur);
  if (settings.flatten > 0)
    subtract(extremes(extremes(values_.view(), settings.flatten, true), settings.flatten, false));
  if (settings.band_pass) {
    blur(scratch_[1].view(), settings.band_pass->high);
    blur(values_.view(), settings.band_pass->low);
    subtract(scratch_[1].view());
  }
  return {values_.view(), fraction_bits};
}

void Contrast::keep_upper_half(int radius, DeviceView<u8> mask) {
  for_each(device_, kernels::kContrast, mask.extent,
           KeepUpperHalf{values_.view(), extremes(values_.view(), radius, false), mask}, 3 * values_.bytes());
}

void Contrast::blur(DeviceView<u16> to, float sigma) {
  BlurSpan body{values_.view(),
                scratch_[0].view(),
                true,
                static_cast<int>(std::ceil(BlurSpan::kSigmas * sigma)),
                {1U << 16}};
  const auto bell = [&](int step) { return std::exp(-0.5 * step * step / sigma / sigma); };
  double total = 1;
  for (int step = 1; step <= body.radius; ++step) total += 2 * bell(step);
  for (int step = 1; step <= body.radius; ++step) {
    body.weights.at(step) = std::lround(bell(step) / total * (1U << 16));
    body.weights[0] -= 2 * body.weights.at(step);
  }
  const Size3 spans = in_spans(to.size(), BlurSpan::kSpan);
  for_each(device_, kernels::kBlur, spans, body, 2 * values_.bytes());
  body.from = std::exchange(body.to, to);
  body.along_x = false;
  for_each(device_, kernels::kBlur, spans, body, 2 * values_.bytes());
}

DeviceView<u16> Contrast::extremes(DeviceView<const u16> from, int radius, bool least) {
  DeviceView<u16> to;
  for (int reach = 0; reach < radius; from = to) {
    const int stride = lesser(2 * reach + 1, radius - reach);
    to = scratch_[from.data == scratch_[0].data() ? 1 : 0].view();
    for_each(device_, kernels::kExtremum, to.extent, Extremum{from, to, stride, least ? ~0U : 0},
             2 * values_.bytes());
    reach += stride;
  }
  return to;
}

void Contrast::subtract(DeviceView<const u16> ground) {
  for_each(device_, kernels::kContrast, ground.extent, SubtractGround{ground, values_.view()},
           3 * values_.bytes());
}

}  // namespace voxscope
