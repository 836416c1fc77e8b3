#include "app/formats/geometry_files.hpp"

#include <fmt/core.h>

#include "app/formats/output_file.hpp"

namespace voxscope {
namespace {

template <class... T>
void append(std::string& bytes, const T&... values) {
  (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
}

}  // namespace

void write_ply(const std::filesystem::path& file, const Mesh& mesh) {
  std::string bytes = fmt::format(
      "ply\nformat binary_little_endian 1.0\ncomment voxscope, in metres\nelement vertex {}\n"
      "property float x\nproperty float y\nproperty float z\n"
      "property uchar red\nproperty uchar green\nproperty uchar blue\n",
      mesh.vertices.size());
  if (!mesh.triangles.empty())
    bytes += fmt::format("element face {}\nproperty list uchar int vertex_indices\n", mesh.triangles.size());
  bytes += "end_header\n";
  for (const auto& [position, colour] : mesh.vertices)
    append(bytes, position, colour.red, colour.green, colour.blue);
  for (const auto& triangle : mesh.triangles) append(bytes, u8{3}, triangle);
  write_file(file, bytes);
}

void write_stl(const std::filesystem::path& file, const Mesh& mesh) {
  std::string bytes = "voxscope, in metres";
  bytes.resize(80, ' ');
  append(bytes, static_cast<u32>(mesh.triangles.size()));
  for (const auto& [first, second, third] : mesh.triangles) {
    const Vec3f a = mesh.vertices[first].position, b = mesh.vertices[second].position,
                c = mesh.vertices[third].position;
    const Vec3f normal = cross(b - a, c - a);
    append(bytes, length(normal) > 0 ? normalised(normal) : normal, a, b, c, u16{});
  }
  write_file(file, bytes);
}

void write_pfm(const std::filesystem::path& file, const HostImage<float>& image) {
  std::string bytes = fmt::format("Pf\n{} {}\n-1.0\n", image.size.width, image.size.height);
  for (int y = image.size.height - 1; y >= 0; --y)
    bytes.append(reinterpret_cast<const char*>(image.view().row(y)), image.view().pitch);
  write_file(file, bytes);
}

}  // namespace voxscope
