#include "app/export/cube_mesh.hpp"

#include <fmt/core.h>

#include "core/base/error.hpp"

namespace voxscope {
namespace {

constexpr std::size_t kMostFaces = std::size_t{1} << 24;

class Occupancy {
 public:
  explicit Occupancy(const VoxelModel& model) : size_(model.size), filled_(size_.count()) {
    for (const auto& [x, y, z, colour] : model.voxels) fill({x, y, z});
  }

  bool has(Vec3i at) const { return size_.contains(at) && filled_[size_.index_of(at)]; }
  void fill(Vec3i at) { filled_[size_.index_of(at)] = true; }

 private:
  Size3 size_;
  std::vector<bool> filled_;
};

}  // namespace

Mesh cube_mesh(const VoxelModel& model, Vec3f sides) {
  const Occupancy cubes(model);
  Mesh mesh{.is_metric = false};
  for (const auto& [x, y, z, colour] : model.voxels) {
    for (int face = 0; face < 6; ++face) {
      const int axis = face / 2, side = face % 2 * 2 - 1;
      if (cubes.has(Vec3i{x, y, z} + on_axis(axis, side))) continue;
      const Vec3i corner = Vec3i{x, y, z} + on_axis(axis, face % 2);
      // In this order they turn anticlockwise about the outward normal.
      const Vec3i first = on_axis((axis + 2 - face % 2) % 3), second = on_axis((axis + 1 + face % 2) % 3);
      const auto index = static_cast<u32>(mesh.vertices.size());
      for (const Vec3i at : {corner, corner + first, corner + first + second, corner + second})
        mesh.vertices.push_back({at.as<double>() * sides.as<double>(), colour});
      mesh.triangles.push_back({index, index + 1, index + 2});
      mesh.triangles.push_back({index, index + 2, index + 3});
    }
    if (mesh.triangles.size() > 2 * kMostFaces) {
      throw Error(
          fmt::format("the scene's cubes have over {} faces, which is a mesh's limit; lower --cubes, raise "
                      "the threshold or clip the scene",
                      kMostFaces));
    }
  }
  return mesh;
}

VoxelModel watertight(VoxelModel model) {
  Occupancy cubes(model);
  // The cubes that are added take their turns too.
  for (std::size_t index = 0; index < model.voxels.size(); ++index) {
    const auto [x, y, z, colour] = model.voxels[index];
    for (int edge = 0; edge < 12; ++edge) {
      const Vec3i across = on_axis((edge / 4 + 1) % 3, edge / 2 % 2 * 2 - 1);
      const Vec3i beside = Vec3i{x, y, z} + on_axis(edge / 4, edge % 2 * 2 - 1);
      if (!cubes.has(beside + across) || cubes.has(beside) || cubes.has(Vec3i{x, y, z} + across)) continue;
      cubes.fill(beside);
      const Vec3<u16> added = beside.as<u16>();
      model.voxels.push_back({added.x, added.y, added.z, colour});
    }
  }
  return model;
}

}  // namespace voxscope
