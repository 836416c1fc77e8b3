#pragma once

#include "gpu/scenes/figures/bodies/flesh.hpp"
#include "gpu/segment/union_find.hpp"

// Finds the pieces of an outline that touch no part of the skeleton, and would hang in the air.

namespace voxscope::bodies {

inline const NamedKernel kAnchorCubes{"bodies.anchors", "scene", {16, 4}};
inline const NamedKernel kLinkCubes{"bodies.islands", "scene", {16, 4}};

/// A forest of the frame's cubes. Those that are joined to the skeleton have the root 0.
struct Islands {
  static constexpr bool kShared = true;
  u32* parents;
  int width;

  VOXSCOPE_HD u32* slot(u32 node) const { return parents + node; }
  VOXSCOPE_HD u32 node_at(int x, int y) const { return 1 + y * width + x; }
  VOXSCOPE_HD bool is_joined(int x, int y) const { return find_root(*this, node_at(x, y)) == 0; }
};

struct AnchorCube {
  Skeleton skeleton;
  Islands islands;

  VOXSCOPE_HD void operator()(int x, int y) const {
    const Vec3f at = centre_of(x, y);
    bool is_anchored = skeleton.trunk.distance_to(at) < 0 || skeleton.head.distance_to(at) < 0;
    for (int bone = 0; bone < kHands; ++bone) {
      const Rod& rod = skeleton.rods[bone];
      const Ball ball = rod.nearest_to(at);
      is_anchored = is_anchored || (rod.sureness > 0.1F && length(flat(ball.centre - at)) < ball.radius);
    }
    *islands.slot(islands.node_at(x, y)) = is_anchored ? 0 : islands.node_at(x, y);
    if (x == 0 && y == 0) *islands.slot(0) = 0;
  }
};

struct LinkCube {
  Outline outline;
  Islands islands;

  VOXSCOPE_HD void operator()(int x, int y) const {
    if (!outline.is_own(x, y)) return;
    if (outline.is_own(x - 1, y)) unite(islands, islands.node_at(x, y), islands.node_at(x - 1, y));
    if (outline.is_own(x, y - 1)) unite(islands, islands.node_at(x, y), islands.node_at(x, y - 1));
  }
};

}  // namespace voxscope::bodies
