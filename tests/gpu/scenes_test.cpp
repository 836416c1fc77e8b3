#include <cstring>
#include <map>
#include <set>

#include "tests/gpu/pipeline_fixture.hpp"

namespace voxscope::test {
namespace {

using ScenesTest = OnBackend;
ON_BOTH_BACKENDS(ScenesTest);

using Cell = std::array<int, 3>;
constexpr Size2 kView{96, 72};

std::set<Cell> cells_of(const VoxelModel& model) {
  std::set<Cell> cells;
  for (const auto& voxel : model.voxels) cells.insert({voxel.x, voxel.y, voxel.z});
  return cells;
}

std::set<Cell> cells_where(Size3 size, const naive::IsSolid& is_solid) {
  std::set<Cell> cells;
  for (int i = 0; i < static_cast<int>(size.count()); ++i) {
    const Cell cell{i % size.x, i / size.x % size.y, i / size.x / size.y};
    if (is_solid({cell[0], cell[1], cell[2]})) cells.insert(cell);
  }
  return cells;
}

long brightness(const HostImage<Rgba>& picture) {
  long sum = 0;
  for (const Rgba pixel : picture.pixels) sum += pixel.red + pixel.green + pixel.blue;
  return sum;
}

Vec2f where_drawn(const Rig& rig, Vec3f point) { return rig.report.camera.project(point).value(); }

TEST_P(ScenesTest, TheReliefIsTheFrameAsColumns) {
  const HostImage<Bgr> image = patterns::landscape({102, 37});
  Rig rig(device());
  rig.settings.relief = {.height = HeightSource::Green, .depth = 50, .soften = 0};
  rig.push(image);
  const VoxelModel model = rig.model();
  const auto heights =
      patterns::draw<int>(image.size, [&](int x, int y) { return std::lround(image(x, y)[1] * 51 / 255.0); });
  ASSERT_EQ(model.size, (Size3{102, 37, 52}));
  EXPECT_EQ(cells_of(model),
            cells_where(model.size, [&](Vec3i at) { return naive::in_relief(heights, at); }));
  for (const auto& [x, y, z, colour] : model.voxels)
    ASSERT_EQ((Bgr{colour.blue, colour.green, colour.red}), image(x, 36 - y));
}

TEST_P(ScenesTest, NearIsHighAndNoReadingIsAHoleThatSofteningKeeps) {
  Rig rig(device());
  rig.settings.relief = {.height = HeightSource::Depth, .depth = 10, .soften = 8};
  rig.push(patterns::draw<u16>({400, 8}, [](int x, int) { return std::array{1000, 0, 0, 4000}[x / 100]; }));
  EXPECT_EQ(cells_of(rig.model()), cells_where({400, 8, 41}, [](Vec3i at) {
              return at.x < 100 ? at.z == 30 : at.x >= 300 && at.z == 0;
            }));
}

TEST_P(ScenesTest, SegmentsGiveTheReliefTheirMeanHeightAndColour) {
  Rig rig(device());
  rig.settings.segments = above_zero();
  rig.settings.relief = {
      .height = HeightSource::Segment, .colour = ReliefColour::Segment, .depth = 50, .soften = 0};
  rig.push(patterns::draw<u8>({20, 4}, [](int x, int) { return x % 2 == 0 ? 50 : 154; }));
  const VoxelModel model = rig.model();
  EXPECT_EQ(cells_of(model), cells_where({20, 4, 11}, [](Vec3i at) { return at.z == 4; }));
  EXPECT_EQ(model.voxels.at(0).colour, (Rgba{102, 102, 102, 255}));
}

TEST_P(ScenesTest, TheReliefShowsTheFrameUprightAndPicksItsPixels) {
  Rig rig(device());
  rig.push(patterns::draw<Bgr>(
      {80, 60}, [](int x, int y) { return x < 40 && y < 30 ? Bgr{0, 0, 220} : Bgr{220, 0, 0}; }));
  const HostImage<Rgba> picture = rig.scene(kView);
  EXPECT_NEAR(picture(30, 24).red, 220, 40);
  EXPECT_NEAR(picture(66, 24).blue, 220, 40);
  EXPECT_NEAR(picture(30, 48).blue, 220, 40);
  EXPECT_EQ(rig.pipeline().pick(where_drawn(rig, {10.5F, 50.5F, 3}))->pixel, (Vec2i{10, 9}));
  EXPECT_FALSE(rig.pipeline().pick({0, 0}));
}

TEST_P(ScenesTest, ShadowsAndOcclusionEachDarkenThePicture) {
  Rig rig(device());
  rig.settings.relief = {.depth = 30, .soften = 0};
  rig.push(
      patterns::draw<u8>({80, 60}, [](int x, int y) { return x / 10 % 2 + y / 10 % 2 == 2 ? 255 : 120; }));
  const auto lit = [&](bool shadows, bool occlusion) {
    rig.settings.light = {.shadows = shadows, .occlusion = occlusion};
    return brightness(rig.scene(kView));
  };
  EXPECT_LT(lit(true, false), lit(false, false) * 0.98);
  EXPECT_LT(lit(false, true), lit(false, false) * 0.995);
}

TEST_P(ScenesTest, AStillPictureRefinesThenStaysAndAMoveRestartsIt) {
  Rig rig(device());
  rig.push(patterns::landscape({64, 48}));
  const HostImage<Rgba> first = rig.scene(kView);
  HostImage<Rgba> last;
  while (!rig.report.finished) last = rig.scene(kView);
  EXPECT_FALSE(same_image(last, first));
  EXPECT_TRUE(same_image(rig.scene(kView), last));
  EXPECT_TRUE(rig.report.in_sight);

  rig.settings.orbit.pan = {9, 0, 0};
  rig.scene(kView);
  EXPECT_EQ(rig.report.samples, 1);
  EXPECT_FALSE(rig.report.in_sight);
}

TEST_P(ScenesTest, ASceneThatHasMovedRefinesToThePictureOfOneThatNeverDid) {
  const auto finished = [&](std::initializer_list<float> yaws) {
    Rig rig(device());
    rig.push(patterns::landscape({64, 48}));
    HostImage<Rgba> picture;
    for (const float yaw : yaws) rig.settings.orbit.yaw = yaw, picture = rig.scene(kView);
    while (!rig.report.finished) picture = rig.scene(kView);
    return picture;
  };
  EXPECT_TRUE(same_image(finished({60, 40, 20}), finished({20})));
}

TEST_P(ScenesTest, TheColoursSceneIsTheFramesHistogram) {
  const HostImage<Bgr> image = patterns::landscape({120, 90});
  Rig rig(device());
  rig.settings.view = View::Colours;
  rig.push(image);
  for (const auto& [bins, min_count] : {std::pair{256, 1}, {32, 7}}) {
    std::map<Cell, int> counts;
    std::set<Cell> expected;
    for (const Bgr pixel : image.pixels) {
      const Cell cell{pixel[2] * bins / 256, pixel[1] * bins / 256, pixel[0] * bins / 256};
      if (++counts[cell] == min_count) expected.insert(cell);
    }
    rig.settings.colours = {.bins = bins, .min_count = min_count};
    EXPECT_EQ(cells_of(rig.model()), expected);
  }
  rig.settings.colours = {.space = ColourSpace::Hsv, .bins = 16};
  rig.push(HostImage<Bgr>({4, 4}, {255, 0, 0}));
  EXPECT_EQ(cells_of(rig.model()), (std::set<Cell>{{10, 15, 15}}));
}

TEST_P(ScenesTest, ColoursPersistForTheStatedFrames) {
  Rig rig(device());
  rig.settings.view = View::Colours;
  rig.settings.colours = {.bins = 16, .persistence = 2};
  for (int frame = 0; frame < 6; ++frame) {
    rig.push(HostImage<u8>({4, 4}, 16 * frame));
    EXPECT_EQ(rig.model().voxels.size(), std::min(frame + 1, 3));
    rig.pipeline().invalidate();
    EXPECT_EQ(rig.model().voxels.size(), std::min(frame + 1, 3));
  }
}

TEST_P(ScenesTest, SelectedColoursAreLitAndPointingWorksBothWays) {
  Rig rig(device());
  rig.settings.view = View::Colours;
  rig.settings.colours.bins = 16;
  rig.push(
      patterns::draw<Bgr>({8, 8}, [](int x, int) { return x < 4 ? Bgr{40, 40, 232} : Bgr{40, 232, 40}; }));
  constexpr Size2 kLarge{200, 150};
  const HostImage<Rgba> all = rig.scene(kLarge);
  rig.settings.segments = {.mode = SegmentMode::Classes,
                           .classes = {{"red", {ColourSpace::Rgb, {200, 0, 0}, {255, 99, 99}}}}};
  const HostImage<Rgba> some = rig.scene(kLarge);
  const Vec2f red = where_drawn(rig, {14.5F, 2.5F, 2.5F});
  const Vec2f green = where_drawn(rig, {2.5F, 14.5F, 2.5F});
  EXPECT_NEAR(some(red.x, red.y).red, all(red.x, red.y).red, 3);
  EXPECT_LT(some(green.x, green.y).green, all(green.x, green.y).green * 0.6);

  const std::optional<Vec3i> colour = rig.pipeline().pick(green)->colour;
  EXPECT_EQ(colour, (Vec3i{39, 231, 39}));
  const HostImage<Rgba> frame = rig.picture({.highlight = {.colour = colour}}, {8, 8});
  EXPECT_EQ(frame(6, 0).red, 255);
  EXPECT_LT(frame(1, 0).red, 200);
}

TEST_P(ScenesTest, TrailsStackTheLastFramesWithTheNewestInFront) {
  Rig rig(device());
  rig.settings = {.view = View::Trails, .segments = above_zero(), .trails = {.length = 6}};
  for (int frame = 0; frame < 9; ++frame) {
    rig.labels_of(patterns::draw<u8>({13, 5}, [&](int x, int y) { return x == frame && y == 1 ? 255 : 0; }));
    rig.pipeline().set_tracks(std::make_shared<Tracks>(Tracks{{frame < 7 ? 4U : 5U}}));
    rig.model();
  }
  const VoxelModel model = rig.model();
  EXPECT_EQ(cells_of(model), cells_where({13, 5, 6}, [](Vec3i at) { return at.y == 3 && at.x == at.z + 3; }));
  for (const auto& voxel : model.voxels) EXPECT_EQ(voxel.colour, track_colour(voxel.x < 7 ? 4 : 5));
  rig.scene(kView);
  EXPECT_EQ(rig.pipeline().pick(where_drawn(rig, {8.5F, 3.5F, 5.5F}))->track, 5U);
}

template <class T>
std::shared_ptr<Volume> ramp_volume(VoxelType type) {
  auto volume = std::make_shared<Volume>(Volume{.size = {21, 18, 35}, .type = type});
  volume->data.resize(volume->size.count() * sizeof(T));
  for (std::size_t i = 0; i < volume->size.count(); ++i) {
    const std::size_t sum = i % 21 + i / 21 % 18 + i / 21 / 18;
    const auto value = static_cast<T>(sum);
    std::memcpy(&volume->data[i * sizeof(T)], &value, sizeof value);
  }
  return volume;
}

TEST_P(ScenesTest, EveryVoxelTypeIsThresholdedAndClipped) {
  Rig rig(device());
  for (int index = 0; index <= static_cast<int>(VoxelType::F64); ++index) {
    const auto type = static_cast<VoxelType>(index);
    rig.load(with_voxel_type(type, [&]<class T>(T) { return ramp_volume<T>(type); }));
    rig.settings.volume = {.threshold = 30.0F + index, .clip = {{{1 / 3.0F, 1}, {0, 0.5F}, {0, 1}}}};
    EXPECT_EQ(cells_of(rig.model()), cells_where({21, 18, 35}, [&](Vec3i at) {
                return at.x >= 7 && at.y < 9 && at.x + at.y + at.z >= 30 + index;
              }));
    EXPECT_EQ(rig.report.volume->values, (Range<float>{0, 71}));
  }
  rig.scene(kView);
  const ScenePick pick = rig.pipeline().pick(where_drawn(rig, {17, 4, 30})).value();
  EXPECT_EQ(pick.value, pick.voxel.x + pick.voxel.y + pick.voxel.z);
}

TEST_P(ScenesTest, AProjectionShowsTheMaximumAndOpacityHidesIt) {
  auto volume = std::make_shared<Volume>(
      patterns::volume_of({40, 40, 40}, [](Vec3i at) { return at / Vec3i{8, 8, 8} == Vec3i{2, 2, 2}; }));
  for (std::byte& value : volume->data) value = value == std::byte{0} ? std::byte{100} : std::byte{200};
  Rig rig(device());
  rig.load(volume);
  rig.settings.volume = {
      .mode = VolumeMode::Mip, .levels = Range<float>{0, 255}, .colour_map = ColourMap::Grey};
  const HostImage<Rgba> projection = rig.scene(kView);
  EXPECT_EQ(projection(48, 36).red, 200);
  EXPECT_EQ(projection(48, 54).red, 100);

  rig.settings.volume.mode = VolumeMode::Translucent;
  rig.settings.volume.opacity = 1;
  EXPECT_NEAR(rig.scene(kView)(48, 36).red, 0.15 * 255 + 0.85 * 100, 3);
  rig.settings.volume.opacity = 0.15F;
  const HostImage<Rgba> faint = rig.scene(kView);
  EXPECT_GT(faint(48, 36).red, faint(48, 54).red + 20);
}

TEST_P(ScenesTest, RaysThatOnlyClipTheLastVoxelEndOnEveryPass) {
  Rig rig(device());
  rig.load(std::make_shared<Volume>(patterns::volume_of({9, 7, 1}, [](Vec3i) { return true; })));
  rig.settings.volume = {
      .mode = VolumeMode::Mip, .levels = Range<float>{0, 510}, .colour_map = ColourMap::Grey};
  HostImage<Rgba> picture = rig.scene(kView);
  while (!rig.report.finished) picture = rig.scene(kView);
  EXPECT_EQ(picture(48, 36).red, 128);
}

TEST_P(ScenesTest, StackedFramesKeepTheirValuesOldestFirst) {
  Rig rig(device());
  rig.settings = {.view = View::Volume, .volume = {.threshold = 3500.0F, .stack = 3}};
  for (int frame = 0; frame < 5; ++frame) {
    rig.push(HostImage<u16>({5, 2}, 1000 * frame));
    rig.model();
  }
  const Volume stack = rig.pipeline().scene_values();
  ASSERT_EQ(stack.size, (Size3{5, 2, 3}));
  ASSERT_EQ(stack.type, VoxelType::U16);
  for (int z = 0; z < 3; ++z)
    EXPECT_EQ(reinterpret_cast<const u16*>(stack.data.data())[10 * z + 9], 1000 * (z + 2));
  EXPECT_EQ(rig.model().voxels.size(), 10U);
}

TEST_P(ScenesTest, TheSteadyStateAllocatesNothing) {
  for (const View view : {View::Relief, View::Colours, View::Trails}) {
    Rig rig(device());
    rig.settings.view = view;
    rig.settings.trails.length = 4;
    u64 allocations = 0;
    for (u32 frame = 0; frame < 10; ++frame) {
      if (frame == 5) allocations = device().allocations();
      rig.push(patterns::landscape({160, 120}, frame));
      rig.scene(kView);
    }
    EXPECT_EQ(device().allocations(), allocations);
  }
}

TEST_P(ScenesTest, ShortMemoryCoarsensTheSceneAndSaysSo) {
  Rig rig(device());
  rig.labels_of(patterns::landscape({640, 480}));
  device().limit_memory(device().bytes_held() + (2U << 20));
  EXPECT_GT(brightness(rig.scene(kView)), 200 * static_cast<long>(kView.area()));
  EXPECT_GT(rig.report.reduction, 1);
  EXPECT_EQ(rig.report.frame.size.x, 640 / rig.report.reduction);
}

}  // namespace
}  // namespace voxscope::test
