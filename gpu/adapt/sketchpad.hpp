#pragma once

#include "gpu/adapt/sketch.hpp"
#include "gpu/objects/volume_segmenter.hpp"

namespace voxscope {

/// Tries the pipeline's own steps on sketches, on the CPU. Sizes are in the source's pixels.
class Sketchpad {
 public:
  Sketch filtered(Sketch sketch, const ContrastSettings& settings);
  /// The least or the greatest value within `radius` of each element.
  Sketch eroded(Sketch sketch, float radius) { return extremes(std::move(sketch), radius, true); }
  Sketch dilated(Sketch sketch, float radius) { return extremes(std::move(sketch), radius, false); }

  /// The objects from `least` on, or above Otsu's threshold. The rows count in elements.
  std::vector<ObjectSums> objects(const Sketch& sketch, std::optional<double> least,
                                  const SegmentSettings& settings = {});
  /// Of the latest objects.
  std::vector<u32> labels() { return download(*device_, labels_); }

 private:
  Sketch extremes(Sketch sketch, float radius, bool least);
  void load(const Sketch& sketch);

  std::unique_ptr<Device> device_ = make_cpu_device();
  Contrast contrast_{*device_};
  VolumeSegmenter segmenter_{*device_};
  DeviceView<u32> labels_;
};

}  // namespace voxscope
