#pragma once

#include "core/base/cached.hpp"
#include "gpu/objects/volume_segmenter.hpp"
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
  /// Nothing where it is to be found from the filtered values.
  std::optional<Range<double>> selected(const Settings& settings);

  Device& device_;
  int step_;
  Stamp stamp_ = new_stamp();
  VolumeStore store_{device_};
  VolumeSummary surveyed_;
  Volume header_;
  std::optional<VolumeSegmenter> segmenter_;
  Cached<VolumeSummary, VolumeSettings> summary_;
  Cached<LabeledVolume, bool, std::optional<Range<double>>, Vec3f, SegmentSettings> objects_;
};

}  // namespace voxscope
