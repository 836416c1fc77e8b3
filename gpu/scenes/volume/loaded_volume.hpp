#pragma once

#include "core/base/cached.hpp"
#include "gpu/objects/object_finder.hpp"
#include "gpu/scenes/volume/survey.hpp"

#include <memory>
#include <optional>

namespace voxscope {

/// A volume's objects: their labels on the device, and their table.
struct LabeledVolume {
  DeviceView<const u32> labels;
  std::shared_ptr<const Objects> objects;
};

/// A volume on the device, with what its scene, its slices and its table share. Each call does only what is
/// stale.
class LoadedVolume {
 public:
  /// Keeps every `step`-th voxel along each axis.
  LoadedVolume(Device& device, const Volume& volume, int step);

  int step() const { return step_; }
  Stamp stamp() const { return stamp_; }
  const VolumeStore& store() const { return store_; }
  const Stamped<VolumeSummary>& summary(const VolumeSettings& settings);
  /// Empty unless the settings ask for objects.
  const Stamped<LabeledVolume>& objects(const Settings& settings);

 private:
  Range<double> selected(const Settings& settings);

  Device& device_;
  int step_;
  Stamp stamp_ = new_stamp();
  VolumeStore store_{device_};
  VolumeSummary surveyed_;
  std::optional<ObjectFinder> finder_;
  Cached<VolumeSummary, VolumeSettings> summary_;
  Cached<LabeledVolume, std::optional<Range<double>>, int, int, int, bool> objects_;
};

}  // namespace voxscope
