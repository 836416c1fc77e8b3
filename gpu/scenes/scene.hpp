#pragma once

#include <memory>

#include "core/settings/descriptors.hpp"
#include "gpu/frame/current_frame.hpp"
#include "gpu/render/built_scene.hpp"
#include "gpu/voxels/octree_builder.hpp"

namespace voxscope {

class LoadedVolume;
class World;

/// What a scene pulls its values from.
struct SceneInput {
  CurrentFrame& frame;
  Highlight highlight;
  int reduction = 1;               ///< Above 1, memory is short and the scene must be this much coarser.
  World* world = nullptr;          ///< Set while the view is the world.
  LoadedVolume* volume = nullptr;  ///< Set while the input is one.
  bool is_export = false;          ///< Its voxels are for a file, and not for a picture.

  const Settings& settings() const { return frame.settings(); }
};

/// A 3D view's voxels. Both calls only enqueue, and do only what is stale.
class Scene {
 public:
  virtual ~Scene() = default;

  /// Takes from a frame, drawn or not, what the scenes of later frames need.
  virtual void keep_up(const SceneInput& input) = 0;
  virtual const BuiltScene& build(const SceneInput& input) = 0;
};

/// A scene whose kernels read `Voxels`, which has a `tree`, a `frame`, `colour_of(voxel)` and an overload of
/// `surface_along`. Its .cu file makes `EachOnGpu` of `RaycastPixel<Voxels>` and of `PaintVoxel<Voxels>`.
template <class Voxels>
class SceneOf : public Scene, protected BuiltScene {
 public:
  explicit SceneOf(Device& device) : device_(device), builder_(device) {}

  const BuiltScene& build(const SceneInput& input) final {
    demands.clear();
    const Stamped<Voxels>& made = update(input);
    voxels_ = made, stamp = made.stamp, tree = made.tree, report.frame = made.frame;
    demands.insert(demands.begin(), builder_.demand());
    return *this;
  }

 protected:
  /// Brings the voxels up to date, with `builder_` for their tree. It may add to `report` and `demands`.
  virtual const Stamped<Voxels>& update(const SceneInput& input) = 0;

  void raycast(const Pass& pass) const override {
    for_each(device_, kernels::kRaycast, pass.film.picture.extent, RaycastPixel<Voxels>{voxels_, pass});
  }
  void paint(DeviceView<VoxelModel::Voxel> voxels) const final {
    for_each(device_, kernels::kInspect, voxels.extent, PaintVoxel<Voxels>{voxels_, voxels.data});
  }

  Device& device_;
  OctreeBuilder builder_;
  Voxels voxels_{};
};

/// A scene's declaration. gpu/scenes/scenes.cpp lists them.
struct SceneKind {
  SceneInfo info;
  std::unique_ptr<Scene> (*make)(Device&);
};

template <class Kind>
std::unique_ptr<Scene> make_scene(Device& device) {
  return std::make_unique<Kind>(device);
}

/// Of a 3D view.
const SceneKind& kind_of(View view);

}  // namespace voxscope
