#include <opencv2/imgcodecs.hpp>

#include "app/tracking/tracker.hpp"
#include "tests/commands/command_fixture.hpp"
#include "tests/support/person.hpp"

namespace voxscope::test {
namespace {

class PeopleCommands : public OnEachBackend {
 protected:
  std::string portrait() const {
    HostImage<patterns::Bgr> picture = astronaut();
    cv::imwrite(folder / "portrait.png", cv::Mat(512, 512, CV_8UC3, picture.pixels.data()));
    return folder / "portrait.png";
  }
};
ON_BOTH_BACKENDS(PeopleCommands);

TEST_P(PeopleCommands, LandmarksChooseTheModeAndJoinTheSegmentsTable) {
  SKIP_WITHOUT_A_PERSON();
  const Table segments = analyze({portrait(), "--landmarks", folder / "points.csv"});
  ASSERT_EQ(segments.size(), 1U);
  const Table points(contents_of(folder / "points.csv"));
  ASSERT_GE(points.size(), 33U + 468);
  EXPECT_EQ(points.counts("track").begin()->first, segments.number(0, "track"));
  EXPECT_EQ(points.text(2, "name"), "left_eye");
  EXPECT_NEAR(points.number(2, "x"), Sitter::kLeftEye.x, 8);
  EXPECT_NEAR(points.number(2, "y"), Sitter::kLeftEye.y, 8);
  EXPECT_EQ(points.text(34, "part"), "face");
  EXPECT_NEAR(points.number(34, "x"), Sitter::kNose.x, 4);

  analyze({portrait(), "--landmarks", folder / "none.jsonl", "--min-area", "250000"});
  EXPECT_EQ(contents_of(folder / "none.jsonl"), "");
}

TEST_P(PeopleCommands, ARaisedHandIsAtItsWristAndTheTrackIsSteady) {
  SKIP_WITHOUT_A_PERSON();
  SKIP_WITHOUT_DATA();
  const Table segments =
      analyze({data_file("people/bird.mkv"), "--frames", "31", "--landmarks", folder / "points.csv"});
  EXPECT_EQ(segments.counts("track").at(1), 31);
  const Table points(contents_of(folder / "points.csv"));
  std::map<std::string, double> heights;
  for (std::size_t row = 0; row < points.size(); ++row)
    if (points.number(row, "frame") == 30 && points.number(row, "track") == 1)
      heights[points.text(row, "part") + " " + points.text(row, "name")] = points.number(row, "y");
  const std::string side = heights["pose left_wrist"] < heights["pose right_wrist"] ? "left" : "right";
  EXPECT_NEAR(heights.at(side + "_hand wrist"), heights.at("pose " + side + "_wrist"), 20);
}

TEST_P(PeopleCommands, ThreeInDimLightKeepTheirTracks) {
  SKIP_WITHOUT_A_PERSON();
  SKIP_WITHOUT_DATA();
  const auto frames =
      analyze({data_file("people/others/trio.mp4"), "--segment", "people", "--frames", "16"}).counts("track");
  ASSERT_EQ(frames.size(), 3U);
  EXPECT_EQ(frames.at(1) + frames.at(2), 32);
  EXPECT_GE(frames.at(3), 8) << "she walks in from the shade";
}

TEST(PeopleErrors, MissingModelsAndOtherModesAreNamed) {
  const ScratchFolder folder;
  expect_failure({"analyze", "demo:64x48", "--frames", "1", "--segment", "people", "--models", folder.path()},
                 1, "pose_detection.tflite");
  expect_failure({"analyze", "demo:64x48", "--segment", "motion", "--landmarks", folder / "points.csv"}, 2,
                 "--segment people");
}

TEST(PeopleTracks, FollowWhoIsWhoOverAnyDistance) {
  const auto at = [](int left, u32 person) {
    return Segment{
        .sum_x = 100 * (left + 5UL), .sum_y = 500, .box = {left, 0, 10, 10}, .area = 100, .person = person};
  };
  Tracker tracker;
  Timeline timeline;
  const auto step = [&](int frame, const std::vector<Segment>& segments) {
    return tracker.step({timeline.place({0, frame}), {{640, 480}}, frame / 30.0}, segments, {}).numbers;
  };
  EXPECT_EQ(step(0, {at(100, 7), at(400, 8)}), (std::vector<u32>{1, 2}));
  EXPECT_EQ(step(1, {at(100, 8), at(400, 7)}), (std::vector<u32>{2, 1}));
}

}  // namespace
}  // namespace voxscope::test
