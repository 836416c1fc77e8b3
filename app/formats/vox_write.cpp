#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>
#include <string>

#include "app/formats/output_file.hpp"
#include "app/formats/palette.hpp"
#include "app/formats/vox.hpp"
#include "app/formats/vox_scene.hpp"
#include "core/base/error.hpp"

namespace voxscope {
namespace {

using vox::kMaxModelSide;

std::string integers(std::initializer_list<int> values) {
  return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(int)};
}

int length_of(std::string_view bytes) { return static_cast<int>(bytes.size()); }

std::string chunk(const char* kind, const std::string& content) {
  return kind + integers({length_of(content), 0}) + content;
}

std::string transform_node(int id, int child, int layer, Vec3i by) {
  const std::string text = fmt::format("{} {} {}", by.x, by.y, by.z);
  const std::string frame = integers({1, 2}) + "_t" + integers({length_of(text)}) + text;
  return chunk("nTRN", integers({id, 0, child, -1, layer, 1}) + frame);
}

/// The XYZI records of each piece that has any, by the piece's lowest corner.
std::map<std::array<int, 3>, std::string> pieces_of(const VoxelModel& model, const Palette& palette) {
  std::map<std::array<int, 3>, std::string> pieces;
  const auto corner = [](int at) { return at - at % kMaxModelSide; };
  for (const auto& [x, y, z, colour] : model.voxels) {
    pieces[{corner(x), corner(y), corner(z)}] +=
        {static_cast<char>(x), static_cast<char>(y), static_cast<char>(z),
         static_cast<char>(palette.index_of(colour) + 1)};
  }
  return pieces;
}

}  // namespace

void write_vox(const std::filesystem::path& file, const VoxelModel& model) {
  if (model.voxels.empty()) {
    throw Error(
        fmt::format("{}: the scene has no solid voxels to write; lower the threshold or choose another view",
                    file.string()));
  }
  const auto check_size = [&](std::size_t bytes) {
    if (bytes <= kMaxVoxFileBytes) return;
    throw Error(
        fmt::format("{}: {} voxels are past the limit of {} GiB for a .vox file; export .nrrd instead",
                    file.string(), model.voxels.size(), kMaxVoxFileBytes >> 30));
  };
  check_size(model.voxels.size() * 4);
  OutputFile output(file);
  std::vector<Rgba> painted(model.voxels.size());
  std::ranges::transform(model.voxels, painted.begin(), &VoxelModel::Voxel::colour);
  const Palette palette(painted, 255);

  // Node 0 is the root and 1 its group; each piece then has a transform and a shape.
  std::string body;
  std::string members;
  std::string nodes;
  int count = 0;
  for (const auto& [corner, voxels] : pieces_of(model, palette)) {
    const Vec3i low{corner[0], corner[1], corner[2]};
    const Vec3i rest = model.size.vec() - low;
    const Vec3i size{lesser(rest.x, kMaxModelSide), lesser(rest.y, kMaxModelSide),
                     lesser(rest.z, kMaxModelSide)};
    body += chunk("SIZE", integers({size.x, size.y, size.z}));
    body += chunk("XYZI", integers({length_of(voxels) / 4}) + voxels);
    // The whole stands on the middle of the editor's ground.
    const Vec3i pivot = low + (size / Vec3i{2, 2, 2}) - Vec3i{model.size.x / 2, model.size.y / 2, 0};
    const int id = 2 + 2 * count;
    members += integers({id});
    nodes += transform_node(id, id + 1, 0, pivot) + chunk("nSHP", integers({id + 1, 0, 1, count, 0}));
    ++count;
  }
  body += transform_node(0, 1, -1, {}) + chunk("nGRP", integers({1, 0, count}) + members) + nodes;
  body += chunk("LAYR", integers({0, 0, -1}));
  std::vector<Rgba> colours = palette.colours();
  colours.resize(256, {0, 0, 0, 255});
  body += chunk("RGBA", {reinterpret_cast<const char*>(colours.data()), colours.size() * sizeof(Rgba)});

  const std::string start = "VOX " + integers({150}) + "MAIN" + integers({0, length_of(body)});
  check_size(start.size() + body.size());
  output.write(start);
  output.write(body);
  output.commit();
}

}  // namespace voxscope
