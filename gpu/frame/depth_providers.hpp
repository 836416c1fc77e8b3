#pragma once

#include <memory>

#include "core/frames/frame_set.hpp"
#include "gpu/depth/depth_stage.hpp"

namespace voxscope {

class CurrentFrame;

/// A way to come by a frame's distances. It pulls the device views that it needs from the frame.
class DepthProvider {
 public:
  virtual ~DepthProvider() = default;
  virtual DepthMap find(CurrentFrame& frame, const DepthStage::Form& form) = 0;
};

using MakeDepthProvider = std::unique_ptr<DepthProvider> (*)(Device&);

/// The one that suits these frames, which must have depth.
MakeDepthProvider depth_provider_for(const FrameSet& frames);

}  // namespace voxscope
