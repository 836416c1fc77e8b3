#include <set>

#include "tests/engine/engine_fixture.hpp"

// The history rule, case by case.

namespace voxscope::test {
namespace {

using ::testing::ElementsAre;

constexpr int kReach = 12;

class Histories : public OnBackend {
 protected:
  Settings settings = threshold_on(GetParam());
};
ON_BOTH_BACKENDS(Histories);

/// How many frames before the newest each slice with a voxel lies.
std::set<int> ages_in(const VoxelModel& model, bool newest_last) {
  std::set<int> ages;
  for (const VoxelModel::Voxel& voxel : model.voxels)
    ages.insert(newest_last ? model.size.z - 1 - voxel.z : voxel.z);
  return ages;
}

TEST_P(Histories, AGapLeavesEmptySlices) {
  settings.volume.threshold = 100;
  for (const View view : {View::Trails, View::Volume}) {
    settings.view = view;
    Engine engine(settings);
    engine.device().poison_allocations();
    play_squares(engine, 0, 2);
    play_squares(engine, 12, 14);
    EXPECT_THAT(ages_in(model_of(engine), view == View::Trails), ElementsAre(0, 1, 2, 12, 13, 14));
  }
}

TEST_P(Histories, ColoursAgeAcrossAGap) {
  settings.view = View::Colours;
  settings.colours = {.bins = 16, .persistence = 5};
  Engine engine(settings);
  for (const int index : {0, 1, 6}) {
    engine.push(frames_of(std::make_shared<HostImage<u8>>(Size2{4, 4}, 16 * index), index));
    engine.run({});
  }
  EXPECT_EQ(model_of(engine).voxels.size(), 2);
}

TEST_P(Histories, AStepBackFindsTheTrailTheTracksAndTheBackgroundAsTheyWere) {
  settings.view = View::Trails;
  settings.segments = {.mode = SegmentMode::Motion, .learning_rate = 0.5F};
  settings.trails.length = 6;
  Engine engine(settings);
  const Work work{.tracks = true, .paths = true, .scene_target = {{64, 48}}, .highlight = {.track = 2}};
  std::vector<FrameResult> first_time;
  for (int index = 0; index <= 18; ++index)
    first_time.push_back(play_squares(engine, index, index, work, kReach));
  for (const int index : {17, 16, 6, 7, 8}) {
    const FrameResult again = play_squares(engine, index, index, work, kReach);
    EXPECT_FALSE(again.analysis->segments.empty());
    EXPECT_EQ(again.analysis->segments, first_time[index].analysis->segments) << index;
    EXPECT_EQ(again.tracks->numbers, first_time[index].tracks->numbers) << index;
    EXPECT_TRUE(*again.scene_picture.pixels == *first_time[index].scene_picture.pixels) << index;
  }
}

TEST_P(Histories, AStepPastTheReachStartsAfresh) {
  settings.view = View::Trails;
  Engine engine(settings);
  play_squares(engine, 0, 15, {}, 2);
  EXPECT_THAT(play_squares(engine, 12, 12, {.tracks = true}, 2).tracks->numbers, ElementsAre(1, 2));
  EXPECT_THAT(ages_in(model_of(engine), true), ElementsAre(0));
}

TEST_P(Histories, ANewEpochEndsEverythingAndNumbersGoOnOnlyIfFramesDo) {
  settings.view = View::Trails;
  Engine engine(settings);
  play_squares(engine, 0, 5);
  for (const auto& [index, first_number] : {std::pair{6, 3U}, {0, 1U}}) {
    FrameSet frames = squares(index);
    frames.id.epoch = new_stamp();
    engine.push(frames);
    EXPECT_THAT(engine.run({.tracks = true}).tracks->numbers, ElementsAre(first_number, first_number + 1));
    EXPECT_THAT(ages_in(model_of(engine), true), ElementsAre(0));
  }
}

TEST_P(Histories, MirroringEndsEveryTrackUnlessItIsTakenBack) {
  Engine engine(settings);
  play_squares(engine, 0, 9);
  change_settings(engine, [](Settings& s) { s.input.mirror = true; });
  EXPECT_THAT(engine.run({.tracks = true}).tracks->numbers, ElementsAre(3, 4));
  engine.set_settings(settings);
  EXPECT_THAT(play_squares(engine, 10, 10).tracks->numbers, ElementsAre(2, 1));
  change_settings(engine, [](Settings& s) { s.input.mirror = true; });
  EXPECT_THAT(play_squares(engine, 11, 11).tracks->numbers, ElementsAre(3, 4));
}

TEST_P(Histories, PersistingColoursForgetASettingThatWasTakenBack) {
  settings.view = View::Colours;
  settings.colours = {.bins = 32, .min_count = 50, .persistence = 5};
  Engine engine(settings);
  engine.push(frames_of(std::make_shared<HostImage<patterns::Bgr>>(patterns::landscape({160, 120})), 0));
  const u32 leaves = engine.run({.scene = true}).scene.leaves;
  change_settings(engine, [](Settings& s) { s.colours.min_count = 1; });
  EXPECT_GT(engine.run({.scene = true}).scene.leaves, leaves);
  engine.set_settings(settings);
  EXPECT_EQ(engine.run({.scene = true}).scene.leaves, leaves);
}

}  // namespace
}  // namespace voxscope::test
