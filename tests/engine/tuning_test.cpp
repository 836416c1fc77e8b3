#include "app/engine/tuner.hpp"
#include "core/settings/setting_table.hpp"
#include "tests/engine/engine_fixture.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/files.hpp"
#include "tests/support/person.hpp"

namespace voxscope::test {
namespace {

using ::testing::HasSubstr;

// This file is what the first release wrote. It must never be edited.
TEST(TuningFile, VersionOneStillOpens) {
  std::vector<Problem> problems;
  const std::vector<TunedShapes> entries = read_tuning("tests/engine/fixtures/tuning-v1.json", problems);
  EXPECT_TRUE(problems.empty());
  ASSERT_EQ(entries.size(), 2);
  EXPECT_EQ(entries[1].device, "Example GPU");
  EXPECT_EQ(entries[1].frame, (Size2{1920, 1080}));
  EXPECT_EQ(entries[1].shapes, (BlockShapes{{"raycast", {16, 8}}, {"split", {128, 2}}}));
}

TEST(TuningFile, AReleasedOneOpensWithoutTheKernelsThatHaveGone) {
  std::vector<Problem> problems;
  for (const char* file : {"tests/compatibility/0.2.0/tuning.json", "tests/compatibility/0.3.0/tuning.json"})
    EXPECT_EQ(read_tuning(file, problems).at(0).shapes.count("raycast"), 1);
  EXPECT_TRUE(problems.empty());
}

TEST(TuningFile, StaleAndDamagedEntriesAreReportedAndIgnored) {
  const ScratchFolder folder;
  std::vector<Problem> problems;
  const std::vector<TunedShapes> entries = read_tuning(folder.write("t.json", R"({"version": 1, "entries": [
      {"device": "A", "width": 4, "height": 3, "block": ["gone=8x8", "split=64x64", "raycast=8x8"]},
      {"device": "B", "width": "wide"}, 7]})"),
                                                       problems);
  ASSERT_EQ(entries.size(), 1);
  EXPECT_EQ(entries[0].shapes, (BlockShapes{{"raycast", {8, 8}}}));
  ASSERT_EQ(problems.size(), 3);
  EXPECT_THAT(problems[0].text(), HasSubstr("stale: \"split=64x64\""));
  EXPECT_THAT(problems[1].text(), HasSubstr("damaged"));

  for (const char* text : {"", "{\"vers", R"({"version": 9})", R"({"version": 1, "entries": 3})"}) {
    problems.clear();
    EXPECT_TRUE(read_tuning(folder.write("t.json", text), problems).empty());
    EXPECT_EQ(problems.size(), 1) << text;
  }
}

TEST(TuningFile, AddingKeepsOtherGpusSizesAndKernels) {
  const ScratchFolder folder;
  const auto file = folder / "new/folder/t.json";
  add_tuning(file, {"A", {4, 3}, {{"raycast", {8, 8}}, {"split", {32, 2}}}});
  add_tuning(file, {"A", {8, 6}, {{"raycast", {4, 8}}}});
  add_tuning(file, {"B", {4, 3}, {{"raycast", {8, 4}}}});
  add_tuning(file, {"A", {4, 3}, {{"raycast", {16, 4}}}});
  std::vector<Problem> problems;
  const std::vector<TunedShapes> entries = read_tuning(file, problems);
  ASSERT_EQ(entries.size(), 3);
  EXPECT_EQ(entries[0].shapes, (BlockShapes{{"raycast", {16, 4}}, {"split", {32, 2}}}));
}

class Tuning : public OnBackend {};
ON_BOTH_BACKENDS(Tuning);

TEST_P(Tuning, TriesEveryShapeAndFindsTheSameOutput) {
  const ScratchFolder folder;
  Engine engine({.backend = threshold_on(GetParam()).backend});
  EXPECT_ERROR(Tuner(engine, {32, 24}), "open a source first");
  play_squares(engine, 0, 0);
  Tuner tuner(engine, {32, 24});
  play_squares(engine, 1, 2);
  while (tuner.step()) EXPECT_LT(tuner.report().progress, 1);

  BlockShapes winners;
  for (const KernelTuning& tuning : tuner.report().kernels) {
    SCOPED_TRACE(tuning.kernel->name);
    EXPECT_EQ(tuning.shapes.size(), offered_shapes(*tuning.kernel).size());
    for (const ShapeTime& cell : tuning.shapes) {
      if (cell.outcome == ShapeTime::Outcome::Refused) continue;
      ASSERT_EQ(cell.outcome, ShapeTime::Outcome::Timed) << shape_text(cell.shape);
      EXPECT_LE(tuning.best->time_us * 0.96F, cell.time_us);
    }
    winners[std::string(tuning.kernel->name)] = tuning.best.value().shape;
  }
  EXPECT_TRUE(winners.contains("raycast") && winners.contains("split") && winners.contains("picture"));
  tuner.save(folder / "t.json");
  std::vector<Problem> problems;
  EXPECT_EQ(read_tuning(folder / "t.json", problems).at(0).shapes, winners);
}

TEST_P(Tuning, CoversTheKernelsThatNeedAMotionBackground) {
  Engine engine({.backend = threshold_on(GetParam()).backend, .segments = {.mode = SegmentMode::Motion}});
  play_squares(engine, 0, 0);
  const Tuner tuner(engine, {32, 24});
  EXPECT_EQ(std::ranges::count(tuner.report().kernels, &kernel_named("exposure"), &KernelTuning::kernel), 1);
}

TEST_P(Tuning, CoversTheNetworksAlsoBetweenTheirSearches) {
  SKIP_WITHOUT_A_PERSON();
  Settings settings{.backend = threshold_on(GetParam()).backend, .view = View::Figures};
  settings.segments.mode = SegmentMode::People;
  setting_named("block").assign(settings, std::array<std::string, 1>{"pose_detection.convolve=64"});
  Engine engine(settings, {.timing_interval = std::chrono::milliseconds(0)});
  const auto portrait = std::make_shared<HostImage<patterns::Bgr>>(Size2{192, 192});
  Sitter{{96, 96}, 0.375F}.paint(*portrait);
  for (int index = 0; index < 2; ++index) {
    engine.push(frames_of(portrait, index));
    engine.run({.segments = true});
  }
  const FrameReport report = engine.device().report();
  EXPECT_EQ(std::ranges::count(report.stages, "pose_detection", &StageTime::stage), 0) << "it rests";
  const auto row =
      std::ranges::find(report.launches, &kernel_named("pose_detection.convolve"), &LaunchReport::kernel);
  ASSERT_NE(row, report.launches.end());
  EXPECT_EQ(row->block.x, engine.device().is_cuda() ? 64 : 0);

  Tuner tuner(engine, {32, 24});
  // The CPU has no shapes, and would take minutes over them.
  while (engine.device().is_cuda() && tuner.step()) EXPECT_LT(tuner.report().progress, 1);
  const std::vector<KernelTuning>& kernels = tuner.report().kernels;
  for (const char* name : {"pose_detection.convolve", "pose_landmark.depthwise", "face_landmark.convolve"}) {
    const auto tuning = std::ranges::find(kernels, &kernel_named(name), &KernelTuning::kernel);
    ASSERT_NE(tuning, kernels.end()) << name;
    using enum ShapeTime::Outcome;
    EXPECT_EQ(
        std::ranges::count(tuning->shapes, engine.device().is_cuda() ? Timed : Waiting, &ShapeTime::outcome),
        4);
  }
}

TEST(TunedShapes, ApplyToTheirGpuAndSizeUnderTheUsersOwn) {
  SKIP_WITHOUT_GPU();
  const ScratchFolder folder;
  const std::string gpu = make_cuda_device()->info().name;
  add_tuning(folder / "t.json", {"another GPU", kSquaresSize, {{"raycast", {4, 8}}}});
  add_tuning(folder / "t.json", {gpu, {640, 480}, {{"raycast", {8, 4}}}});
  add_tuning(folder / "t.json", {gpu, kSquaresSize, {{"raycast", {16, 4}}, {"split", {32, 2}}}});
  Settings settings = threshold_on(Backend::Cuda);
  settings.blocks["split"] = {16, 16};
  Engine engine(settings,
                {.timing_interval = std::chrono::milliseconds(0), .tuning_file = folder / "t.json"});
  play_squares(engine, 0, 1, {.scene_target = {{32, 24}}});
  BlockShapes used;
  for (const LaunchReport& launch : engine.device().report().launches)
    used[std::string(launch.kernel->name)] = launch.block;
  EXPECT_EQ(used["raycast"], (Size3{16, 4}));
  EXPECT_EQ(used["split"], (Size3{16, 16}));
}

}  // namespace
}  // namespace voxscope::test
