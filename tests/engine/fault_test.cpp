#include "app/engine/segment_log.hpp"
#include "tests/engine/engine_fixture.hpp"
#include "tests/engine/gpu_faults.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/files.hpp"
#include "tests/support/own_process.hpp"

namespace voxscope::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

const Work kWork{.tracks = true, .scene_target = {{80, 60}}, .picture_target = {kSquaresSize}};

void fault() {
  if constexpr (kHasCuda) provoke_illegal_address();
}

void expect_carried_on(Engine& engine, const std::string& error_name) {
  EXPECT_FALSE(engine.device().is_cuda());
  EXPECT_THAT(engine.fallback_reason(), HasSubstr(error_name));
  EXPECT_THAT(problems_of(engine), HasSubstr("carrying on with the CPU backend"));
  EXPECT_EQ(engine.problems().status(), Severity::Failure);
}

/// The state that frame 12 gives on a sound backend.
void expect_frame_12(Engine& engine) {
  EXPECT_EQ(engine.frame()->index, 12);
  EXPECT_THAT(engine.tracks().numbers, ElementsAre(2, 1));
  EXPECT_EQ(engine.picture_canvas().pixels()(10, 29), (Rgba{200, 200, 200, 255}));
  EXPECT_TRUE(engine.scene().in_sight);
}

TEST(StickyFault, BetweenFramesLosesNoRowTrackOrSetting) {
  SKIP_WITHOUT_GPU();
  in_own_process([] {
    const ScratchFolder folder;
    for (const Backend backend : {Backend::Cpu, Backend::Cuda}) {
      Engine engine(threshold_on(backend));
      SegmentLog log(folder / (backend == Backend::Cpu ? "sound.csv" : "faulted.csv"), TableFormat::Csv);
      for (int index = 0; index <= 12; ++index) {
        if (index == 11 && backend == Backend::Cuda) fault();
        play_squares(engine, index, index, kWork);
        log.add(rows_of(engine));
      }
      expect_frame_12(engine);
      EXPECT_EQ(engine.settings(), threshold_on(backend));
      if (backend == Backend::Cuda) expect_carried_on(engine, "cudaErrorIllegalAddress");
    }
    EXPECT_EQ(contents_of(folder / "faulted.csv"), contents_of(folder / "sound.csv"));
  });
}

TEST(StickyFault, WithinAFrameFinishesItAndKeepsTheNext) {
  SKIP_WITHOUT_GPU();
  in_own_process([] {
    Engine engine(threshold_on(Backend::Cuda));
    play_squares(engine, 0, 11, kWork);
    engine.submit(squares(12));
    engine.begin(kWork);
    fault();
    engine.submit(squares(13));
    engine.finish();
    expect_carried_on(engine, "cudaErrorIllegalAddress");
    expect_frame_12(engine);
    engine.run(kWork);
    EXPECT_EQ(engine.analysis().segments.at(1).box.top, 31);
  });
}

TEST(StickyFault, InAQuestionStillAnswersAndTheGpuIsNotTriedAgain) {
  SKIP_WITHOUT_GPU();
  in_own_process([] {
    Engine engine(threshold_on(Backend::Cuda));
    play_squares(engine, 0, 12, kWork);
    fault();
    EXPECT_EQ(engine.ask([](Pipeline& pipeline) { return pipeline.probe({10, 29}); }).segment, 2);
    expect_frame_12(engine);
    engine.set_settings(threshold_on(Backend::Cpu));
    EXPECT_ERROR(engine.set_settings(threshold_on(Backend::Cuda)), "restart voxscope");
  });
}

TEST(StickyFault, KeepsAVolume) {
  SKIP_WITHOUT_GPU();
  in_own_process([] {
    Engine engine(threshold_on(Backend::Cuda));
    engine.load(ball_volume({20, 16, 12}));
    engine.run(kWork);
    fault();
    engine.refine(kWork);
    expect_carried_on(engine, "cudaErrorIllegalAddress");
    EXPECT_EQ(engine.scene().frame.size, (Size3{20, 16, 12}));
    EXPECT_TRUE(engine.scene().in_sight);
  });
}

TEST(OutOfMemory, AnAllocationThatCannotShrinkMovesToTheCpuAndLeavesTheGpuUsable) {
  SKIP_WITHOUT_GPU();
  Engine engine(threshold_on(Backend::Cuda));
  play_squares(engine, 0, 12, kWork);
  engine.ask([&](Pipeline& /*pipeline*/) {
    if (engine.device().is_cuda()) const Buffer<u8> terabytes(engine.device(), {16384, 16384, 16384});
    return true;
  });
  expect_carried_on(engine, "cudaErrorMemoryAllocation");
  expect_frame_12(engine);

  Settings settings = engine.settings();
  settings.backend = BackendChoice::Auto;
  engine.set_settings(settings);
  engine.run(kWork);
  EXPECT_TRUE(engine.device().is_cuda());
  expect_frame_12(engine);
}

}  // namespace
}  // namespace voxscope::test
