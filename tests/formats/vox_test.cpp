#include "app/formats/vox.hpp"

#include <map>
#include <random>

#include "app/formats/volume_file.hpp"
#include "app/formats/volume_statistics.hpp"
#include "tests/formats/volumes.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/files.hpp"

namespace voxscope::test {
namespace {

using Entries = std::map<std::string, std::string>;

std::string ints(const std::vector<int>& values) { return bytes_of(values); }
std::string counted(const std::string& text) { return ints({static_cast<int>(text.size())}) + text; }
std::string chunk(const std::string& kind, const std::string& content) {
  return kind + ints({static_cast<int>(content.size()), 0}) + content;
}
std::string dictionary(const Entries& entries) {
  std::string bytes = ints({static_cast<int>(entries.size())});
  for (const auto& [key, value] : entries) bytes += counted(key) + counted(value);
  return bytes;
}
std::string transform(int id, int child, const Entries& frame = {}, const Entries& attributes = {},
                      int layer = -1) {
  return chunk("nTRN", ints({id}) + dictionary(attributes) + ints({child, -1, layer, 1}) + dictionary(frame));
}
std::string group(int id, const std::vector<int>& children) {
  return chunk("nGRP", ints({id, 0, static_cast<int>(children.size())}) + ints(children));
}
std::string shape(int id, int model) { return chunk("nSHP", ints({id, 0, 1, model, 0})); }
/// Voxels along x with these colours.
std::string bar(const std::vector<u8>& colours) {
  const int length = static_cast<int>(colours.size());
  std::string voxels;
  for (int x = 0; x < length; ++x) voxels += {static_cast<char>(x), 0, 0, static_cast<char>(colours[x])};
  return chunk("SIZE", ints({length, 1, 1})) + chunk("XYZI", ints({length}) + voxels);
}
std::string file_of(const std::string& chunks, int version = 150) {
  return "VOX " + ints({version}) + "MAIN" + ints({0}) + counted(chunks);
}
Volume parse(const std::string& chunks) { return parse_vox(file_of(chunks), "a.vox"); }

TEST(Vox, HasTheEditorsDefaultPalette) {
  const Volume volume = parse_vox(file_of(bar({1, 0, 2}), 200), "a.vox");
  EXPECT_EQ(values_of<u8>(volume), (std::vector<u8>{1, 0, 2}));
  EXPECT_EQ(statistics_of(volume).voxels, 2U);
  ASSERT_EQ(volume.palette.size(), 256U);
  const std::map<int, Rgba> known{{1, {255, 255, 255, 255}}, {2, {255, 255, 204, 255}},
                                  {7, {255, 204, 255, 255}}, {215, {0, 0, 51, 255}},
                                  {216, {238, 0, 0, 255}},   {226, {0, 238, 0, 255}},
                                  {245, {0, 0, 17, 255}},    {255, {17, 17, 17, 255}}};
  for (const auto& [index, colour] : known) EXPECT_EQ(volume.palette[index], colour) << index;
}

TEST(Vox, RotatesAboutTheModelsCentreInsideItsGroup) {
  // 17 takes x to y: the bar's cells -1, 0 and 1 move to (9, -1..1), and then to (0..-2, 9).
  const Entries quarter_turn{{"_r", "17"}, {"_t", "10 0 0"}};
  const std::string inner = bar({1, 2, 3}) + transform(2, 3, quarter_turn) + shape(3, 0);
  const Volume once = parse(inner + transform(0, 1) + group(1, {2}));
  EXPECT_EQ(once.size, (Size3{1, 3, 1}));
  EXPECT_EQ(values_of<u8>(once), (std::vector<u8>{1, 2, 3}));
  const std::string marker = bar({9}) + transform(6, 7, {{"_t", "1 9 0"}}) + shape(7, 1);
  const Volume twice = parse(inner + marker + transform(0, 1) + group(1, {4, 6}) +
                             transform(4, 5, {{"_r", "17"}}) + group(5, {2}));
  EXPECT_EQ(twice.size, (Size3{4, 1, 1}));
  EXPECT_EQ(values_of<u8>(twice), (std::vector<u8>{3, 2, 1, 9}));
}

TEST(Vox, LeavesOutHiddenNodesAndLayers) {
  const Entries hidden{{"_hidden", "1"}};
  const std::string scene = bar({5}) + shape(9, 0) + transform(0, 1) + transform(2, 9) +
                            transform(3, 9, {{"_t", "4 0 0"}}, hidden) +
                            transform(4, 9, {{"_t", "0 4 0"}}, {}, 7) +
                            chunk("LAYR", ints({7}) + dictionary(hidden) + ints({-1}));
  EXPECT_EQ(parse(scene + group(1, {2, 3, 4})).size, (Size3{1, 1, 1}));
  EXPECT_ERROR(parse(scene + group(1, {3, 4})), "no visible voxels");
}

TEST(Vox, ShowsTheFirstAnimationFrame) {
  const std::string frames = ints({0}) + dictionary({{"_f", "9"}}) + ints({1}) + dictionary({{"_f", "2"}});
  EXPECT_EQ(parse(bar({1}) + bar({2, 2}) + transform(0, 1) + chunk("nSHP", ints({1, 0, 2}) + frames)).size.x,
            2);
  EXPECT_EQ(parse(chunk("PACK", ints({2})) + bar({1}) + bar({2, 2})).size.x, 1);
}

TEST(Vox, RefusesDamage) {
  EXPECT_ERROR(parse_vox("DOOD....", "a.vox"), "a.vox: not a MagicaVoxel file");
  EXPECT_ERROR(parse_vox(file_of(bar({1}), 999), "a.vox"), "version 999");
  EXPECT_ERROR(parse(bar({1}) + transform(0, 1) + group(1, {0})), "cyclic");
  EXPECT_ERROR(parse(bar({1}) + transform(0, 1)), "node 1 of the scene graph is missing");
  EXPECT_ERROR(parse(bar({1}) + transform(0, 1) + shape(1, -1)), "model -1 is missing");
  EXPECT_ERROR(parse(bar({1}) + transform(0, 1, {{"_r", "5"}})), "5 is no rotation");
  EXPECT_ERROR(parse(bar({1}) + transform(0, 1, {{"_t", "1 2"}})), "no value for _t");
  EXPECT_ERROR(parse(chunk("SIZE", ints({1, 1, 1})) + chunk("XYZI", ints({-1}))), "truncated");
  EXPECT_ERROR(parse(chunk("SIZE", ints({1, 1, 1})) + chunk("XYZI", ints({1, 0x01000005}))), "outside");
  const std::string whole = file_of(bar({1, 2}) + transform(0, 1) + shape(1, 0));
  for (std::size_t length = 4; length < whole.size(); ++length)
    EXPECT_ERROR(parse_vox(whole.substr(0, length), "a.vox"), "truncated");
}

TEST(Vox, RefusesScenesPastTheLimits) {
  const std::string dot = bar({1}) + shape(99, 0);
  EXPECT_ERROR(parse(dot + group(0, {99, 1}) + transform(1, 99, {{"_t", "2147483647 0 0"}})),
               "past the limit");
  std::string doubling = dot + group(60, {99});
  for (int id = 0; id < 60; ++id) doubling += group(id, {id + 1, id + 1});
  EXPECT_ERROR(parse(doubling), "scene graph is past the limit");
}

/// Scattered voxels that reach every side of the model.
VoxelModel scattered(Size3 size, int count, u32 colours) {
  std::mt19937 random(1);
  std::map<std::array<u16, 3>, u32> cells{{{0, 0, 0}, 0},
                                          {{u16(size.x - 1), u16(size.y - 1), u16(size.z - 1)}, 0}};
  while (std::ssize(cells) < count)
    cells[{u16(random() % size.x), u16(random() % size.y), u16(random() % size.z)}] = random() % colours;
  VoxelModel model{size};
  for (const auto& [at, shade] : cells)
    model.voxels.push_back({at[0], at[1], at[2], {u8(shade), u8(shade >> 8), u8(shade >> 16), 255}});
  return model;
}

/// Writes and reads a model, and returns the root mean square error of its channels.
double round_trip_error(const VoxelModel& model) {
  const ScratchFolder folder;
  write_vox(folder / "a.vox", model);
  const Volume read = read_volume(folder / "a.vox");
  if (read.size != model.size || statistics_of(read).voxels != model.voxels.size()) return INFINITY;
  double squares = 0;
  for (const auto& [x, y, z, colour] : model.voxels) {
    const auto index = static_cast<u8>(read.data[(z * model.size.y + y) * model.size.x + x]);
    if (index == 0) return INFINITY;
    const Rgba got = read.palette[index];
    const Vec3i error{got.red - colour.red, got.green - colour.green, got.blue - colour.blue};
    squares += dot(error, error);
  }
  return std::sqrt(squares / 3 / static_cast<double>(model.voxels.size()));
}

TEST(Vox, ReadsBackExactlyAcrossSeveralModels) {
  for (const Size3 size : {Size3{601, 258, 9}, Size3{3, 5, 513}, Size3{256, 256, 1}})
    EXPECT_EQ(round_trip_error(scattered(size, 3000, 255)), 0);
}

TEST(Vox, ReducesManyColoursAsWellAsAGrid) {
  // A grid of 256 cells, each 32 x 32 x 64 levels, leaves an error of 13.06.
  EXPECT_LT(round_trip_error(scattered({64, 64, 64}, 20000, 1 << 24)), 13.06);
}

TEST(Vox, WritesNothingForAnEmptyScene) {
  const ScratchFolder folder;
  EXPECT_ERROR(write_vox(folder / "a.vox", {{4, 4, 4}}), "no solid voxels");
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

}  // namespace
}  // namespace voxscope::test
