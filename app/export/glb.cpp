#include "app/export/glb.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/formats/output_file.hpp"
#include "core/base/error.hpp"
#include "gpu/render/film.hpp"

namespace voxscope {
namespace {

// glTF takes its constants from OpenGL.
constexpr int kGlPoints = 0, kGlTriangles = 4, kGlShort = 5123, kGlInt = 5125, kGlFloat = 5126;
constexpr int kGlVertices = 34962, kGlIndices = 34963;

struct GlbVertex {
  Vec3f position;
  std::array<u16, 4> colour;  ///< Linear.
};

template <class Values>
std::string_view bytes_in(const Values& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(values[0])};
}

/// Also gives the box around them.
std::vector<GlbVertex> placed(const Mesh& mesh, const Placement& placement, Range<Vec3f>& box) {
  const auto turned = [&](const Mesh::Vertex& vertex) {
    // From the first, since a map's coordinates would not fit floats.
    const Vec3f at = (vertex.position - mesh.vertices.front().position).as<float>();
    return Vec3f{dot(at, placement.right), dot(at, placement.up),
                 dot(at, cross(placement.right, placement.up))};
  };
  box = {};
  for (const Mesh::Vertex& vertex : mesh.vertices)
    box = {least_of(box.low, turned(vertex)), greatest_of(box.high, turned(vertex))};
  const Vec3f size = box.high - box.low, foot = box.low + size * Vec3f{0.5F, 0, 0.5F};
  const float scale = mesh.is_metric ? 1 : 2 / std::max({size.x, size.y, size.z});
  box = {(box.low - foot) * scale, (box.high - foot) * scale};

  std::vector<GlbVertex> vertices(mesh.vertices.size());
  std::ranges::transform(mesh.vertices, vertices.begin(), [&](const Mesh::Vertex& vertex) {
    const Vec3<u16> colour = (linear_of(to_unit(vertex.colour)) * 65535 + thrice(0.5F)).as<u16>();
    return GlbVertex{(turned(vertex) - foot) * scale, {colour.x, colour.y, colour.z, 65535}};
  });
  return vertices;
}

}  // namespace

void write_glb(const std::filesystem::path& file, const Mesh& mesh, const Placement& placement) {
  Range<Vec3f> box;
  const std::vector<GlbVertex> vertices = placed(mesh, placement, box);
  const std::string_view points = bytes_in(vertices), indices = bytes_in(mesh.triangles);
  nlohmann::json gltf = nlohmann::json::parse(R"({
    "asset": {"version": "2.0", "generator": "voxscope"},
    "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0, "name": "voxscope"}],
    "materials": [{"pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0.8}}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "COLOR_0": 1}, "material": 0}]}]})");
  gltf["buffers"][0]["byteLength"] = points.size() + indices.size();
  gltf["bufferViews"][0] = {{"buffer", 0},
                            {"byteLength", points.size()},
                            {"byteStride", sizeof(GlbVertex)},
                            {"target", kGlVertices}};
  gltf["accessors"][0] = {{"bufferView", 0},
                          {"componentType", kGlFloat},
                          {"type", "VEC3"},
                          {"count", vertices.size()},
                          {"min", {box.low.x, box.low.y, box.low.z}},
                          {"max", {box.high.x, box.high.y, box.high.z}}};
  gltf["accessors"][1] = {
      {"bufferView", 0}, {"byteOffset", sizeof(Vec3f)}, {"componentType", kGlShort}, {"normalized", true},
      {"type", "VEC4"},  {"count", vertices.size()}};
  nlohmann::json& primitive = gltf["meshes"][0]["primitives"][0];
  primitive["mode"] = indices.empty() ? kGlPoints : kGlTriangles;
  if (!indices.empty()) {
    primitive["indices"] = 2;
    gltf["bufferViews"][1] = {
        {"buffer", 0}, {"byteOffset", points.size()}, {"byteLength", indices.size()}, {"target", kGlIndices}};
    gltf["accessors"][2] = {{"bufferView", 1},
                            {"componentType", kGlInt},
                            {"type", "SCALAR"},
                            {"count", 3 * mesh.triangles.size()}};
  }
  std::string text = gltf.dump();
  text.resize(round_up<std::size_t>(text.size(), 4), ' ');

  const std::size_t binary = points.size() + indices.size(), length = 28 + text.size() + binary;
  if (length > UINT32_MAX) throw Error(file.string() + ": the mesh is past the 4 GiB of a .glb; write .ply");
  OutputFile output(file);
  const auto write_words = [&](const std::vector<u32>& words) { output.write(bytes_in(words)); };
  output.write("glTF");
  write_words({2, static_cast<u32>(length), static_cast<u32>(text.size())});
  output.write("JSON" + text);
  write_words({static_cast<u32>(binary)});
  for (const std::string_view part : {std::string_view("BIN\0", 4), points, indices}) output.write(part);
  output.commit();
}

}  // namespace voxscope
