#pragma once

#include <memory>

#include "core/base/view.hpp"
#include "core/results/requests.hpp"
#include "gpu/device/device.hpp"

namespace voxscope {

/// The samples that a spectrum may have.
constexpr Range<int> kOctLengths{16, 4096};

/// Turns frames whose rows are spectra into depth images.
///
/// `Sample` is u8, u16 or float, and rows are aligned and padded as a Buffer's are. Samples that are
/// NaN or infinite count as background. Both calls only enqueue, and each result lasts until the next
/// call.
class OctStage {
 public:
  explicit OctStage(Device& device);
  ~OctStage();
  OctStage(const OctStage&) = delete;
  OctStage& operator=(const OctStage&) = delete;

  /// Decibels, with one column a spectrum and half as many rows as it has samples. When the length,
  /// settings or curves have changed it uploads new tables and waits for that, or throws an Error if
  /// the length is past the limits or a curve does not suit it.
  template <class Sample>
  DeviceView<const float> reconstruct(DeviceView<const Sample> spectra, const OctSettings& settings,
                                      const OctCurves& curves);

  /// One row.
  template <class Sample>
  DeviceView<const float> mean_spectrum(DeviceView<const Sample> spectra);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace voxscope
