#pragma once

#include "gpu/device/generations.hpp"
#include "gpu/image/channels.hpp"
#include "gpu/segment/mask_pixels.hpp"
#include "gpu/segment/otsu.hpp"

namespace voxscope {

/// Makes the mask of the threshold, classes and motion modes, opened and closed.
class Masker {
 public:
  explicit Masker(Device& device);

  void next_frame() { background_.next_frame(); }
  void forget() { background_.forget(); }
  DeviceView<const u8> run(const Channels& channels, const SegmentSettings& settings, Rect area);
  ThresholdRange threshold_range() const { return range_; }

  /// Of the values that a threshold tests, on the display's scale. Waits for its answer.
  Histogram value_histogram(const Channels& channels);

 private:
  template <class T>
  void threshold(Planes<const T> planes, std::optional<Range<int>> range, Rect area);
  void classify(const Channels& channels, const std::vector<ColourClass>& classes);
  void find_motion(Planes<const u8> frame, const SegmentSettings& settings);
  void open_or_close(Rect area, int radius, bool close);

  Device& device_;
  Buffer<u8> mask_;
  std::array<Buffer<u8>, 2> scratch_;
  ThresholdRange range_;
  Buffer<u32> value_bins_, shown_bins_, gain_bins_;
  Buffer<Otsu::Part> otsu_parts_;
  Buffer<Range<int>> otsu_range_;
  Buffer<int> gains_;
  Generations<PlaneBuffers<u16>> background_;
};

}  // namespace voxscope
