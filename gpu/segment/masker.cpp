#include "gpu/segment/masker.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpu/device/histogram.hpp"
#include "gpu/segment/motion_pixels.hpp"

namespace voxscope {

Masker::Masker(Device& device)
    : device_(device),
      mask_(device),
      scratch_{Buffer<u8>(device), Buffer<u8>(device)},
      value_bins_(device),
      shown_bins_(device, {256}),
      gain_bins_(device, {3 * kGainBins}),
      otsu_parts_(device, {Otsu::kParts}),
      otsu_range_(device, {1}),
      gains_(device, {3}),
      background_(device) {}

template <class T>
void Masker::threshold(Planes<const T> planes, std::optional<Range<int>> range, Rect area) {
  range_ = {range.value_or(Range<int>{}), range ? nullptr : otsu_range_.data()};
  if (!range) {
    constexpr int kValues = 1 << (8 * sizeof(T));
    value_bins_.resize(Size3{kValues});
    histogram(device_, extent_of(area.size()), BinValues<T>{planes, area, false, {}}, value_bins_);
    for (const auto step : Otsu::kSteps) {
      for_each(
          device_, kernels::kOtsu, {Otsu::kParts},
          Otsu{step, value_bins_.data(), kValues / Otsu::kParts, otsu_parts_.data(), otsu_range_.data()});
    }
  }
  for_each(device_, kernels::kThreshold, in_spans(planes.size(), ThresholdSpan<T>::kSpan),
           ThresholdSpan<T>{planes, range_, mask_.view()}, planes.bytes() + planes.size().area());
}

void Masker::classify(const Channels& channels, const std::vector<ColourClass>& classes) {
  if (classes.size() > kMaxClasses)
    throw Error(fmt::format("{} classes are past the limit of {}", classes.size(), kMaxClasses));
  ClassifyPixel body{
      channels.shown(), channels.colour_tables(), {}, static_cast<int>(classes.size()), mask_.view()};
  std::ranges::transform(classes, body.boxes.begin(), &ColourClass::box);
  for_each(device_, kernels::kClasses, mask_.extent(), body, body.planes.bytes() + channels.size().area());
}

void Masker::find_motion(Planes<const u8> frame, const SegmentSettings& settings) {
  const Size2 size = frame.size();
  Planes<const u16> background{};
  if (background_.previous() != nullptr) {
    background = background_.previous()->view();
    const Size3 sampled{divide_up(size.width, BinGains::kStride), divide_up(size.height, BinGains::kStride)};
    histogram(device_, sampled, BinGains{frame, background}, gain_bins_);
    for_each(device_, kernels::kExposure, {3}, MedianGain{gain_bins_.data(), gains_.data()});
  }
  const Planes<u16> learnt = background_.write().resize(size, frame.grey());
  const auto rate = static_cast<int>(std::lround(settings.learning_rate * MotionPixel::kRateOne));
  for_each(
      device_, kernels::kMotion, extent_of(size),
      MotionPixel{frame, background, learnt, gains_.data(), settings.motion_threshold, rate, mask_.view()},
      frame.bytes() + 2 * learnt.bytes() + size.area());
}

void Masker::open_or_close(Rect area, int radius, bool close) {
  if (radius == 0) return;
  for (Buffer<u8>& scratch : scratch_) scratch.resize(mask_.extent());
  const std::array<DeviceView<u8>, 5> steps{mask_.view(), scratch_[0].view(), scratch_[1].view(),
                                            scratch_[0].view(), mask_.view()};
  for (int pass = 0; pass < 4; ++pass) {
    MorphPixel body{steps[pass], steps[pass + 1], area, radius, pass % 2 == 0, (pass < 2) == close, {}};
    if (close && pass == 3) body.original = mask_.view();
    for_each(device_, kernels::kMorphology, extent_of(area.size()), body, 2 * area.size().area());
  }
}

DeviceView<const u8> Masker::run(const Channels& channels, const SegmentSettings& settings, Rect area) {
  mask_.resize(channels.size());
  if (settings.mode == SegmentMode::Classes) {
    classify(channels, settings.classes);
  } else if (settings.mode == SegmentMode::Motion) {
    find_motion(channels.shown(), settings);
  } else {
    channels.with_stored([&](auto planes) { threshold(planes, settings.range, area); });
  }
  open_or_close(area, settings.open, false);
  open_or_close(area, settings.close, true);
  return mask_.view();
}

Histogram Masker::value_histogram(const Channels& channels) {
  channels.with_stored([&]<class T>(Planes<const T> planes) {
    histogram(device_, extent_of(planes.size()),
              BinValues<T>{planes, whole(planes.size()), true, channels.white()}, shown_bins_);
  });
  Histogram result{};
  std::ranges::copy(download(device_, shown_bins_.view()), result.begin());
  return result;
}

}  // namespace voxscope
