#include "core/frames/slices.hpp"
#include "gpu/objects/object_finder.hpp"
#include "gpu/voxels/octree.hpp"
#include "tests/gpu/pipeline_fixture.hpp"
#include "tests/support/backends.hpp"

namespace voxscope::test {
namespace {

using ObjectsTest = OnBackend;
ON_BOTH_BACKENDS(ObjectsTest);

u32 hash_of(Vec3i at) { return patterns::hash(at.x, at.y, at.z); }

/// A line one voxel thick that winds through every other row of every other slice.
bool in_snake(Size3 size, Vec3i at) {
  const int last_row = (size.y - 1) / 2 * 2;
  if (at.z % 2 == 1) return at.x == 0 && at.y == (at.z % 4 == 1 ? last_row : 0);
  return at.y % 2 == 0 || at.x == (at.y % 4 == 1 ? size.x - 1 : 0);
}

template <class T>
void expect_as_naive(Device& device, ObjectFinder& finder, Size3 size, const naive::IsSolid& is_solid,
                     VoxelType type) {
  const auto value = [&](Vec3i at) { return is_solid(at) ? 10.0 + hash_of(at) % 90 : 3; };
  std::vector<T> voxels(size.count());
  for (std::size_t index = 0; index < voxels.size(); ++index)
    voxels[index] = static_cast<T>(value(position_in(size, static_cast<int>(index))));
  Buffer<T> stored(device);
  upload(device, stored, packed(voxels.data(), size));
  const ArrayView values = ArrayView::of(stored.view(), size, type);
  for (const int connectivity : {6, 18, 26}) {
    SCOPED_TRACE(shape_text(size) + " at " + std::to_string(connectivity));
    const auto [labels, count] = finder.label(values, Range<double>{9.5, 1e9}, connectivity);
    const std::vector<u32> expected = naive::label_solids(size, connectivity, is_solid);
    ASSERT_TRUE(download(device, labels) == expected);
    EXPECT_EQ(count, std::ranges::max(expected));
    const ArrayView numbers = ArrayView::of(labels, size, VoxelType::U32);
    EXPECT_TRUE((connectivity == 6 ? finder.measure_any(numbers, values).rows
                                   : finder.measure(numbers, values, count)) ==
                naive::measure_objects(size, expected, value));
  }
}

TEST_P(ObjectsTest, RandomAndAwkwardVolumesEqualAFloodFill) {
  ObjectFinder finder(device());
  for (const Size3 size : {Size3{1, 1, 1},
                           {70, 300, 1},
                           {1, 1, 90},
                           {1, 40, 9},
                           {67, 1, 8},
                           {32, 32, 4},
                           {131, 37, 19},
                           {257, 5, 33}}) {
    for (const u32 percent : {0, 8, 15, 30, 70, 100})
      expect_as_naive<u8>(
          device(), finder, size, [&](Vec3i at) { return hash_of(at) / 256 % 100 < percent; }, VoxelType::U8);
    expect_as_naive<float>(
        device(), finder, size, [&](Vec3i at) { return in_snake(size, at); }, VoxelType::F32);
    expect_as_naive<i64>(
        device(), finder, size, [](Vec3i at) { return (at.x + at.y + at.z) % 2 == 0; }, VoxelType::I64);
  }
}

TEST_P(ObjectsTest, ScatteredLabelsGetOneRowEach) {
  ObjectFinder finder(device());
  for (const Size3 size : {Size3{8, 6, 1}, {67, 300, 3}}) {
    for (const u32 count : {1U, 5U, 20000U}) {
      const u32 spacing = (~0U - 1) / count;
      std::vector<u32> ranks(size.count()), labels(size.count());
      const auto used = lesser(count, static_cast<u32>(size.count() / 2));
      for (u32 index = 0; index < ranks.size(); ++index)
        ranks[index] = index / 2 % (used + 1), labels[index] = ranks[index] * spacing;
      Buffer<u32> stored(device());
      upload(device(), stored, packed(labels.data(), size));
      const auto [rows, found] = finder.measure_any(ArrayView::of(stored.view(), size, VoxelType::U32), {});
      ASSERT_TRUE(rows == naive::measure_objects(size, ranks, [](Vec3i) { return 0; })) << count;
      ASSERT_EQ(found.size(), rows.size());
      for (u32 row = 0; row < found.size(); ++row) ASSERT_EQ(found[row], (row + 1) * spacing);
    }
  }
}

TEST_P(ObjectsTest, AVolumeMayHaveMoreRowsThanAGridHasBlocks) {
  ObjectFinder finder(device());
  device().launches().set_shapes({{"label.tiles", {4, 16, 4}}});
  expect_as_naive<u16>(
      device(), finder, {1, 1100, 1000}, [](Vec3i at) { return at.y % 100 < 7 && hash_of(at) % 8 > 1; },
      VoxelType::U16);
}

TEST_P(ObjectsTest, TheSceneTheSlicesAndTheTableShareTheObjects) {
  const Size3 size{40, 20, 10};
  const auto is_solid = [](Vec3i at) {
    return at.x < 10 || (at.x >= 30 && at.z >= 5) || at == Vec3i{20, 3, 3};
  };
  Volume volume = patterns::volume_of(size, is_solid);
  volume.spacing = {1, 1, 3};
  const SliceLayout layout(volume);
  EXPECT_FLOAT_EQ(layout.sides.z / layout.sides.x, 0.75F);
  Rig rig(device());
  rig.load(std::make_shared<const Volume>(volume));
  rig.settings.volume = {.colour_map = ColourMap::Grey};

  // The colour that a slice through the crosshair shows at a voxel.
  const auto shown = [&](int slice, Vec3i voxel, Vec3i crosshair) {
    const Vec2f at = layout.place_of(slice, voxel.as<float>() + thrice(0.5F));
    return rig.picture({.origin = at, .crosshair = crosshair}, {1, 1}).pixels[0];
  };
  for (int slice = 0; slice < 3; ++slice) {
    EXPECT_EQ(shown(slice, {20, 3, 3}, {20, 3, 3}).red, 255);
    EXPECT_EQ(shown(slice, {20, 3, 3}, Vec3i{20, 3, 3} + Vec3i{slice == 0, slice == 1, slice == 2}).red, 0);
  }

  rig.settings.volume.has_objects = true;
  rig.settings.segments.min_area = 2;
  const std::shared_ptr<const Objects> objects = rig.pipeline().run({}).objects;
  ASSERT_EQ(objects->rows.size(), 2U);
  EXPECT_EQ(objects->rows[1].centroid(), (Vec3<double>{34.5, 9.5, 7}));
  EXPECT_EQ(rig.pipeline().run({}).objects, objects) << "nothing was stale";
  EXPECT_EQ(shown(2, {35, 9, 7}, {0, 0, 7}), to_rgba(mix({1, 1, 1}, to_unit(track_colour(2)), 0.45F)));
  const VoxelModel model = rig.model();
  EXPECT_EQ(model.voxels.size(), 3000U);
  EXPECT_TRUE(std::ranges::all_of(
      model.voxels, [](auto voxel) { return voxel.colour == track_colour(voxel.x < 10 ? 1 : 2); }));
  const HostImage<Rgba> plain = rig.scene({80, 60});
  EXPECT_NE(rig.scene({80, 60}, {.track = 2}), plain);
  const Vec2f place = rig.report.camera.project({35, 10, 10}).value();
  EXPECT_EQ(rig.pipeline().pick(place).value().track, 2U);
}

}  // namespace

}  // namespace voxscope::test
