#include <gmock/gmock.h>

#include <cstring>
#include <set>

#include "core/camera/camera_use.hpp"
#include "core/camera/depth_input.hpp"
#include "core/camera/depth_sensor.hpp"
#include "gpu/reference/dancer.hpp"
#include "gpu/reference/depth_patterns.hpp"
#include "gpu/reference/likeness.hpp"
#include "tests/gpu/pipeline_fixture.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/person.hpp"

namespace voxscope::test {
namespace {

template <class To, class From>
constexpr bool kCopies = requires(Device& device, To to, From from) { copy(device, to, from); };

static_assert(kCopies<DeviceView<float>, HostView<const float>>);
static_assert(kCopies<HostView<float>, DeviceView<float>>);
static_assert(!kCopies<HostView<const float>, DeviceView<float>>, "a swapped upload");
static_assert(!kCopies<DeviceView<float>, HostView<const int>>, "ints into a float buffer");
static_assert(!kCopies<HostView<float>, HostView<const float>>, "neither side on the device");
static_assert(!kCopies<float*, HostView<const float>>, "a pointer without a pitch");
static_assert(!std::is_convertible_v<HostView<float>, DeviceView<float>>, "host memory handed to a kernel");

/// Everything that one kind of work gives.
struct Output {
  std::vector<HostImage<u32>> labels;
  std::vector<std::vector<Segment>> segments;
  std::vector<OutlineSums> outlines;
  std::vector<IntensitySums> intensities;
  std::vector<ObjectSums> objects;
  std::vector<HostImage<Rgba>> pictures;
  bool operator==(const Output&) const = default;
};

enum class DepthOrigin { None, Sensor, SensorBeside, Stereo };

struct Scenario {
  Settings settings;
  PixelFormat format = PixelFormat::Bgr8;
  DepthOrigin depth = DepthOrigin::None;
  bool has_masks = false;
  bool has_portrait = false;
};

/// Between them they run every kernel.
std::vector<Scenario> scenarios() {
  const std::vector<ColourClass> classes{{"a", {ColourSpace::Hsv, {150, 30, 0}, {40, 255, 255}}},
                                         {"b", {ColourSpace::Lab, {0, 0, 0}, {255, 128, 255}}}};
  return {
      {.settings = {.input = {.mirror = true}}, .has_masks = true},
      {.settings = {.segments = {.mode = SegmentMode::People}}, .has_portrait = true},
      {{.segments = {.min_area = 5}, .relief = {.soften = 8}}},
      {{.view = View::Colours,
        .segments = {.mode = SegmentMode::Classes, .classes = classes, .open = 1, .close = 2},
        .colours = {.bins = 32, .min_count = 2, .persistence = 3}}},
      {{.view = View::Trails,
        .segments = {.mode = SegmentMode::Motion, .motion_threshold = 2},
        .trails = {.length = 5}}},
      {{.segments = {.mode = SegmentMode::Threshold,
                     .contrast = {true, 1.5F, 20, Range<float>{1, 9}, 5},
                     .arena = {Place::Kind::Polygon, 3, {Vec2f{3.5F, -9}, {1400, 90}, {40, 700}}},
                     .fill_holes = true,
                     .split = 60,
                     .fill = Range<float>{0.1F, 1},
                     .drop_border = true,
                     .animals = 40},
        .measure = {.details = {true, true}}}},
      {{.view = View::Figures, .segments = {.mode = SegmentMode::Foreground}}},
      {{.view = View::Figures, .segments = {.mode = SegmentMode::People}, .figures = {.rain = true}}},
      {{.view = View::Volume,
        .segments = {.mode = SegmentMode::Threshold},
        .volume = {.mode = VolumeMode::Translucent, .stack = 4}},
       PixelFormat::Grey16},
      {{.view = View::Volume, .input = {.float_range = Range<float>{0, 256}}, .volume = {.stack = 4}},
       PixelFormat::Float32},
      {.settings = {.view = View::Points, .depth = {.range = Range<float>{0, 2}}, .segments = above_zero()},
       .depth = DepthOrigin::Stereo},
      {.settings = {.view = View::World, .voxel_size = 0.004F}, .depth = DepthOrigin::Sensor},
      {.settings = {.view = View::Points, .segments = above_zero()}, .depth = DepthOrigin::SensorBeside},
      {{.segments = {.contrast = {false, 0.8F, 6, Range<float>{0.5F, 3}, 2}, .fill_holes = true, .split = 70},
        .measure = {.pixel_size = PixelSize{{1, 1, 1.5}, "um"}},
        .volume = {.has_objects = true}}},
      {{.segments = {.min_area = 3}, .volume = {.has_objects = true}}}};
}

CameraModel shifting_lens(const CameraUse& use) {
  const auto remap = std::make_shared<Remap>(patterns::draw<Vec2i>(
      use.size, [](int x, int y) { return Vec2i{x * kRemapOne + 5, y * kRemapOne - 3}; }));
  const DepthSensor sensor{{190, 190, 150, 70}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0.03F, 0, 0}};
  return {.pinhole = {200, 200, 150, 70},
          .baseline_m = 0.1F,
          .remaps = {remap, remap},
          .depth_sensor = use.is_pair ? nullptr : std::make_shared<const DepthSensor>(sensor)};
}

Output run_volume(Rig& rig) {
  const Size3 size{75, 41, 23};
  rig.load(std::make_shared<const Volume>(
      patterns::volume_of(size, [](Vec3i at) { return patterns::hash(at.x, at.y, at.z) % 12 == 0; })));
  HostImage<u32> labels({size.x, size.y * size.z});
  std::memcpy(labels.pixels.data(), rig.pipeline().volume_labels().data.data(), size.count() * sizeof(u32));
  const HostImage<Rgba> slices = rig.picture({.scale = 20, .crosshair = {9, 9, 9}}, {150, 99});
  return {.labels = {labels, labels},
          .objects = rig.pipeline().run({}).objects->rows,
          .pictures = {slices, slices, rig.scene({83, 61})}};
}

Output run(Device& device, const Scenario& scenario, Size2 size = {301, 147}) {
  Rig rig(device);
  rig.settings = scenario.settings;
  if (rig.settings.volume.has_objects) return run_volume(rig);
  if (scenario.depth == DepthOrigin::Stereo || scenario.depth == DepthOrigin::SensorBeside)
    rig.assets.calibration = std::make_shared<Calibration>(shifting_lens);
  if (rig.settings.segments.mode == SegmentMode::Foreground) rig.assets.background = new_stamp();
  Output output;
  for (u32 frame = 0; frame < 2; ++frame) {
    HostImage<Bgr> image = patterns::landscape(size, frame);
    if (scenario.has_portrait) Sitter{{150, 130}, 0.5F}.paint(image);
    const auto masks = patterns::draw<u32>(size, [&](int x, int y) { return image(x, y)[0] / 8; });
    if (scenario.settings.view == View::Figures && scenario.settings.segments.mode == SegmentMode::People)
      rig.push_set(patterns::DanceShot(std::array{patterns::Dancer(frame / 30.0)}, size).frames());
    else if (scenario.depth == DepthOrigin::Stereo)
      rig.push_set(patterns::DottedPair(size, 5, 17).frames());
    else if (scenario.depth != DepthOrigin::None)
      rig.push_set(patterns::Corner(size, {}).frames());
    else if (scenario.has_masks)
      rig.push_set({.colour = {patterns::frame_of(image)}, .masks = masks_of(masks)});
    else if (scenario.format == PixelFormat::Bgr8)
      rig.push(image);
    if (scenario.format == PixelFormat::Grey16)
      rig.push(patterns::draw<u16>(size, [&](int x, int y) { return image(x, y)[0] * 100; }));
    if (scenario.format == PixelFormat::Float32)
      rig.push(patterns::draw<float>(size, [&](int x, int y) { return image(x, y)[1]; }));
    output.pictures.push_back(rig.scene({83, 61}));
    output.pictures.push_back(rig.picture(
        {.view = View::Segments, .scale = 1.5F, .outlines = true, .landmarks = scenario.has_portrait},
        {150, 99}));
    output.labels.push_back(rig.pipeline().labels());
    output.segments.push_back(rig.segments());
    output.outlines = rig.analysis().outlines;
    output.intensities = rig.analysis().intensities;
  }
  output.labels.emplace_back(Size2{1, 1}, rig.pipeline().pick({40, 30}).value_or(ScenePick{}).voxel.x);
  return output;
}

TEST(Launches, EveryOfferedShapeOfEveryKernelGivesTheSameOutput) {
  SKIP_WITHOUT_GPU();
  SKIP_WITHOUT_A_PERSON();
  const auto device = make_test_device(Backend::Cuda);
  for (const Scenario& scenario : scenarios()) {
    device->launches().set_shapes({});
    device->launches().forget_reports();
    device->launches().begin_frame(true);
    const Output expected = run(*device, scenario);
    const std::vector<LaunchReport> launches = device->report().launches;
    device->launches().begin_frame(false);
    // Round n gives every kernel its n-th shape.
    for (std::size_t round = 0; round < offered_shapes(kernel_named("raycast")).size(); ++round) {
      BlockShapes shapes;
      for (const LaunchReport& launch : launches) {
        const Size3 shape = offered_shapes(*launch.kernel)[round % offered_shapes(*launch.kernel).size()];
        if (!refusal(*launch.kernel, shape, device->info().limits, launch.max_threads))
          shapes[std::string(launch.kernel->name)] = shape;
      }
      device->launches().set_shapes(shapes);
      Output found = run(*device, scenario);
      // The order of a tracker's sums shifts its pose in the last digits.
      if (scenario.settings.view == View::World &&
          unlike_share(found.pictures[2], expected.pictures[2]) < 0.02)
        found.pictures[2] = expected.pictures[2], found.labels.back() = expected.labels.back();
      EXPECT_TRUE(found == expected) << "round " << round << " of view "
                                     << static_cast<int>(scenario.settings.view);
    }
  }
}

TEST(Launches, TheScenariosRunEveryKernel) {
  SKIP_WITHOUT_A_PERSON();
  const auto device = make_test_device(why_no_gpu().empty() ? Backend::Cuda : Backend::Cpu);
  std::set<const Kernel*> tried;
  for (const Scenario& scenario : scenarios()) {
    device->launches().begin_frame(true);
    run(*device, scenario);
    for (const LaunchReport& launch : device->report().launches) tried.insert(launch.kernel);
  }
  // The portrait shows no hands, whose networks run the other networks' code.
  for (const Kernel* kernel : all_kernels())
    EXPECT_TRUE(tried.contains(kernel) || kernel->stage == "oct" || kernel->stage.starts_with("hand_") ||
                (kernel->name == "objects.shards" && !device->is_cuda()))
        << kernel->name;
}

TEST(Launches, BothBackendsGiveIdenticalLabelsAndMeasurements) {
  SKIP_WITHOUT_GPU();
  for (const Scenario& scenario : scenarios()) {
    if (scenario.has_portrait) continue;  // The networks agree only within bounds.
    SCOPED_TRACE(static_cast<int>(scenario.settings.view));
    const Output gpu = run(*make_test_device(Backend::Cuda), scenario, {1283, 721});
    const Output cpu = run(*make_test_device(Backend::Cpu), scenario, {1283, 721});
    EXPECT_TRUE(same_image(gpu.labels[1], cpu.labels[1]));
    EXPECT_TRUE(gpu.segments == cpu.segments);
    EXPECT_TRUE(gpu.outlines == cpu.outlines && gpu.intensities == cpu.intensities);
    EXPECT_TRUE(gpu.objects == cpu.objects);
    EXPECT_LT(unlike_share(gpu.pictures[2], cpu.pictures[2]), 0.02);
  }
}

TEST(Launches, AShapeThatCannotLaunchIsRefusedOnceAndThePictureGoesOn) {
  SKIP_WITHOUT_GPU();
  const auto device = make_test_device(Backend::Cuda);
  const Output expected = run(*device, {});
  for (const auto& [shape, message] :
       {std::pair<Size3, const char*>{{16, 16, 16},
                                      "16x16x16 is 4096 threads; this GPU allows 1024 a block; try 16x16x"},
        {{1, 1, 100}, "100 threads along z; this GPU allows 64"}}) {
    device->launches().set_shapes({{"raycast", shape}});
    EXPECT_TRUE(run(*device, {}) == expected);
    const std::vector<Problem> problems = device->launches().take_problems();
    ASSERT_EQ(problems.size(), 1U);
    EXPECT_THAT(problems[0].explanation, ::testing::HasSubstr(message));
  }
}

TEST(Launches, OddShapesThatCanLaunchMissNoEdge) {
  SKIP_WITHOUT_GPU();
  const auto device = make_test_device(Backend::Cuda);
  const Output expected = run(*device, {});
  device->launches().set_shapes({{"raycast", {7, 3, 2}}, {"picture", {1000}}, {"merge.start", {5, 5}}});
  EXPECT_TRUE(run(*device, {}) == expected);
  EXPECT_TRUE(device->launches().take_problems().empty());
}

using ReportTest = OnBackend;
ON_BOTH_BACKENDS(ReportTest);

TEST_P(ReportTest, ATimedFrameReportsItsKernelsAndInventsNothing) {
  device().launches().begin_frame(true);
  run(device(), {});
  const FrameReport report = device().report();
  const auto raycast = std::ranges::find(report.launches, &kernel_named("raycast"), &LaunchReport::kernel);
  ASSERT_NE(raycast, report.launches.end());
  EXPECT_GE(raycast->launches, 2) << "one a frame, and one more where a table grew";
  EXPECT_GT(raycast->time_us, 0);
  EXPECT_EQ(raycast->registers > 0 && raycast->occupancy > 0 && !raycast->limited_by.empty(),
            device().is_cuda());
  EXPECT_EQ(raycast->grid.x, device().is_cuda() ? divide_up(83, kernel_named("raycast").block.x) : 0);
  EXPECT_EQ(std::ranges::count(report.stages, "label", &StageTime::stage), 1);
}

TEST_P(ReportTest, ACopyBetweenUnequalExtentsIsRefused) {
  Buffer<int> buffer(device(), {4, 3});
  EXPECT_ERROR(copy(device(), buffer.view(), HostImage<int>({3, 4}).view()),
               "cannot copy 3x4 elements into 4x3");
}

TEST_P(ReportTest, AnOversizedAllocationIsAnErrorThatTheDeviceOutlives) {
  device().limit_memory(64 << 20);
  EXPECT_ERROR(Buffer<u64>(device(), {4096, 4096}), "out of memory");
  EXPECT_FALSE(run(device(), {}).segments[0].empty());
}

}  // namespace
}  // namespace voxscope::test
