#include <fmt/core.h>

#include <cstring>
#include <optional>

#include "app/formats/vox.hpp"
#include "app/formats/vox_scene.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace voxscope {
namespace {

using Dictionary = std::map<std::string_view, std::string_view>;

/// Bytes that are taken from the front, never past the end.
class Cursor {
 public:
  Cursor(std::string_view bytes, std::string_view source) : rest_(bytes), source_(source) {}

  bool done() const { return rest_.empty(); }
  [[noreturn]] void refuse(std::string_view cause) const {
    throw Error(fmt::format("{}: {}; save or copy it again", source_, cause));
  }

  std::string_view bytes(std::size_t count) {
    if (count > rest_.size())
      refuse(fmt::format("the file is truncated or damaged: {} bytes are due and {} remain", count,
                         rest_.size()));
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }
  Cursor part(std::size_t count) { return {bytes(count), source_}; }
  int integer() {
    int value = 0;
    std::memcpy(&value, bytes(sizeof value).data(), sizeof value);
    return value;
  }
  std::size_t count() { return static_cast<u32>(integer()); }
  Dictionary dictionary() {
    Dictionary entries;
    for (std::size_t left = count(); left > 0; --left) {
      const std::string_view key = bytes(count());
      entries[key] = bytes(count());
    }
    return entries;
  }
  /// The `N` integers of a dictionary's entry, or nothing without that entry.
  template <std::size_t N>
  std::optional<std::array<int, N>> numbers(const Dictionary& entries, std::string_view key) const {
    if (!entries.contains(key)) return std::nullopt;
    const std::vector<std::string_view> words = words_of(entries.at(key));
    std::array<int, N> values{};
    for (std::size_t i = 0; i < N; ++i) {
      const std::optional<int> value = words.size() == N ? number_in<int>(words[i]) : std::nullopt;
      if (!value) refuse(fmt::format("{} is no value for {}", excerpt(entries.at(key)), key));
      values[i] = *value;
    }
    return values;
  }
  int number(const Dictionary& entries, std::string_view key, int otherwise) const {
    return numbers<1>(entries, key).value_or(std::array{otherwise})[0];
  }

 private:
  std::string_view rest_;
  std::string_view source_;
};

/// The editor's own: a cube of six levels without black, then ramps of red, green, blue and grey.
std::vector<Rgba> default_palette() {
  std::vector<Rgba> palette{Rgba{}};
  const auto add = [&](int red, int green, int blue) {
    palette.push_back({static_cast<u8>(red), static_cast<u8>(green), static_cast<u8>(blue), 255});
  };
  for (int cell = 215; cell > 0; --cell) add(cell / 36 * 51, cell / 6 % 6 * 51, cell % 6 * 51);
  for (const Vec3i ramp : {Vec3i{17, 0, 0}, Vec3i{0, 17, 0}, Vec3i{0, 0, 17}, Vec3i{17, 17, 17}})
    for (int level = 14; level > 0; --level)
      if (level % 3 != 0) add(ramp.x * level, ramp.y * level, ramp.z * level);
  return palette;
}

/// The chunk starts at index 1.
void read_palette(Cursor chunk, std::vector<Rgba>& palette) {
  for (std::size_t index = 1; index < palette.size(); ++index) {
    std::memcpy(&palette[index], chunk.bytes(sizeof(Rgba)).data(), sizeof(Rgba));
    palette[index].alpha = 255;
  }
}

vox::Model read_model(Cursor chunk, std::optional<vox::Point> size) {
  if (!size) chunk.refuse("a model has no SIZE chunk");
  const vox::Model model{*size, chunk.bytes(chunk.count() * 4)};
  for (std::size_t at = 0; at < model.voxels.size(); at += 4)
    for (int axis = 0; axis < 3; ++axis)
      if (static_cast<u8>(model.voxels[at + axis]) >= model.size[axis])
        chunk.refuse("a voxel lies outside its model's size");
  return model;
}

/// Two bits each give the column of the first two rows' entries, and three more the rows' signs.
vox::Transform transform_of(const Dictionary& frame, const Cursor& chunk) {
  const int bits = chunk.number(frame, "_r", 0b100);
  const std::array<int, 3> columns{bits & 3, bits >> 2 & 3, 3 - (bits & 3) - (bits >> 2 & 3)};
  if (columns[0] == 3 || columns[1] == 3 || columns[0] == columns[1])
    chunk.refuse(fmt::format("{} is no rotation", bits));
  const auto [x, y, z] = chunk.numbers<3>(frame, "_t").value_or(std::array{0, 0, 0});
  vox::Transform transform{.translation = {x, y, z}};
  for (int row = 0; row < 3; ++row) {
    const vox::Point unit{columns[row] == 0, columns[row] == 1, columns[row] == 2};
    transform.rows[row] = unit * i64{(bits >> (4 + row) & 1) != 0 ? -1 : 1};
  }
  return transform;
}

/// Reads the key frames of a transform or shape, and keeps the earliest in `node`.
void read_key_frames(Cursor& chunk, bool of_shape, vox::Node& node) {
  std::optional<int> earliest;
  for (std::size_t left = chunk.count(); left > 0; --left) {
    const int model = of_shape ? chunk.integer() : 0;
    const Dictionary frame = chunk.dictionary();
    const int time = chunk.number(frame, "_f", 0);
    if (earliest && *earliest <= time) continue;
    earliest = time;
    if (of_shape) {
      node.models = {model};
    } else {
      node.transform = transform_of(frame, chunk);
    }
  }
}

void read_node(std::string_view kind, Cursor chunk, vox::Scene& scene) {
  const int id = chunk.integer();
  vox::Node node{.hidden = chunk.number(chunk.dictionary(), "_hidden", 0) != 0};
  if (kind == "nTRN") {
    node.children = {chunk.integer()};
    chunk.integer();  // Reserved.
    node.layer = chunk.integer();
  }
  if (kind == "nGRP") {
    for (std::size_t left = chunk.count(); left > 0; --left) node.children.push_back(chunk.integer());
  } else {
    read_key_frames(chunk, kind == "nSHP", node);
  }
  if (!scene.nodes.emplace(id, std::move(node)).second)
    chunk.refuse(fmt::format("node {} is defined twice", id));
}

/// Checks the file's start and returns the chunks inside MAIN.
Cursor main_chunks(std::string_view bytes, std::string_view source) {
  if (!bytes.starts_with("VOX ")) {
    throw Error(
        fmt::format("{}: not a MagicaVoxel file: its magic number is {}, not \"VOX \"; export it as "
                    "MagicaVoxel .vox",
                    source, excerpt(bytes.substr(0, 4))));
  }
  Cursor file(bytes.substr(4), source);
  if (const int version = file.integer(); version != 150 && version != 200)
    file.refuse(fmt::format("it is version {}, and only 150 and 200 can be read", version));
  if (file.bytes(4) != "MAIN") file.refuse("its MAIN chunk is missing");
  const std::size_t content = file.count();
  const std::size_t children = file.count();
  file.bytes(content);
  return file.part(children);
}

}  // namespace

Volume parse_vox(std::string_view bytes, std::string_view source) {
  vox::Scene scene;
  std::vector<Rgba> palette = default_palette();
  std::optional<vox::Point> size;
  for (Cursor chunks = main_chunks(bytes, source); !chunks.done();) {
    const std::string_view kind = chunks.bytes(4);
    const std::size_t content = chunks.count();
    const std::size_t children = chunks.count();
    Cursor chunk = chunks.part(content);
    chunks.bytes(children);
    if (kind == "SIZE") {
      size = vox::Point{chunk.integer(), chunk.integer(), chunk.integer()};
      check_volume_size(greater<i64>(size->x, 1), greater<i64>(size->y, 1), greater<i64>(size->z, 1),
                        VoxelType::U8, source);
    } else if (kind == "XYZI") {
      scene.models.push_back(read_model(chunk, size));
    } else if (kind == "RGBA") {
      read_palette(chunk, palette);
    } else if (kind == "nTRN" || kind == "nGRP" || kind == "nSHP") {
      read_node(kind, chunk, scene);
    } else if (kind == "LAYR") {
      const int layer = chunk.integer();
      scene.layer_hidden[layer] = chunk.number(chunk.dictionary(), "_hidden", 0) != 0;
    }
  }
  Volume volume = vox::flatten(scene, source);
  volume.palette = std::move(palette);
  return volume;
}

}  // namespace voxscope
