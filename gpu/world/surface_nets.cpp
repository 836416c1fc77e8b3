#include "gpu/world/surface_nets.hpp"

#include <algorithm>

namespace voxscope {
namespace {

constexpr std::array<Vec3i, 3> kAxes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

/// A cell is the cube between the centres of eight voxels, and is named by the lowest.
class Mesher {
 public:
  Mesher(const Field& field, u32 bricks, float voxel_m)
      : field_(field),
        voxel_m_(voxel_m),
        vertex_of_cell_(std::size_t{bricks} * BrickMap::kVoxels, kNoVertex) {}

  /// Adds a quad across each edge from this voxel that the surface crosses.
  void add_edges(Vec3i at) {
    // A larger jump is where the bands of two surfaces meet.
    constexpr float kLargestJump = 3;
    const FieldVoxel own = reader_.voxel(at);
    if (own.stored_colour == 0 || std::abs(own.distance()) > kLargestJump) return;
    for (int axis = 0; axis < 3; ++axis) {
      const float next = reader_.voxel(at + kAxes.at(axis)).distance();
      if ((own.distance() < 0) == (next < 0) || std::abs(next - own.distance()) > kLargestJump) continue;
      const Vec3i u = kAxes.at((axis + 1) % 3), v = kAxes.at((axis + 2) % 3);
      std::array cells{at - u - v, at - v, at, at - u};
      if (next < 0) std::ranges::reverse(cells);
      if (!std::ranges::all_of(cells, [&](Vec3i cell) { return reader_.sample(centre_of(cell)).is_known; }))
        continue;
      std::array<u32, 4> corners{};
      std::ranges::transform(cells, corners.begin(), [&](Vec3i cell) { return vertex_in(cell); });
      mesh.triangles.push_back({corners[0], corners[1], corners[2]});
      mesh.triangles.push_back({corners[0], corners[2], corners[3]});
    }
  }

  Mesh mesh;

 private:
  static constexpr u32 kNoVertex = ~0U;

  static Vec3f centre_of(Vec3i cell) { return cell.as<float>() + thrice(1.0F); }

  /// It lies at the mean of the crossings of the cell's edges.
  u32 vertex_in(Vec3i cell) {
    const std::size_t slot = field_.map.find(shifted(cell, BrickMap::kShift));
    u32& vertex = vertex_of_cell_[slot * BrickMap::kVoxels + BrickMap::index_of(cell)];
    if (vertex != kNoVertex) return vertex;
    Vec3f sum;
    float crossings = 0;
    for (int edge = 0; edge < 12; ++edge) {
      const int axis = edge / 4;
      const Vec3i from =
          cell + kAxes.at((axis + 1) % 3) * (edge & 1) + kAxes.at((axis + 2) % 3) * (edge >> 1 & 1);
      const float start = reader_.voxel(from).distance(),
                  end = reader_.voxel(from + kAxes.at(axis)).distance();
      if ((start < 0) == (end < 0)) continue;
      sum = sum + (from - cell).as<float>() + kAxes.at(axis).as<float>() * (start / (start - end));
      ++crossings;
    }
    const Vec3f inside = least_of(greatest_of(sum * (1 / crossings), thrice(0.01F)), thrice(0.99F));
    const Vec3f place = cell.as<float>() + thrice(0.5F) + inside;
    mesh.vertices.push_back({place * voxel_m_, to_rgba(reader_.sample(place).colour)});
    return vertex = mesh.vertices.size() - 1;
  }

  const Field& field_;
  FieldReader reader_{field_};
  float voxel_m_;
  std::vector<u32> vertex_of_cell_;
};

}  // namespace

Mesh mesh_of(Device& device, World& world) {
  const auto count = static_cast<int>(world.bricks().count());
  if (count == 0) return {};
  Field field = world.field();
  const auto fetch = [&]<class T>(T* data, int width, int rows) {
    return download(device, DeviceView<T>{data, {width, rows}, width * sizeof(T)});
  };
  std::vector<u64> table = fetch(field.map.table, static_cast<int>(field.map.table_mask) + 1, 1);
  std::vector<FieldVoxel> voxels = fetch(field.voxels, BrickMap::kVoxels, count);
  std::vector<Vec3i> places = fetch(field.map.places, count, 1);
  field.map.table = table.data();
  field.voxels = voxels.data();
  // Slots are given out in no fixed order, and a file should be the same each time.
  std::ranges::sort(places, {}, [](Vec3i place) { return std::tuple(place.z, place.y, place.x); });
  Mesher mesher(field, count, world.scan().voxel_m);
  for (const Vec3i place : places) {
    for (int index = 0; index < BrickMap::kVoxels; ++index)
      mesher.add_edges(place * BrickMap::kSide + BrickMap::offset_of(index));
  }
  return std::move(mesher.mesh);
}

}  // namespace voxscope
