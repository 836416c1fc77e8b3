#pragma once

#include <array>
#include <map>
#include <string_view>
#include <vector>

#include "core/frames/volume.hpp"

// What a .vox file holds for its first animation frame, between parsing and placing.

namespace voxscope::vox {

constexpr int kMaxModelSide = 256;

using Point = Vec3<i64>;

/// A quarter-turn rotation, possibly mirrored, and then a translation.
struct Transform {
  std::array<Point, 3> rows{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  Point translation;
};

struct Model {
  Point size;
  std::string_view voxels;  ///< Four bytes each: x, y, z and a palette index.
};

/// A transform, a group or a shape.
struct Node {
  Transform transform;
  bool hidden = false;
  int layer = -1;
  std::vector<int> children;
  std::vector<int> models;  ///< A shape has one.
};

struct Scene {
  std::vector<Model> models;
  std::map<int, Node> nodes;  ///< The root is 0. Older files have none.
  std::map<int, bool> layer_hidden;
};

/// The visible voxels in their bounding box, without a palette. Errors start with `source`.
Volume flatten(const Scene& scene, std::string_view source);

}  // namespace voxscope::vox
