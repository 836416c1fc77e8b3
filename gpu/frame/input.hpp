#pragma once

#include <memory>

#include "core/frames/frame_set.hpp"
#include "core/frames/volume.hpp"

namespace voxscope {

/// The bytes of a stack's slice for a frame that is missing. Floats are NaN, since 0 may be a high value.
constexpr u8 empty_byte(VoxelType type) { return type == VoxelType::F32 ? 0xFF : 0; }

/// What is worked on: a frame set, or a volume in its place.
struct Input {
  FrameSet frames;
  Moment moment;
  std::shared_ptr<const Volume> volume;
};

}  // namespace voxscope
