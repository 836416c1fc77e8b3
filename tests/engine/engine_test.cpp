#include "tests/engine/engine_fixture.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/files.hpp"

namespace voxscope::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr Size2 kPicture{80, 60};

class Engines : public OnBackend {
 protected:
  Settings settings = threshold_on(GetParam());
};
ON_BOTH_BACKENDS(Engines);

TEST_P(Engines, TracksFollowObjectsWhoseLabelsSwap) {
  Engine engine(settings);
  play_squares(engine, 0, 9);
  EXPECT_THAT(engine.tracks().numbers, ElementsAre(1, 2));
  play_squares(engine, 10, 12);
  EXPECT_THAT(engine.tracks().numbers, ElementsAre(2, 1));
  EXPECT_EQ(engine.analysis().segments.at(1).box, (Rect{10, 29, 8, 8}));
}

TEST_P(Engines, ChangingSettingsOnAPausedFrameRedoesItsStep) {
  settings.tracks.gap = 0;
  Engine engine(settings);
  const Work work{.tracks = true, .paths = true};
  play_squares(engine, 0, 12, work);
  for (const int low : {150, 250, 150, 100}) {
    settings.segments.range->low = low;
    engine.set_settings(settings);
    engine.run(work);
    EXPECT_EQ(engine.tracks().numbers.size(), engine.analysis().segments.size());
  }
  EXPECT_THAT(engine.tracks().numbers, ElementsAre(2, 1));
  EXPECT_EQ(engine.tracks().paths.at(0).count, 13);
}

TEST_P(Engines, ALoopStartsTheTracksAgain) {
  Engine engine(settings);
  play_squares(engine, 0, 15);
  play_squares(engine, 12, 12);
  EXPECT_THAT(engine.tracks().numbers, ElementsAre(1, 2));
}

TEST_P(Engines, HoldsOnlyTheCurrentFrameAndTheNext) {
  Engine engine(settings);
  std::vector<std::weak_ptr<const void>> frames;
  engine.submit(squares(0));
  for (int index = 1; index < 5; ++index) {
    engine.begin({.segments = true});
    InputFrame next = squares(index);
    frames.emplace_back(next.keep_alive);
    engine.submit(std::move(next));
    engine.finish();
    EXPECT_EQ(engine.analysis().segments.at(0).box.top, 5 + 2 * (index - 1));
    EXPECT_EQ(std::ranges::count(frames, false, &std::weak_ptr<const void>::expired), lesser(index, 2));
  }
}

TEST_P(Engines, APrefetchedFrameWaitsUntilItIsSubmitted) {
  Engine engine(settings);
  play_squares(engine, 0, 0);
  const InputFrame next = squares(1);
  engine.prefetch(next);
  engine.invalidate();
  engine.run({.segments = true});
  EXPECT_EQ(engine.analysis().segments.at(0).box.top, 5);
  engine.submit(next);
  engine.run({.segments = true});
  EXPECT_EQ(engine.analysis().segments.at(0).box.top, 7);
}

TEST_P(Engines, TrailsTakeTheirTracksColoursFromTheFirstFrame) {
  settings.view = View::Trails;
  Engine engine(settings);
  play_squares(engine, 0, 15, history_work(settings));
  const VoxelModel model = engine.ask([](Pipeline& pipeline) { return pipeline.scene_model(); });
  ASSERT_FALSE(model.voxels.empty());
  for (const VoxelModel::Voxel& voxel : model.voxels)
    ASSERT_EQ(voxel.colour, track_colour(voxel.x < model.size.x / 2 ? 1 : 2));
}

TEST_P(Engines, DrawsBothViewsAndRefinesTheScene) {
  Engine engine(settings);
  engine.submit(squares(0));
  engine.refine({.scene_target = {kPicture}, .picture_target = {kSquaresSize}});
  EXPECT_EQ(engine.scene_canvas().pixels().size, kPicture);
  EXPECT_TRUE(engine.scene().in_sight);
  EXPECT_GE(engine.scene().samples, kStillSamples);
  EXPECT_EQ(engine.picture_canvas().pixels()(12, 7), (Rgba{200, 200, 200, 255}));
  EXPECT_EQ(engine.full_picture({}), engine.picture_canvas().pixels());
}

TEST_P(Engines, ASteadyFrameAllocatesNothing) {
  Engine engine({.backend = settings.backend});
  const Work work{.tracks = true, .scene_target = {kPicture}, .picture_target = {kPicture}};
  play_squares(engine, 0, 3, work);
  const u64 allocations = engine.device().allocations();
  play_squares(engine, 4, 12, work);
  EXPECT_EQ(engine.device().allocations(), allocations);
}

TEST_P(Engines, TimesKernelsOnlyWhenAsked) {
  Engine headless(settings);
  Engine sampled(settings, {.timing_interval = std::chrono::years(100)});
  play_squares(headless, 0, 3);
  play_squares(sampled, 0, 3);
  EXPECT_TRUE(headless.device().report().launches.empty());
  EXPECT_EQ(sampled.device().report().launches.at(0).history_us.size(), 1);
}

TEST_P(Engines, AVolumeStandsInForFramesUntilTheNextOne) {
  Engine engine(settings);
  EXPECT_ERROR(engine.ask([](Pipeline& pipeline) { return pipeline.labels(); }), "no frame");
  play_squares(engine, 0, 1);
  engine.load(ball_volume({20, 16, 12}));
  engine.run({.tracks = true, .scene_target = {kPicture}});
  EXPECT_EQ(engine.scene().frame.size, (Size3{20, 16, 12}));
  EXPECT_ERROR(engine.full_picture({}), "needs a frame");
  play_squares(engine, 2, 2);
  EXPECT_THAT(engine.tracks().numbers, ElementsAre(1, 2));
}

TEST_P(Engines, ABadCurveFileIsNamedAndLeavesTheEngineUsable) {
  const ScratchFolder folder;
  Engine engine(settings);
  Settings oct = settings;
  oct.oct = {.enabled = true, .resample_file = folder / "absent.csv"};
  EXPECT_ERROR(engine.set_settings(oct), "absent.csv");
  EXPECT_EQ(engine.settings(), settings);

  oct.oct.resample_file = folder.write("short.csv", "0\n1\n2\n");
  engine.set_settings(oct);
  EXPECT_ERROR(play_squares(engine, 0, 0),
               "short.csv: the resampling curve has 3 values and a spectrum has 96");
  engine.set_settings(settings);
  engine.run({.tracks = true});
  EXPECT_THAT(engine.tracks().numbers, ElementsAre(1, 2));
}

TEST_P(Engines, ShortOfMemoryTheSceneIsCoarserAndTheLogSaysSo) {
  const std::shared_ptr<const Volume> volume = ball_volume({128, 128, 128});
  std::vector<Problem> told;
  Engine engine(settings, {.on_problem = [&](const Problem& problem) { told.push_back(problem); }});
  engine.device().limit_memory(engine.device().bytes_held() + volume->data.size() * 3 / 4);
  engine.load(volume);
  engine.refine({.scene_target = {kPicture}});
  EXPECT_EQ(engine.device().info().backend, GetParam());
  EXPECT_GT(engine.scene().reduction, 1);
  EXPECT_TRUE(engine.scene().in_sight);
  ASSERT_EQ(told.size(), 1);
  EXPECT_THAT(told[0].explanation, HasSubstr("of its resolution"));
}

TEST(EngineBackend, WithoutAGpuAutoSaysWhyAndCudaIsAnError) {
  Engine engine({});
  EXPECT_EQ(engine.device().is_cuda(), why_no_gpu().empty());
  EXPECT_EQ(engine.fallback_reason(), why_no_gpu());
  if (why_no_gpu().empty()) return;
  EXPECT_THAT(problems_of(engine), HasSubstr(why_no_gpu()));
  EXPECT_ERROR(Engine({.backend = BackendChoice::Cuda}), why_no_gpu());
  EXPECT_ERROR(engine.set_settings({.backend = BackendChoice::Cuda}), why_no_gpu());
  EXPECT_EQ(engine.settings().backend, BackendChoice::Auto);
}

TEST(EngineBackend, ChangingItKeepsTheFrameAndTheTracks) {
  SKIP_WITHOUT_GPU();
  Engine engine(threshold_on(Backend::Cuda));
  play_squares(engine, 0, 12);
  for (const Backend backend : {Backend::Cpu, Backend::Cuda}) {
    engine.set_settings(threshold_on(backend));
    EXPECT_EQ(engine.ask([](Pipeline& pipeline) { return pipeline.labels(); })(10, 29), 2);
    EXPECT_EQ(engine.device().info().backend, backend);
    EXPECT_THAT(engine.tracks().numbers, ElementsAre(2, 1));
  }
}

TEST_P(Engines, TheHistoryWorkAloneGivesTheSameLastPictureAsDrawingEveryFrame) {
  for (const View view : {View::Relief, View::Colours, View::Trails, View::Volume}) {
    settings.view = view;
    settings.segments.mode = SegmentMode::Motion;
    settings.colours.bins = 16;
    const Work draw{.scene_target = {{48, 32}}};
    const auto last_picture = [&](const Work& earlier) {
      Engine engine(settings);
      play_squares(engine, 0, 3, earlier);
      play_squares(engine, 4, 4, draw);
      return engine.scene_canvas().pixels();
    };
    EXPECT_TRUE(last_picture(history_work(settings)) == last_picture(draw)) << static_cast<int>(view);
  }
}

}  // namespace
}  // namespace voxscope::test
