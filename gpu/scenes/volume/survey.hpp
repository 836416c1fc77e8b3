#pragma once

#include "core/results/report.hpp"
#include "core/settings/settings.hpp"
#include "gpu/scenes/volume/volume_store.hpp"

namespace voxscope {

/// Finds the range and histogram of a volume's values.
class Survey {
 public:
  explicit Survey(Device& device) : device_(device), extremes_(device, {2}), bins_(device, {256}) {}

  /// Of every `step`-th slice. Waits for its answer.
  VolumeSummary of(const VolumeStore& store, int step);

 private:
  Device& device_;
  Buffer<u32> extremes_, bins_;
};

/// Fills in the threshold and levels: the settings' own, or what shows the body without its background.
VolumeSummary with_levels(VolumeSummary summary, const VolumeSettings& settings);

}  // namespace voxscope
