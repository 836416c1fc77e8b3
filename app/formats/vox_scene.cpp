#include "app/formats/vox_scene.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "core/base/error.hpp"

namespace voxscope::vox {
namespace {

// Nodes can be shared, so a small file can describe a vast scene.
constexpr std::size_t kMaxDepth = 256;
constexpr std::size_t kMaxNodeVisits = std::size_t{1} << 20;

Point rotated(const Transform& by, Point point) {
  return {dot(by.rows[0], point), dot(by.rows[1], point), dot(by.rows[2], point)};
}

Transform combined(const Transform& outer, const Transform& inner) {
  Transform both{.translation = rotated(outer, inner.translation) + outer.translation};
  for (int row = 0; row < 3; ++row) {
    const Point weights = outer.rows[row];
    both.rows[row] = inner.rows[0] * weights.x + inner.rows[1] * weights.y + inner.rows[2] * weights.z;
  }
  return both;
}

struct Box {
  static constexpr i64 kFar = std::numeric_limits<i64>::max();
  Point low{kFar, kFar, kFar}, high{-kFar, -kFar, -kFar};

  bool empty() const { return low.x > high.x; }
  void add(Point point) {
    low = {lesser(low.x, point.x), lesser(low.y, point.y), lesser(low.z, point.z)};
    high = {greater(high.x, point.x), greater(high.y, point.y), greater(high.z, point.z)};
  }
};

template <class Action>
void for_each_voxel(const Model& model, const Action& action) {
  const auto* bytes = reinterpret_cast<const u8*>(model.voxels.data());
  for (std::size_t at = 0; at < model.voxels.size(); at += 4)
    if (bytes[at + 3] != 0) action(Point{bytes[at], bytes[at + 1], bytes[at + 2]}, bytes[at + 3]);
}

/// A model in its place.
struct Instance {
  std::size_t model;
  Transform to_scene;  ///< From the model's voxel indices to the scene's.
};

/// A model turns about the voxel corner nearest its middle, so a reversed axis also moves by one cell.
Transform about_pivot(const Transform& transform, Point size) {
  const Point pivot{size.x / 2, size.y / 2, size.z / 2};
  const Point signs = rotated(transform, {1, 1, 1});
  const Point reversed{signs.x < 0, signs.y < 0, signs.z < 0};
  return {transform.rows, transform.translation - rotated(transform, pivot) - reversed};
}

Point placed(const Instance& instance, Point voxel) {
  return rotated(instance.to_scene, voxel) + instance.to_scene.translation;
}

class Walk {
 public:
  Walk(const Scene& scene, std::string_view source) : scene_(scene), source_(source) {}

  std::vector<Instance> visible_instances() {
    // Without a scene graph, several models are the frames of an animation.
    if (scene_.nodes.empty()) {
      place(0, {});
    } else {
      visit(0, {}, true);
    }
    return std::move(instances_);
  }

 private:
  [[noreturn]] void refuse(std::string_view cause) const {
    throw Error(fmt::format("{}: {}; save it again from the editor", source_, cause));
  }

  void place(int model, const Transform& transform) {
    const auto index = static_cast<std::size_t>(model);
    if (index >= scene_.models.size()) refuse(fmt::format("model {} is missing", model));
    instances_.push_back({index, about_pivot(transform, scene_.models[index].size)});
  }

  void visit(int id, const Transform& outer, bool visible) {
    const auto found = scene_.nodes.find(id);
    if (found == scene_.nodes.end()) refuse(fmt::format("node {} of the scene graph is missing", id));
    if (std::ranges::find(path_, id) != path_.end())
      refuse(fmt::format("the scene graph is cyclic: node {} contains itself", id));
    if (path_.size() == kMaxDepth || ++visits_ > kMaxNodeVisits) {
      refuse(fmt::format("the scene graph is past the limit of {} levels and {} nodes, counting each use",
                         kMaxDepth, kMaxNodeVisits));
    }
    const Node& node = found->second;
    const auto layer = scene_.layer_hidden.find(node.layer);
    if (node.hidden || (layer != scene_.layer_hidden.end() && layer->second)) visible = false;
    const Transform transform = combined(outer, node.transform);
    if (visible)
      for (const int model : node.models) place(model, transform);
    path_.push_back(id);
    for (const int child : node.children) visit(child, transform, visible);
    path_.pop_back();
  }

  const Scene& scene_;
  std::string_view source_;
  std::vector<int> path_;
  std::size_t visits_ = 0;
  std::vector<Instance> instances_;
};

Box bounds_of(const Scene& scene, const std::vector<Instance>& instances, std::string_view source) {
  std::vector<Box> model_boxes;
  for (const Model& model : scene.models) {
    Box& box = model_boxes.emplace_back();
    for_each_voxel(model, [&](Point voxel, u8) { box.add(voxel); });
  }
  Box bounds;
  std::size_t voxels = 0;
  for (const Instance& instance : instances) {
    voxels += scene.models[instance.model].voxels.size() / 4;
    const Box& box = model_boxes[instance.model];
    if (box.empty()) continue;
    bounds.add(placed(instance, box.low));
    bounds.add(placed(instance, box.high));
  }
  if (bounds.empty())
    throw Error(fmt::format("{}: it has no visible voxels; unhide a layer or model and save it", source));
  if (voxels > kMaxVolumeVoxels) {
    throw Error(fmt::format("{}: its {} voxels are past the limit of {}; remove some models", source, voxels,
                            kMaxVolumeVoxels));
  }
  return bounds;
}

}  // namespace

Volume flatten(const Scene& scene, std::string_view source) {
  const std::vector<Instance> instances = Walk(scene, source).visible_instances();
  const Box bounds = bounds_of(scene, instances, source);
  const Point size = bounds.high - bounds.low + Point{1, 1, 1};
  check_volume_size(size.x, size.y, size.z, VoxelType::U8, source);

  Volume volume{.size = {static_cast<int>(size.x), static_cast<int>(size.y), static_cast<int>(size.z)}};
  volume.data.resize(volume.size.count());
  for (const Instance& instance : instances) {
    for_each_voxel(scene.models[instance.model], [&](Point voxel, u8 colour) {
      const Point at = placed(instance, voxel) - bounds.low;
      volume.data[(at.z * size.y + at.y) * size.x + at.x] = std::byte{colour};
    });
  }
  return volume;
}

}  // namespace voxscope::vox
