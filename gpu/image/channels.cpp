#include "gpu/image/channels.hpp"

#include <algorithm>

#include "gpu/device/histogram.hpp"
#include "gpu/image/channel_pixels.hpp"
#include "gpu/image/yuv_pixels.hpp"

namespace voxscope {

constexpr u32 kWidest = 65535;

Channels::Channels(Device& device)
    : device_(device),
      shown_(device),
      wide_(device),
      brightest_(device, {1}),
      clipped_(device, {1}),
      decibels_(device, {1}),
      bins_(device, {3 * 256}),
      tables_(device) {
  upload(device, tables_, packed(&voxscope::colour_tables(), {1}));
}

Channels::~Channels() = default;

template <class T>
void Channels::split_into(Planes<T> planes, const DeviceFrame& frame, bool mirror) {
  const Size3 spans = in_spans(frame.size, SplitSpan<T, 1>::kSpan);
  if (planes.grey()) {
    for_each(device_, kernels::kSplit, spans, SplitSpan<T, 1>{frame.samples<T>(), planes, mirror},
             2 * planes.bytes());
  } else {
    for_each(device_, kernels::kSplit, spans, SplitSpan<T, 3>{frame.samples<T>(), planes, mirror},
             2 * planes.bytes());
  }
}

void Channels::split(const DeviceFrame& frame, const InputSettings& settings) {
  const bool grey = !is_colour(frame.format);
  has_floats_ = is_float(frame.format);
  switch (frame.format) {
    case PixelFormat::Grey8:
    case PixelFormat::Bgr8:
      if (const Planes<u8> planes = shown_.resize(frame.size, grey); frame.packing == YuvPacking::None) {
        split_into(planes, frame, settings.mirror);
      } else {
        for_each(device_, kernels::kSplit, in_spans(frame.size, SplitYuv::kSpan),
                 SplitYuv{{frame}, planes, settings.mirror}, frame.bytes.extent.count() + planes.bytes());
      }
      is_wide_ = false;
      white_ = {};
      break;
    case PixelFormat::Labels32: throw Error("masks are no picture");
    case PixelFormat::Grey16:
    case PixelFormat::Bgr16:
      split_into(wide_.resize(frame.size, grey), frame, settings.mirror);
      narrow(settings.white_level);
      break;
    case PixelFormat::Float32:
    case PixelFormat::BgrFloat32:
      clipped_.clear();
      quantise(frame.samples<float>(), grey ? 1 : 3, settings.floats(), nullptr, settings.mirror,
               settings.unclipped_floats());
      narrow(settings.white_level > 0 ? settings.white_level : kWidest);
      break;
  }
}

void Channels::split_decibels(DeviceView<const float> depth, std::optional<Range<float>> range, bool mirror) {
  has_floats_ = false;
  if (!range) {
    decibels_.clear();
    for_each(device_, kernels::kExtremes, in_columns(depth.size()), SumDecibels{depth, decibels_.data()},
             depth.size().area() * sizeof(float));
  }
  quantise(depth, 1, range.value_or(Range<float>{}), range ? nullptr : decibels_.data(), mirror);
  narrow(kWidest);
}

void Channels::quantise(DeviceView<const float> values, int samples, Range<float> range,
                        const DecibelTotals* own_range, bool mirror, Range<float> unclipped) {
  const Planes<u16> planes = wide_.resize({values.extent.x / samples, values.extent.y}, samples == 1);
  for_each(
      device_, kernels::kQuantise, extent_of(planes.size()),
      Quantise{values, planes, range, own_range, mirror, unclipped, has_floats_ ? clipped_.data() : nullptr},
      values.size().area() * (sizeof(float) + sizeof(u16)));
}

void Channels::narrow(u32 white_level) {
  const Planes<const u16> stored = wide_.view();
  is_wide_ = true;
  white_ = {white_level, white_level == 0 ? brightest_.data() : nullptr};
  if (white_level == 0) {
    brightest_.clear();
    for_each(device_, kernels::kExtremes, in_columns(stored.size()), FindWhite{stored, brightest_.data()},
             stored.bytes());
  }
  const Planes<u8> planes = shown_.resize(stored.size(), stored.grey());
  for_each(device_, kernels::kNarrow, extent_of(stored.size()), Narrow{stored, planes, white_},
           stored.bytes() + planes.bytes());
}

std::array<Histogram, 3> Channels::histograms(ColourSpace space) {
  histogram(device_, extent_of(size()), BinChannels{shown(), colour_tables(), space}, bins_);
  const std::vector<u32> counts = download(device_, bins_.view());
  std::array<Histogram, 3> result{};
  for (int channel = 0; channel < 3; ++channel)
    std::copy_n(counts.begin() + 256 * channel, 256, result[channel].begin());
  return result;
}

template <class T>
Histogram Channels::value_histogram(Planes<const T> planes, WhiteLevel white) {
  histogram(device_, extent_of(size()), BinValues<T>{planes, whole(size()), true, white}, bins_);
  Histogram result{};
  std::copy_n(download(device_, bins_.view()).begin(), result.size(), result.begin());
  return result;
}

template Histogram Channels::value_histogram(Planes<const u8>, WhiteLevel);
template Histogram Channels::value_histogram(Planes<const u16>, WhiteLevel);

}  // namespace voxscope
