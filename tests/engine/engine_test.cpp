#include "gpu/reference/depth_patterns.hpp"
#include "tests/engine/engine_fixture.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/files.hpp"

namespace voxscope::test {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr Size2 kPicture{80, 60};

class Engines : public OnBackend {
 protected:
  Settings settings = threshold_on(GetParam());
};
ON_BOTH_BACKENDS(Engines);

TEST_P(Engines, TracksFollowObjectsWhoseLabelsSwap) {
  Engine engine(settings);
  EXPECT_THAT(play_squares(engine, 0, 9).tracks->numbers, ElementsAre(1, 2));
  const FrameResult later = play_squares(engine, 10, 12);
  EXPECT_THAT(later.tracks->numbers, ElementsAre(2, 1));
  EXPECT_EQ(later.analysis->segments.at(1).box, (Rect{10, 29, 8, 8}));
}

TEST_P(Engines, ChangingSettingsOnAPausedFrameRedoesItsStep) {
  settings.tracks.gap = 0;
  Engine engine(settings);
  const Work work{.tracks = true, .paths = true};
  FrameResult result = play_squares(engine, 0, 12, work);
  for (const int low : {150, 250, 150, 100}) {
    settings.segments.range->low = low;
    engine.set_settings(settings);
    result = engine.run(work);
    EXPECT_EQ(result.tracks->numbers.size(), result.analysis->segments.size());
  }
  EXPECT_THAT(result.tracks->numbers, ElementsAre(2, 1));
  EXPECT_EQ(result.tracks->paths.at(0).count, 13);
}

TEST_P(Engines, FramesInFlightKeepTheirOwnResultsAndAreThenLetGo) {
  Engine engine(settings);
  std::vector<Ticket> tickets;
  std::vector<std::weak_ptr<const void>> frames;
  for (int index = 0; index <= 12; ++index) {
    FrameSet next = squares(index);
    frames.emplace_back(next.colour.owner);
    engine.push(std::move(next));
    tickets.push_back(engine.submit({.tracks = true}));
    EXPECT_EQ(std::ranges::count(frames, false, &std::weak_ptr<const void>::expired),
              lesser(index + 1, kFramesInFlight));
  }
  for (int index = 12; index >= 0; --index) {
    const FrameResult result = engine.wait(tickets[index]);
    const int falling = index < 10 ? 0 : 1;
    EXPECT_EQ(result.analysis->segments.at(falling).box.top, 5 + 2 * index);
    EXPECT_EQ(result.tracks->numbers.at(falling), 1);
  }
}

TEST_P(Engines, ATableThatOverflowsWithLaterFramesInFlightChangesNoResult) {
  settings.segments = {.mode = SegmentMode::Motion, .connectivity = 4};
  const auto results = [&](bool overlapped) {
    Engine engine(settings);
    std::vector<Ticket> tickets;
    for (int index = 0; index < 6; ++index) {
      engine.push(frames_of(
          std::make_shared<HostImage<u8>>(patterns::noise({400, 300}, index, index < 2 ? 0 : 30)), index));
      tickets.push_back(engine.submit({.tracks = true}));
      if (!overlapped) engine.wait(tickets.back());
    }
    std::vector<std::pair<std::vector<Segment>, std::vector<u32>>> all;
    all.reserve(tickets.size());
    for (const Ticket& ticket : tickets)
      all.emplace_back(engine.wait(ticket).analysis->segments, engine.wait(ticket).tracks->numbers);
    return all;
  };
  const auto one_by_one = results(false);
  EXPECT_GT(one_by_one[2].first.size(), 10000);
  EXPECT_TRUE(results(true) == one_by_one);
}

TEST_P(Engines, JobsInFlightKeepTheirOwnSettingsThroughAnOverflow) {
  settings.segments.connectivity = 4;
  const auto board =
      patterns::draw<u8>({200, 100}, [](int x, int y) { return (x + y) % 2 * (x < 50 ? 120 : 200); });
  Engine engine(settings);
  std::vector<Ticket> tickets;
  std::vector<std::weak_ptr<const void>> frames;
  for (const int low : {100, 150, 250}) {
    change_settings(engine, [&](Settings& next) { next.segments.range->low = low; });
    FrameSet next = frames_of(std::make_shared<HostImage<u8>>(board), std::ssize(tickets));
    frames.emplace_back(next.colour.owner);
    engine.push(std::move(next));
    tickets.push_back(engine.submit({.segments = true}));
  }
  EXPECT_FALSE(frames.front().expired()) << "a change of settings has drained the jobs";
  EXPECT_EQ(engine.wait(tickets[0]).analysis->segments.size(), 10000);
  EXPECT_EQ(engine.wait(tickets[1]).analysis->segments.size(), 7500);
  EXPECT_EQ(engine.wait(tickets[2]).analysis->segments.size(), 0);
}

TEST_P(Engines, EverySceneOutgrowsAnOctreeThatIsTooSmall) {
  const patterns::Corner corner({80, 60}, {});
  settings.depth.intrinsics = corner.camera;
  for (int view = 0; view <= kScenes; ++view) {
    // The last round is of a volume that is loaded whole.
    settings.view = view < kScenes ? static_cast<View>(view) : View::Volume;
    const auto first_scene = [&](bool starved) {
      Engine engine(settings);
      if (starved) engine.device().starve_octrees();
      view < kScenes ? engine.push(corner.frames()) : engine.load(ball_volume({20, 16, 12}));
      const FrameResult result = engine.run({.scene_target = {kPicture}});
      return std::pair(result.scene.leaves, *result.scene_picture.pixels);
    };
    const auto roomy = first_scene(false);
    EXPECT_GT(roomy.first, 1) << view;
    EXPECT_TRUE(first_scene(true) == roomy) << view;
  }
}

TEST_P(Engines, TrailsTakeTheirTracksColoursFromTheFirstFrame) {
  settings.view = View::Trails;
  Engine engine(settings);
  play_squares(engine, 0, 15, {});
  const VoxelModel model = model_of(engine);
  ASSERT_FALSE(model.voxels.empty());
  for (const VoxelModel::Voxel& voxel : model.voxels)
    ASSERT_EQ(voxel.colour, track_colour(voxel.x < model.size.x / 2 ? 1 : 2));
}

TEST_P(Engines, AFrameSetsDepthImageGivesTheReliefItsHeights) {
  settings.relief = {.height = HeightSource::Depth, .depth = 50, .soften = 0};
  Engine engine(settings);
  FrameSet frames =
      frames_of(std::make_shared<HostImage<patterns::Bgr>>(Size2{20, 4}, patterns::Bgr{1, 2, 3}), 0);
  const auto depth = patterns::draw<u16>({20, 4}, [](int x, int) { return x < 10 ? 0 : 1000; });
  frames.depth = {patterns::frame_of(depth)};
  engine.push(frames);
  const VoxelModel model = model_of(engine);
  ASSERT_EQ(model.voxels.size(), 40);
  for (const auto& [x, y, z, colour] : model.voxels)
    ASSERT_TRUE(x >= 10 && z == 0 && colour == (Rgba{3, 2, 1, 255}));

  frames.depth.view.size.width = 10;
  EXPECT_ERROR((engine.push(frames), model_of(engine)), "the depth image is 10x4 and the picture 20x4");
}

TEST_P(Engines, DrawsBothViewsAndRefinesTheScene) {
  Engine engine(settings);
  engine.push(squares(0));
  const FrameResult result = engine.refine({.scene_target = {kPicture}, .picture_target = {kSquaresSize}});
  EXPECT_EQ(result.scene_picture.pixels->size, kPicture);
  EXPECT_TRUE(result.scene.in_sight);
  EXPECT_GE(result.scene.samples, kStillSamples);
  EXPECT_EQ((*result.picture.pixels)(12, 7), (Rgba{200, 200, 200, 255}));
  EXPECT_EQ(engine.ask([](Pipeline& pipeline) { return pipeline.full_picture({}); }), *result.picture.pixels);
}

TEST_P(Engines, ASceneThatHasChangedIsADraftUntilItIsRefined) {
  Engine engine(settings);
  Work work{.scene_target = {.size = kPicture, .draft = {40, 30}}, .refine = false};
  const Drawing draft = play_squares(engine, 0, 0, work).scene_picture;
  EXPECT_EQ(draft.size, (Size2{40, 30}));
  EXPECT_EQ(engine.run(work).scene_picture.stamp, draft.stamp);
  work.refine = true;
  EXPECT_EQ(engine.run(work).scene_picture.size, kPicture);
  EXPECT_EQ(play_squares(engine, 1, 1, work).scene_picture.size, draft.size);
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

std::vector<std::string_view> stages_run(Engine& engine, const Work& work) {
  engine.device().launches().forget_reports();
  engine.run(work);
  std::vector<std::string_view> stages;
  for (const StageTime& stage : engine.device().report().stages) stages.push_back(stage.stage);
  return stages;
}

TEST_P(Engines, AViewThatShowsNoSegmentsPaysForNone) {
  for (const View view : {View::Relief, View::Colours, View::Volume, View::Frame}) {
    Engine engine({.backend = settings.backend, .view = view},
                  {.timing_interval = std::chrono::milliseconds(0)});
    engine.push(squares(0));
    EXPECT_THAT(stages_run(engine, {.scene_target = {kPicture}, .picture_target = {kPicture}}),
                AllOf(Contains("picture"), Not(Contains("label"))));
  }
}

TEST_P(Engines, ASettingOfTheLookBuildsNoOctree) {
  using Change = void (*)(Settings&);
  for (const auto& [view, change] : std::initializer_list<std::pair<View, Change>>{
           {View::Volume, [](Settings& s) { s.volume.opacity = 0.9F, s.volume.colour_map = ColourMap::Hot; }},
           {View::Volume, [](Settings& s) { s.volume.levels = {10, 90}; }},
           {View::Volume, [](Settings& s) { s.segments.open = 1, s.light.shadows = false; }},
           {View::Trails, [](Settings& s) { s.trails.colour = TrailColour::Segment; }},
           {View::Relief, [](Settings& s) { s.relief.colour = ReliefColour::Segment; }}}) {
    settings.view = view;
    Engine engine(settings, {.timing_interval = std::chrono::milliseconds(0)});
    const Work work{.scene_target = {kPicture}, .refine = false};
    play_squares(engine, 0, 1, work);
    EXPECT_THAT(stages_run(engine, work), ::testing::IsEmpty());
    change_settings(engine, change);
    EXPECT_THAT(stages_run(engine, work), AllOf(Contains("raycast"), Not(Contains("octree"))));
  }
}

TEST_P(Engines, AVolumeStandsInForFramesUntilTheNextOne) {
  Engine engine(settings);
  EXPECT_ERROR(labels_of(engine), "no frame");
  play_squares(engine, 0, 1);
  engine.load(ball_volume({20, 16, 12}));
  EXPECT_EQ(engine.run({.tracks = true, .scene_target = {kPicture}}).scene.frame.size, (Size3{20, 16, 12}));
  EXPECT_ERROR(labels_of(engine), "needs a frame");
  EXPECT_THAT(play_squares(engine, 2, 2).tracks->numbers, ElementsAre(1, 2));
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
  EXPECT_THAT(engine.run({.tracks = true}).tracks->numbers, ElementsAre(1, 2));
}

TEST_P(Engines, TheEmptySceneCanBeSoughtInTheBackground) {
  settings.segments = {.mode = SegmentMode::Threshold};
  settings.segments.reference = "auto";
  Footage footage;
  for (int index = 0; index < 20; ++index) footage.frames.push_back(squares(index).colour);
  Engine waiting(settings), going_on(settings, {.looks_in_background = true});
  for (Engine* engine : {&waiting, &going_on}) {
    engine->preview(footage);
    engine->push(squares(0));
    EXPECT_EQ(engine->is_looking(), engine == &going_on);
    // What is being sought is out of date before it is found.
    Settings edited = settings;
    edited.segments.roi = {0, 0, 48, 64};
    engine->set_settings(edited);
    EXPECT_EQ(engine->run({.segments = true}).analysis->segments.size(), 1);
    EXPECT_FALSE(engine->is_looking());
  }
  EXPECT_EQ(going_on.found_settings(), waiting.found_settings());
}

TEST_P(Engines, TheSceneIsCoarserWhileMemoryIsShortAndTheLogSaysSo) {
  const std::shared_ptr<const Volume> volume = ball_volume({128, 128, 128});
  std::vector<Problem> told;
  Engine engine(settings);
  engine.tell([&](const Problem& problem) { told.push_back(problem); });
  engine.device().limit_memory(engine.device().bytes_held() + volume->data.size() * 3 / 4);
  engine.load(volume);
  const SceneReport coarse = engine.refine({.scene_target = {kPicture}}).scene;
  EXPECT_EQ(engine.device().info().backend, GetParam());
  EXPECT_GT(coarse.reduction, 1);
  EXPECT_TRUE(coarse.in_sight);
  ASSERT_EQ(told.size(), 1);
  EXPECT_THAT(told[0].explanation, HasSubstr("of its resolution"));

  engine.device().limit_memory(SIZE_MAX);
  EXPECT_EQ(engine.run({.scene = true}).scene.frame.size, volume->size);
}

TEST_P(Engines, ShortMemoryTakesTheStepsBackBeforeItTakesTheScene) {
  settings.segments.mode = SegmentMode::Motion;
  Engine engine(settings);
  play_squares(engine, 0, 3, {.tracks = true, .scene = true}, 100);
  engine.device().limit_memory(engine.device().bytes_held());
  const FrameResult result = play_squares(engine, 4, 12, {.tracks = true, .scene = true}, 100);
  EXPECT_EQ(engine.device().info().backend, GetParam());
  EXPECT_EQ(result.scene.reduction, 1);
  EXPECT_FALSE(result.analysis->segments.empty());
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

TEST_P(Engines, KeepingUpAloneGivesTheSameLastPictureAsDrawingEveryFrame) {
  for (const View view : {View::Relief, View::Colours, View::Trails, View::Volume}) {
    settings.view = view;
    settings.segments.mode = SegmentMode::Motion;
    settings.colours.bins = 16;
    const Work draw{.scene_target = {{48, 32}}};
    const auto last_picture = [&](const Work& earlier) {
      Engine engine(settings);
      play_squares(engine, 0, 3, earlier);
      return *play_squares(engine, 4, 4, draw).scene_picture.pixels;
    };
    EXPECT_TRUE(last_picture({}) == last_picture(draw)) << static_cast<int>(view);
  }
}

}  // namespace
}  // namespace voxscope::test
