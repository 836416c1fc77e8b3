#pragma once

#include "gpu/objects/object_finder.hpp"
#include "gpu/segment/threshold/contrast.hpp"
#include "gpu/segment/watershed/watershed.hpp"

namespace voxscope {

/// A voxel's sides in lengths of the shortest, which is the unit of the settings' sizes.
Vec3f proportions_of(Vec3f spacing, Size3 size);

/// Takes a volume through the steps of the threshold mode, to its labels and its table.
class VolumeSegmenter {
 public:
  struct Job {
    ArrayView values;
    Range<float> extremes{0, 65535};     ///< Of those values.
    std::optional<Range<double>> range;  ///< Where the settings filter, it may be left to Otsu's method.
    Vec3f sides = thrice(1.0F);
  };
  struct Result {
    DeviceView<u32> labels;
    Objects objects;
  };

  explicit VolumeSegmenter(Device& device) : device_(device) {}

  static bool filters(const ContrastSettings& settings) { return settings.blur > 0 || has_ground(settings); }
  /// Waits for its answer.
  Result run(const Job& job, const SegmentSettings& settings);

 private:
  // These write the mask, and return the range in force.
  Range<double> select_filtered(const Job& job, const ContrastSettings& settings);
  Range<double> select(const ArrayView& values, Range<double> range);
  void fill_holes(int connectivity);
  ArrayView mask() const { return ArrayView::of(mask_.view(), mask_.extent(), VoxelType::U8); }

  Device& device_;
  ObjectFinder finder_{device_};
  Contrast contrast_{device_};
  Watershed watershed_{device_};
  Buffer<u8> mask_{device_};
  Buffer<u32> bins_{device_}, is_open_{device_};
};

}  // namespace voxscope
