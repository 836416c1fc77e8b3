#pragma once

#include <functional>
#include "gpu/image/planes.hpp"
#include "gpu/segment/area.hpp"
#include "gpu/segment/links.hpp"
#include "gpu/segment/ranks.hpp"

namespace voxscope {

/// A label image and its number of segments, both on the device.
struct Labeling {
  DeviceView<u32> labels;
  const u32* count = nullptr;
  HostCount host_count;
  std::vector<Demand> demands;  ///< Of the tables that it has been through.
};

/// Connected components, numbered from 1 in raster order. Pixels outside `area` are 0.
class Components {
 public:
  explicit Components(Device& device);

  /// Neighbours with the same key join, and key 0 is background.
  Labeling of_mask(DeviceView<const u8> mask, Rect area, int connectivity);
  /// Neighbours join if no plane differs by more than `tolerance`.
  template <class T>
  Labeling of_regions(Planes<const T> planes, int tolerance, Area area, int connectivity);

  /// Of a binary volume, with a connectivity of 6, 18 or 26. `mark` enqueues writing the words' members. The
  /// labels go to `target` if it is given, whose rows must hold whole words and start on 16 bytes.
  Labeling of_bits(Size3 size, const std::function<void(const Words&)>& mark, int connectivity,
                   DeviceView<u32> target = {});

 private:
  template <class Rule>
  Labeling label(Rule rule);
  Words make_room(Size3 size);
  /// `connectivity` is between slices.
  template <class Rule>
  Labeling join_and_number(const Words& words, const Rule& find_links, DeviceView<u32> labels,
                           int connectivity = 6);

  Device& device_;
  Buffer<u32> members_, starts_, tile_roots_, parents_, labels_;
  Buffer<Links> links_;
  Ranker ranker_;
};

}  // namespace voxscope
