#include "gpu/segment/regions/noise_filter.hpp"

#include "gpu/device/for_each.hpp"
#include "gpu/segment/regions/filter_pixels.hpp"

namespace voxscope {

template <class T>
Planes<const T> NoiseFilter<T>::run(Planes<const T> planes, const ModeInput& input) {
  const SegmentSettings& settings = input.settings;
  const WhiteLevel white = input.channels.white();
  const auto step =
      held_.step(input.moment, {input.layout, settings.steady > 0 ? settings.smooth : 0}, device_);
  if (settings.smooth == 0) return planes;
  const Size3 spans = in_spans(planes.size(), kFilterSpan);
  for (int pass = 0; pass < settings.smooth; ++pass) {
    const Planes<T> smoothed = passes_[pass % 2].resize(planes.size(), planes.grey());
    for_each(device_, kernels::kSmooth, {spans.x, spans.y, planes.count()},
             SmoothSpan<T>{planes, smoothed, white}, 2 * planes.bytes());
    planes = smoothed;
  }
  if (settings.steady == 0) return planes;

  const Planes<const T> held = step.before != nullptr ? step.before->view() : planes;
  const Planes<T> steadied = step.now.resize(planes.size(), planes.grey());
  for_each(device_, kernels::kSteady, spans,
           SteadySpan<T>{planes, held, steadied, static_cast<u32>(settings.steady), white},
           3 * planes.bytes());
  return steadied;
}

template class NoiseFilter<u8>;
template class NoiseFilter<u16>;

}  // namespace voxscope
