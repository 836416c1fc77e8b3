#pragma once

#include "core/settings.hpp"
#include "gpu/device/generations.hpp"
#include "gpu/image/plane_buffers.hpp"

namespace voxscope {

/// Removes noise before regions are found: in space keeping edges, then in time keeping movement.
template <class T>
class NoiseFilter {
 public:
  explicit NoiseFilter(Device& device)
      : device_(device), passes_{PlaneBuffers<T>(device), PlaneBuffers<T>(device)}, held_(device) {}

  void next_frame() { held_.next_frame(); }
  void forget() { held_.forget(); }
  Planes<const T> run(Planes<const T> planes, WhiteLevel white, const SegmentSettings& settings);

 private:
  Device& device_;
  std::array<PlaneBuffers<T>, 2> passes_;
  Generations<PlaneBuffers<T>> held_;
  int held_smooth_ = 0;
};

}  // namespace voxscope
