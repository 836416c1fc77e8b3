#include "app/formats/geometry_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/formats/output_file.hpp"

namespace voxscope {
namespace {

template <class... T>
void append(std::string& bytes, const T&... values) {
  (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
}

std::string_view title_of(const Mesh& mesh) { return mesh.is_metric ? "voxscope, in metres" : "voxscope"; }

/// Whether floats would move a vertex by over 1/256 of a voxel.
bool needs_doubles(const Mesh& mesh) {
  return mesh.voxel_m > 0 && std::ranges::any_of(mesh.vertices, [&](const Mesh::Vertex& vertex) {
           const auto& [x, y, z] = vertex.position;
           return std::max({std::abs(x), std::abs(y), std::abs(z)}) > 65536 * mesh.voxel_m;
         });
}

}  // namespace

void write_ply(const std::filesystem::path& file, const Mesh& mesh) {
  const bool as_doubles = needs_doubles(mesh);
  std::string bytes = fmt::format(
      "ply\nformat binary_little_endian 1.0\ncomment {2}\nelement vertex {0}\n"
      "property {1} x\nproperty {1} y\nproperty {1} z\n"
      "property uchar red\nproperty uchar green\nproperty uchar blue\n",
      mesh.vertices.size(), as_doubles ? "double" : "float", title_of(mesh));
  if (!mesh.triangles.empty())
    bytes += fmt::format("element face {}\nproperty list uchar int vertex_indices\n", mesh.triangles.size());
  bytes += "end_header\n";
  for (const auto& [position, colour] : mesh.vertices) {
    as_doubles ? append(bytes, position) : append(bytes, position.as<float>());
    append(bytes, colour.red, colour.green, colour.blue);
  }
  for (const auto& triangle : mesh.triangles) append(bytes, u8{3}, triangle);
  write_file(file, bytes);
}

void write_stl(const std::filesystem::path& file, const Mesh& mesh) {
  // Binary STL has only floats.
  const bool as_text = needs_doubles(mesh);
  std::string bytes = as_text ? "solid voxscope\n" : fmt::format("{:80}", title_of(mesh));
  if (!as_text) append(bytes, static_cast<u32>(mesh.triangles.size()));
  const auto text = [](Vec3<double> at) { return fmt::format("{:.6f} {:.6f} {:.6f}\n", at.x, at.y, at.z); };
  for (const auto& [first, second, third] : mesh.triangles) {
    const Vec3<double> a = mesh.vertices[first].position, b = mesh.vertices[second].position,
                       c = mesh.vertices[third].position;
    const Vec3f normal = normalised(cross(b - a, c - a).as<float>());
    if (as_text) {
      bytes += fmt::format("facet normal {}outer loop\nvertex {}vertex {}vertex {}endloop\nendfacet\n",
                           text(normal.as<double>()), text(a), text(b), text(c));
    } else {
      append(bytes, normal, a.as<float>(), b.as<float>(), c.as<float>(), u16{});
    }
  }
  if (as_text) bytes += "endsolid voxscope\n";
  write_file(file, bytes);
}

void write_pfm(const std::filesystem::path& file, const HostImage<float>& image) {
  std::string bytes = fmt::format("Pf\n{} {}\n-1.0\n", image.size.width, image.size.height);
  for (int y = image.size.height - 1; y >= 0; --y)
    bytes.append(reinterpret_cast<const char*>(image.view().row(y)), image.view().pitch);
  write_file(file, bytes);
}

}  // namespace voxscope
