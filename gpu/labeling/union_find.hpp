#pragma once

#include "gpu/device/intrinsics.hpp"

// Union-find that always links towards the smaller node. So a tree's root is its first node whatever
// the order of the unions, and any number of threads can work at once, with no iteration cap.
//
// A forest has `u32* slot(node)`, where a node's parent is kept, and `kShared`: whether other threads
// work on the same trees.

namespace voxscope {

template <class Forest>
VOXSCOPE_HD u32 parent_of(const Forest& forest, u32 node) {
  return Forest::kShared ? atomic_read(forest.slot(node)) : *forest.slot(node);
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

template <class Forest>
VOXSCOPE_HD void unite(const Forest& forest, u32 a, u32 b) {
  while (true) {
    a = find_root(forest, a);
    b = find_root(forest, b);
    if (a == b) return;
    const u32 high = greater(a, b);
    b = lesser(a, b);
    // If another thread linked `high` first, the tree that it chose still has to be joined.
    a = lower_parent(forest, high, b);
    if (a == high) return;
  }
}

/// Makes the root a node's parent, once all unions are done.
template <class Forest>
VOXSCOPE_HD u32 flatten(const Forest& forest, u32 node) {
  const u32 root = find_root(forest, node);
  if (root != node) lower_parent(forest, node, root);
  return root;
}

}  // namespace voxscope
