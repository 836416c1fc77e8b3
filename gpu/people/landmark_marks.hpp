#pragma once

#include "core/results/requests.hpp"
#include "gpu/device/buffer.hpp"
#include "gpu/device/intrinsics.hpp"
#include "gpu/people/people.hpp"

namespace voxscope {

namespace kernels {
inline const NamedKernel kLandmarks{"picture.landmarks", "picture", kLine};
}  // namespace kernels

struct Dot {
  Vec2f centre;
  float radius = 0;
};

/// Dots may overlap, so those of one launch share a colour.
struct PaintDot {
  const Dot* dots;
  Rgba colour;
  DeviceView<Rgba> target;

  VOXSCOPE_HD void operator()(int index) const {
    const Dot dot = dots[index];
    const Vec3i first = floored({dot.centre.x - dot.radius, dot.centre.y - dot.radius, 0});
    const Vec3i last = floored({dot.centre.x + dot.radius, dot.centre.y + dot.radius, 0});
    for (int y = greater(first.y, 0); y <= lesser(last.y, target.extent.y - 1); ++y) {
      for (int x = greater(first.x, 0); x <= lesser(last.x, target.extent.x - 1); ++x) {
        if (length({x + 0.5F - dot.centre.x, y + 0.5F - dot.centre.y, 0}) <= dot.radius)
          atomic_write(reinterpret_cast<u32*>(&target(x, y)), bits_as<u32>(colour));
      }
    }
  }
};

/// Draws people's bones and the points of their faces over a 2D view.
class LandmarkMarks {
 public:
  explicit LandmarkMarks(Device& device) : device_(device), dots_(device) {}

  void draw(const People& people, const PictureRequest& request, DeviceView<Rgba> target);

 private:
  Device& device_;
  Buffer<Dot> dots_;
};

}  // namespace voxscope
