#pragma once

#include "gpu/device/intrinsics.hpp"

// Union-find that always links towards the smaller node. So a tree's root is its first node whatever
// the order of the unions, and any number of threads can work at once, with no iteration cap.
//
// A forest has `u32* slot(node)`, where a node's parent is kept, and `kShared`: whether other threads
// work on the same trees.

namespace voxscope {

/// It may be an earlier parent, which is still of the same tree.
template <class Forest>
VOXSCOPE_HD u32 parent_of(const Forest& forest, u32 node) {
  return Forest::kShared ? stale_read(forest.slot(node)) : *forest.slot(node);
}

/// Lowers a node's parent, and returns the one that it had.
template <class Forest>
VOXSCOPE_HD u32 lower_parent(const Forest& forest, u32 node, u32 parent) {
  if constexpr (Forest::kShared) {
    return atomic_min(forest.slot(node), parent);
  } else {
    const u32 before = *forest.slot(node);
    *forest.slot(node) = lesser(before, parent);
    return before;
  }
}

/// Finds the root, shortening the path on the way.
template <class Forest>
VOXSCOPE_HD u32 find_root(const Forest& forest, u32 node) {
  u32 parent = parent_of(forest, node);
  while (parent != node) {
    const u32 grandparent = parent_of(forest, parent);
    if (grandparent != parent) lower_parent(forest, node, grandparent);
    node = parent;
    parent = grandparent;
  }
  return node;
}

/// Rem's algorithm: climbs both paths at once, splicing the higher onto the lower, and stops where they
/// meet. That is fewer dependent accesses than finding two roots. Only ancestors of `a` and `b` change,
/// or they themselves if they are roots.
template <class Forest>
VOXSCOPE_HD void unite(const Forest& forest, u32 a, u32 b) {
  a = parent_of(forest, a);
  b = parent_of(forest, b);
  while (a != b) {
    const u32 above_a = parent_of(forest, a);
    const u32 above_b = parent_of(forest, b);
    if (above_a == above_b) return;
    const u32 high = above_a > above_b ? a : b;
    b = lesser(above_a, above_b);
    // The parent that this replaces, which another thread may just have set, is still to be joined.
    a = lower_parent(forest, high, b);
    if (a == high) return;
  }
}

}  // namespace voxscope
