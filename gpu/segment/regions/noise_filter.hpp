#pragma once

#include "core/frames/history.hpp"
#include "gpu/image/plane_buffers.hpp"
#include "gpu/segment/mode.hpp"

namespace voxscope {

/// Removes noise before regions are found: in space keeping edges, then in time keeping movement.
template <class T>
class NoiseFilter {
 public:
  explicit NoiseFilter(Device& device)
      : device_(device), passes_{PlaneBuffers<T>(device), PlaneBuffers<T>(device)} {}

  Planes<const T> run(Planes<const T> planes, const ModeInput& input);

 private:
  Device& device_;
  std::array<PlaneBuffers<T>, 2> passes_;
  History<PlaneBuffers<T>, std::tuple<FrameLayout, int>> held_;  ///< By the passes of smoothing; 0 while off.
};

}  // namespace voxscope
