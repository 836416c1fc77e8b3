#pragma once

#include <optional>

#include "core/results/report.hpp"
#include "core/settings/settings.hpp"
#include "gpu/image/device_frame.hpp"
#include "gpu/image/plane_buffers.hpp"

namespace voxscope {

struct DecibelTotals;

/// The frame as planes: the stored values, and 8-bit ones as displayed. For 8-bit input they are the same.
class Channels {
 public:
  explicit Channels(Device& device);
  ~Channels();
  Channels(const Channels&) = delete;
  Channels& operator=(const Channels&) = delete;

  void split(const DeviceFrame& frame, const InputSettings& settings);
  /// Takes an OCT depth image in place of a frame.
  void split_decibels(DeviceView<const float> depth, std::optional<Range<float>> range, bool mirror);

  Size2 size() const { return shown().size(); }
  Planes<const u8> shown() const { return shown_.view(); }
  FrameSampler sampler() const {
    return {shown_.plane(0).sampler(), shown_.plane(1).sampler(), shown_.plane(2).sampler()};
  }
  WhiteLevel white() const { return white_; }
  /// Not 0 if floats lay beyond their range. Null for other frames.
  const u32* clipped() const { return has_floats_ ? clipped_.data() : nullptr; }
  const ColourTables* colour_tables() const { return tables_.data(); }

  /// Calls `action` with the stored planes, of u8 or u16.
  template <class Action>
  auto with_stored(const Action& action) const {
    return is_wide_ ? action(wide_.view()) : action(shown());
  }

  /// The stored planes, which must be of this type.
  template <class T>
  Planes<const T> stored() const {
    if constexpr (sizeof(T) == 1) {
      return shown();
    } else {
      return wide_.view();
    }
  }

  // These wait for their answers.
  std::array<Histogram, 3> histograms(ColourSpace space);
  /// Of grey values or luma, up to `white`.
  template <class T>
  Histogram value_histogram(Planes<const T> planes, WhiteLevel white);

 private:
  template <class T>
  void split_into(Planes<T> planes, const DeviceFrame& frame, bool mirror);
  void quantise(DeviceView<const float> values, int samples, Range<float> range,
                const DecibelTotals* own_range, bool mirror, Range<float> unclipped = {});
  void narrow(u32 white_level);

  Device& device_;
  PlaneBuffers<u8, Texture> shown_;
  PlaneBuffers<u16> wide_;
  bool is_wide_ = false, has_floats_ = false;
  WhiteLevel white_;
  Buffer<u32> brightest_, clipped_;
  Buffer<DecibelTotals> decibels_;
  Buffer<u32> bins_;
  Buffer<ColourTables> tables_;
};

}  // namespace voxscope
