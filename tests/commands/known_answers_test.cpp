#include <set>

#include "app/engine/engine.hpp"
#include "app/engine/preset.hpp"
#include "app/outputs/segment_log.hpp"
#include "app/sources/demo.hpp"
#include "app/sources/source.hpp"
#include "tests/commands/command_fixture.hpp"

namespace voxscope::test {
namespace {

using ::testing::ElementsAre;
using ::testing::Pair;

class KnownAnswers : public OnEachBackend {};
ON_BOTH_BACKENDS(KnownAnswers);

/// How many frames have one segment, two segments and so on.
std::map<int, int> frames_by_count(const Table& table) {
  std::map<int, int> frames;
  for (const auto& [frame, segments] : table.counts("frame")) ++frames[segments];
  return frames;
}

// The window saves a preset and logs from its engine; this engine stands in for it.
TEST_P(KnownAnswers, APresetReproducesWhatTheEngineShowed) {
  Settings settings;
  settings.input.mirror = true;
  settings.segments.merge = 10;
  settings.tracks = {.gate = 12, .gap = 2};
  save_preset(folder / "p.json", settings);
  Engine engine(settings);
  const std::unique_ptr<Source> demo = open_source("demo:160x90");
  std::string shown = table_header(columns_for(), TableFormat::Csv);
  for (int index = 0; index < 20; ++index) {
    engine.push(frame_set_of(demo->read()));
    const FrameResult result = engine.run({.tracks = true, .paths = true, .scene_target = {{32, 18}}});
    append_rows(shown, rows_of(result, settings), columns_for(), TableFormat::Csv);
  }
  EXPECT_EQ(voxscope({"analyze", "demo:160x90", "--frames", "020", "--preset", folder / "p.json"}), shown);
}

TEST_P(KnownAnswers, Coins) {
  SKIP_WITHOUT_DATA();
  const std::string coins = data_file("images/coins.png");
  EXPECT_EQ(analyze({coins, "--segment", "threshold", "--range", "120:255"}).size(), 83);
  EXPECT_EQ(analyze({coins, "--range", "120:255", "--min-area", "300"}).size(), 25);
}

TEST_P(KnownAnswers, BottleCaps) {
  SKIP_WITHOUT_DATA();
  const Table caps = analyze({data_file("video/bottle-detection.mp4"), "--class",
                              "cap=hsv:105-130,150-255,40-255", "--min-area", "150"});
  EXPECT_THAT(frames_by_count(caps), ElementsAre(Pair(1, 139), Pair(2, 424), Pair(3, 626)));
  EXPECT_EQ(caps.text(0, "class"), "cap");
}

TEST_P(KnownAnswers, TheMouseKeepsOneTrackForTheWholeMinute) {
  SKIP_WITHOUT_DATA();
  const Table mouse =
      analyze({data_file("video/mouse.mp4"), "--range", "0:70", "--min-area", "200", "--max-area", "3000"});
  EXPECT_THAT(frames_by_count(mouse), ElementsAre(Pair(1, 1793), Pair(2, 7)));
  EXPECT_EQ(mouse.counts("track")[1], 1800);
}

TEST_P(KnownAnswers, FourCarsGiveFourTracks) {
  SKIP_WITHOUT_DATA();
  const Table cars =
      analyze({data_file("video/car-detection.mp4"), "--preset", "assets/presets/traffic.json"});
  EXPECT_THAT(cars.counts("track"),
              ::testing::AllOf(::testing::SizeIs(4), ::testing::Each(Pair(::testing::_, ::testing::Gt(20)))));
}

TEST_P(KnownAnswers, TheDemosRedBallsCrossAndKeepTheirNumbers) {
  constexpr Size2 kSize{320, 180};
  const Table red = analyze(
      {"demo:320x180", "--frames", "600", "--class", "red=hsv:172-6,120-255,30-255", "--min-area", "30"});
  const std::map<int, int> counts = red.counts("frame");
  std::array<std::set<int>, 2> tracks;
  for (std::size_t row = 0; row < red.size(); ++row) {
    if (counts.at(static_cast<int>(red.number(row, "frame"))) != 2) continue;
    const std::vector<DemoBall> balls = demo_balls(kSize, red.number(row, "time_s"));
    const auto distance = [&](int ball) {
      return std::hypot(balls[ball].centre.x - red.number(row, "x"),
                        balls[ball].centre.y - red.number(row, "y"));
    };
    tracks.at(distance(0) < distance(1) ? 0 : 1).insert(static_cast<int>(red.number(row, "track")));
  }
  EXPECT_GT(frames_by_count(red)[1], 10) << "the balls never merged";
  EXPECT_EQ(tracks[0].size(), 1);
  EXPECT_EQ(tracks[1].size(), 1);
  EXPECT_NE(tracks[0], tracks[1]);
}

TEST(LabPresets, BeatTheirReferences) {
  SKIP_WITHOUT_DATA();
  SKIP_UNLESS_WORKS(std::string(kPython) + " -c 'import cv2, scipy, tifffile'");
  const Outcome outcome =
      run({"bench/lab.py", "--only=nuclei", "--only=tissue", "--only=spots", "--only=mouse",
           "--only=nuclei_3d", "--only=flies", "--only=balls", data_file("lab"), built_file("voxscope")});
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
}

}  // namespace
}  // namespace voxscope::test
