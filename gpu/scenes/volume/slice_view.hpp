#pragma once

#include "core/results/requests.hpp"
#include "gpu/render/canvas.hpp"
#include "gpu/scenes/scene.hpp"

namespace voxscope {

/// The 2D view of a loaded volume.
class SliceView {
 public:
  Drawing draw(Device& device, const SceneInput& input, const PictureRequest& request, Canvas& canvas,
               const DrawTarget& target);

 private:
  Version<Stamp, Stamp, std::optional<PixelSize>, PictureRequest, Size2> picture_;
};

}  // namespace voxscope
