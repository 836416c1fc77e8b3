#include "gpu/segment/noise_filter.hpp"

#include "gpu/device/for_each.hpp"
#include "gpu/segment/filter_pixels.hpp"

namespace voxscope {

template <class T>
Planes<const T> NoiseFilter<T>::run(Planes<const T> planes, WhiteLevel white,
                                    const SegmentSettings& settings) {
  if (settings.smooth == 0) return planes;
  const Size3 spans = in_spans(planes.size(), kFilterSpan);
  for (int pass = 0; pass < settings.smooth; ++pass) {
    const Planes<T> smoothed = passes_[pass % 2].resize(planes.size(), planes.grey());
    for_each(device_, kernels::kSmooth, {spans.x, spans.y, planes.count()},
             SmoothSpan<T>{planes, smoothed, white}, 2 * planes.bytes());
    planes = smoothed;
  }
  if (settings.steady == 0) return planes;

  if (std::exchange(held_smooth_, settings.smooth) != settings.smooth) held_.forget();
  const Planes<const T> held = held_.previous() != nullptr ? held_.previous()->view() : planes;
  const Planes<T> steadied = held_.write().resize(planes.size(), planes.grey());
  for_each(device_, kernels::kSteady, spans,
           SteadySpan<T>{planes, held, steadied, static_cast<u32>(settings.steady), white},
           3 * planes.bytes());
  return steadied;
}

template class NoiseFilter<u8>;
template class NoiseFilter<u16>;

}  // namespace voxscope
