#include "app/outputs/segment_log.hpp"
#include "tests/engine/engine_fixture.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/faults.hpp"

namespace voxscope::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

const Work kWork{.tracks = true, .scene_target = {{80, 60}}, .picture_target = {kSquaresSize}};

/// An engine on the GPU, or on its stand-in.
class Recovery : public ::testing::Test {
 protected:
  void expect_carried_on(const std::string& cause) {
    EXPECT_TRUE(is_on_cpu(engine.device()));
    EXPECT_THAT(engine.fallback_reason(), HasSubstr(cause));
    EXPECT_THAT(problems_of(engine), HasSubstr("carrying on with the CPU backend"));
    EXPECT_EQ(engine.problems().status(), Severity::Failure);
  }

  Engine engine{threshold_on(Backend::Cuda), {.open_gpu = gpu_or_stand_in}};
};

/// What frame 12 gives on a sound backend.
void expect_frame_12(const FrameResult& result) {
  EXPECT_EQ(result.id.index, 12);
  EXPECT_THAT(result.tracks->numbers, ElementsAre(2, 1));
  EXPECT_EQ((*result.picture.pixels)(10, 29), (Rgba{200, 200, 200, 255}));
  EXPECT_TRUE(result.scene.in_sight);
}

TEST_F(Recovery, AFaultBetweenFramesLosesNoRowTrackOrSetting) {
  Engine sound(threshold_on(Backend::Cpu));
  std::string rows;
  std::string sound_rows;
  std::optional<StickyFault> fault;
  for (int index = 0; index <= 12; ++index) {
    if (index == 11) fault.emplace();
    append_rows(rows, rows_of(play_squares(engine, index, index, kWork), {}), columns_for(),
                TableFormat::Csv);
    append_rows(sound_rows, rows_of(play_squares(sound, index, index), {}), columns_for(), TableFormat::Csv);
  }
  EXPECT_EQ(rows, sound_rows);
  expect_frame_12(engine.run(kWork));
  EXPECT_EQ(engine.settings(), threshold_on(Backend::Cuda));
  expect_carried_on("cudaErrorIllegalAddress");
}

TEST_F(Recovery, AFaultWithFramesInFlightFinishesThemAll) {
  play_squares(engine, 0, 11, kWork);
  engine.push(squares(12));
  const Ticket first = engine.submit(kWork);
  engine.push(squares(13));
  const Ticket second = engine.submit({.tracks = true});
  const StickyFault fault;
  expect_frame_12(engine.wait(first));
  EXPECT_EQ(engine.wait(second).analysis->segments.at(1).box.top, 31);
  EXPECT_THAT(engine.wait(second).tracks->numbers, ElementsAre(2, 1));
  expect_carried_on("cudaErrorIllegalAddress");
}

TEST_F(Recovery, AFaultInAQuestionStillAnswersAndTheGpuIsNotTriedAgain) {
  play_squares(engine, 0, 12, kWork);
  std::optional<StickyFault> fault;
  const PixelProbe probe = engine.ask([&](Pipeline& pipeline) {
    if (!fault) fault.emplace();
    return pipeline.probe({10, 29});
  });
  EXPECT_EQ(probe.segment, 2);
  expect_frame_12(engine.run(kWork));
  engine.set_settings(threshold_on(Backend::Cpu));
  EXPECT_ERROR(engine.set_settings(threshold_on(Backend::Cuda)), "restart voxscope");
}

TEST_F(Recovery, AFaultKeepsAVolume) {
  engine.load(ball_volume({20, 16, 12}));
  engine.run(kWork);
  const StickyFault fault;
  const SceneReport scene = engine.refine(kWork).scene;
  expect_carried_on("cudaErrorIllegalAddress");
  EXPECT_EQ(scene.frame.size, (Size3{20, 16, 12}));
  EXPECT_TRUE(scene.in_sight);
}

TEST_F(Recovery, AFrameThatCannotFitMovesToTheCpuAndLeavesTheGpuUsable) {
  play_squares(engine, 0, 11);
  engine.device().limit_memory(engine.device().bytes_held());
  expect_frame_12(play_squares(engine, 12, 12, kWork));
  expect_carried_on("out of memory");

  change_settings(engine, [](Settings& settings) { settings.backend = BackendChoice::Auto; });
  expect_frame_12(engine.run(kWork));
  EXPECT_FALSE(is_on_cpu(engine.device()));
}

TEST_F(Recovery, ChangingTheBackendKeepsTheTracksAndChangingBackKeepsTheTrail) {
  change_settings(engine, [](Settings& settings) { settings.view = View::Trails; });
  const u32 leaves = play_squares(engine, 0, 12, kWork).scene.leaves;
  for (const BackendChoice backend : {BackendChoice::Cpu, BackendChoice::Cuda}) {
    change_settings(engine, [&](Settings& settings) { settings.backend = backend; });
    EXPECT_EQ(labels_of(engine)(10, 29), 2);
    EXPECT_EQ(is_on_cpu(engine.device()), backend == BackendChoice::Cpu);
    expect_frame_12(engine.run(kWork));
  }
  EXPECT_EQ(engine.run(kWork).scene.leaves, leaves);
}

}  // namespace
}  // namespace voxscope::test
