#pragma once

#include <span>

#include "gpu/image/channels.hpp"
#include "gpu/segment/segment_table.hpp"

namespace voxscope {

/// What the earlier stages give a scene.
struct SceneInput {
  const Channels& channels;
  SegmentMap segments;
  DeviceView<const float> floats;  ///< The frame before it was quantised and mirrored, if it was float.
  bool mirror = false;
  DeviceView<const u32> tracks;  ///< One a segment, where known.
  bool is_new_frame = true;      ///< Otherwise the scene has seen this frame before.
  int reduction = 1;
};

}  // namespace voxscope
