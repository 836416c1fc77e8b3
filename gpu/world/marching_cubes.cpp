#include "gpu/world/marching_cubes.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace voxscope {
namespace {

/// The corners of each face of a cube, anticlockwise from outside. A corner's bits are its x, y and z.
constexpr int kCubeFaces[6][4]{{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                               {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};

Vec3i cube_corner(int corner) { return {corner & 1, corner >> 1 & 1, corner >> 2}; }

/// A cell is the cube between the centres of eight voxels, and is named by the lowest. Its polygons are
/// traced across its faces, which two cells cut alike, so each edge of the mesh has one triangle on either
/// side.
class Mesher {
 public:
  Mesher(const Field& field, const Scan& scan) : field_(field), scan_(scan) { mesh.voxel_m = scan.voxel_m; }

  void add_cell(Vec3i cell) {
    const std::optional<Corners> corners = corners_of(cell);
    if (!corners) return;
    // An edge that the surface crosses is 8 times its corner behind the surface, plus the one in front.
    std::array<int, 64> next{};
    bool has_saddle = false;
    for (const auto& face : kCubeFaces) {
      const auto is_behind = [&](int index) { return (*corners)[face[index % 4]].stored_distance < 0; };
      int cuts = 0;
      for (int from = 0; from < 4; ++from) {
        if (is_behind(from) || !is_behind(from + 1)) continue;
        int last = from + 1;
        while (is_behind(last + 1)) ++last;
        next[8 * face[(from + 1) % 4] + face[from]] = 8 * face[last % 4] + face[(last + 1) % 4];
        has_saddle = ++cuts > 1 || has_saddle;
      }
    }
    for (int first = 0; first < 64; ++first) {
      polygon_.clear();
      for (int edge = first; next[edge] != 0; edge = std::exchange(next[edge], 0))
        polygon_.push_back(vertex_on(cell, *corners, lesser(edge / 8, edge % 8), edge / 8 ^ edge % 8));
      // A diagonal could lie in a face that is cut twice, and be the neighbour's too.
      if (has_saddle && polygon_.size() > 4) add_hub();
      for (std::size_t i = 2; i < polygon_.size(); ++i)
        mesh.triangles.push_back({polygon_[0], polygon_[i - 1], polygon_[i]});
    }
  }

  Mesh mesh;

 private:
  using Corners = std::array<FieldVoxel, 8>;

  /// Nothing unless the surface runs through the cell, and all of it has been seen.
  std::optional<Corners> corners_of(Vec3i cell) {
    // A larger jump is where the bands of two surfaces meet.
    constexpr float kLargestJump = 3;
    Corners corners;
    int behind = 0;
    for (int corner = 0; corner < 8; ++corner) {
      const FieldVoxel own = corners[corner] = reader_.voxel(cell + cube_corner(corner));
      if (own.stored_colour == 0) return std::nullopt;
      behind += own.stored_distance < 0 ? 1 : 0;
      for (const int step : {1, 2, 4}) {
        const float other = corners[corner & ~step].distance();
        if ((own.distance() < 0) != (other < 0) && std::abs(own.distance() - other) > kLargestJump)
          return std::nullopt;
      }
    }
    return behind % 8 != 0 ? std::optional(corners) : std::nullopt;
  }

  /// On the edge from `corner` along the axis whose bit is `step`.
  u32 vertex_on(Vec3i cell, const Corners& corners, int corner, int step) {
    constexpr float kMargin = 0.02F;  // Keeps vertices apart, for programs that merge those that coincide.
    const FieldVoxel from = corners[corner], to = corners[corner | step];
    const float part = clamped(from.distance() / (from.distance() - to.distance()), kMargin, 1 - kMargin);
    Vec3f within = cube_corner(corner).as<float>() + cube_corner(step).as<float>() * part;
    const Vec3i start = cell + cube_corner(corner);
    const u64 slot = field_.map.find(shifted(start, BrickMap::kShift));
    const auto fresh = static_cast<u32>(mesh.vertices.size());
    const auto [entry, is_new] = vertex_of_edge_.try_emplace(
        (slot * BrickMap::kVoxels + BrickMap::index_of(start)) * 8 + step, fresh, corner);
    const auto [vertex, first_corner] = entry->second;
    if (!is_new) {
      // Two cells that meet only along this edge would pinch the mesh, so each has a vertex of its own.
      const auto has_cell = [&](int side) {
        return side != step && corners_of(start - cube_corner(corner ^ side)).has_value();
      };
      if ((first_corner ^ corner ^ step) != 7 || has_cell(1) || has_cell(2) || has_cell(4)) return vertex;
      within = mix(within, thrice(0.5F), 2 * kMargin);
    }
    mesh.vertices.push_back(
        {scan_.origin + (cell.as<double>() + (within + thrice(0.5F)).as<double>()) * scan_.voxel_m,
         to_rgba(mix(from.colour(), to.colour(), part))});
    return fresh;
  }

  /// Makes the polygon a fan around its middle.
  void add_hub() {
    Mesh::Vertex hub{{}, mesh.vertices[polygon_[0]].colour};
    for (const u32 vertex : polygon_) hub.position = hub.position + mesh.vertices[vertex].position;
    hub.position = hub.position * (1 / static_cast<double>(polygon_.size()));
    polygon_.insert(polygon_.begin(), {static_cast<u32>(mesh.vertices.size()), polygon_.back()});
    mesh.vertices.push_back(hub);
  }

  const Field& field_;
  const Scan& scan_;
  FieldReader reader_{field_};
  std::unordered_map<u64, std::pair<u32, int>>
      vertex_of_edge_;  ///< With its corner in the first cell that had it.
  std::vector<u32> polygon_;
};

/// Drops the loose pieces of a few voxels that a sensor's noise leaves, unless all pieces are small.
Mesh without_crumbs(const Mesh& mesh) {
  constexpr u32 kFewestTriangles = 100, kNone = ~0U;
  std::vector<u32> parents(mesh.vertices.size()), sizes(parents.size()), numbers(parents.size(), kNone);
  std::iota(parents.begin(), parents.end(), 0);
  const auto root_of = [&](u32 vertex) {
    while (parents[vertex] != vertex) vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
  };
  for (const auto& triangle : mesh.triangles) {
    const u32 root = root_of(triangle[0]);
    for (const u32 vertex : triangle) parents[root_of(vertex)] = root;
  }
  u32 largest = 0;
  for (const auto& triangle : mesh.triangles) largest = greater(largest, ++sizes[root_of(triangle[0])]);
  Mesh kept{.voxel_m = mesh.voxel_m};
  for (auto triangle : mesh.triangles) {
    if (sizes[root_of(triangle[0])] < lesser(kFewestTriangles, largest / 10)) continue;
    for (u32& vertex : triangle) {
      if (numbers[vertex] == kNone) {
        numbers[vertex] = kept.vertices.size();
        kept.vertices.push_back(mesh.vertices[vertex]);
      }
      vertex = numbers[vertex];
    }
    kept.triangles.push_back(triangle);
  }
  return kept;
}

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
  Mesher mesher(field, world.scan());
  for (const Vec3i place : places) {
    for (int index = 0; index < BrickMap::kVoxels; ++index)
      mesher.add_cell(place * BrickMap::kSide + BrickMap::offset_of(index));
  }
  return without_crumbs(mesher.mesh);
}

}  // namespace voxscope
