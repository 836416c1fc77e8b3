#pragma once

#include "gpu/scenes/figures/bodies/flesh.hpp"
#include "gpu/segment/union_find.hpp"

// Finds the pieces of a body that are cut off from the rest, and would hang in the air.

namespace voxscope::bodies {

inline const NamedKernel kLinkCubes{"bodies.islands", "scene", {16, 4}};

/// A forest of the frame's cubes. Those that are joined to the skeleton have the root 0.
struct Islands {
  static constexpr bool kShared = true;
  u32* parents;
  int width;

  VOXSCOPE_HD u32* slot(u32 node) const { return parents + node; }
  VOXSCOPE_HD u32 node_at(int x, int y) const { return 1 + y * width + x; }
  VOXSCOPE_HD void plant(int x, int y, bool is_anchored) const {
    *slot(node_at(x, y)) = is_anchored ? 0 : node_at(x, y);
    if (x == 0 && y == 0) *slot(0) = 0;
  }
  VOXSCOPE_HD bool is_joined(int x, int y) const { return find_root(*this, node_at(x, y)) == 0; }
};

struct LinkCube {
  DeviceView<const u32> trunk, head;
  Islands islands;
  Flesh flesh;

  /// A loose piece of a limb holds on to a bone or to another piece, if they touch.
  VOXSCOPE_HD void link_loose(int x, int y, int column, int row) const {
    if (!flesh.has(column, row)) return;
    const Span own = flesh.columns(x, y).spans[LimbLayer];
    bool touches = false;
    VOXSCOPE_UNROLL
    for (const Span other : flesh.columns(column, row).spans)
      touches = touches || (other.exists() && other.low < own.high && own.low < other.high);
    if (touches)
      unite(islands, islands.node_at(x, y),
            flesh.skins(column, row).is_loose ? islands.node_at(column, row) : 0);
  }

  VOXSCOPE_HD void operator()(int x, int y) const {
    const auto link = [&](int column, int row) {
      if (((trunk(x, y) & trunk(column, row)) | (head(x, y) & head(column, row))) != 0)
        unite(islands, islands.node_at(x, y), islands.node_at(column, row));
    };
    if (x > 0) link(x - 1, y);
    if (y > 0) link(x, y - 1);
    if (!flesh.skins(x, y).is_loose) return;
    for (int way = -1; way <= 1; way += 2) link_loose(x, y, x + way, y), link_loose(x, y, x, y + way);
  }
};

}  // namespace voxscope::bodies
