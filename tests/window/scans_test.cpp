// The window loses no scan.

#include <gmock/gmock.h>

#include <opencv2/imgcodecs.hpp>

#include "app/formats/tum.hpp"
#include "app/formats/world_file.hpp"
#include "gpu/reference/depth_patterns.hpp"
#include "tests/window/desktop.hpp"

namespace voxscope::test {
namespace {

using ::testing::HasSubstr;

class WindowScans : public DesktopTest {
 protected:
  /// The arguments that open a recording of six frames.
  Words recording(const Words& more) const {
    std::filesystem::create_directory(folder_ / "depth");
    for (int index = 0; index < 6; ++index) {
      patterns::Corner corner({120, 90}, patterns::Corner::pose_of(index));
      cv::imwrite(folder_ / "depth" / (std::to_string(index) + ".png"),
                  cv::Mat(90, 120, CV_16U, corner.millimetres.pixels.data()));
    }
    Words words{"depth", "--intrinsics", "96,96,60,45", "--voxel-size", "0.02"};
    words.insert(words.end(), more.begin(), more.end());
    return words;
  }

  std::vector<std::filesystem::path> kept() const {
    std::vector<std::filesystem::path> files;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(folder_ / "state/voxscope/scans", ignored))
      if (entry.path().filename().string().starts_with("scan-")) files.push_back(entry);
    return files;
  }
};

TEST_F(WindowScans, ClosingKeepsTheScanAndItOpensAgain) {
  EXPECT_THAT(run_to_end(recording({"--view", "world", "--frames", "6"})).err, HasSubstr("the scan is kept"));
  ASSERT_EQ(kept().size(), 1U);
  EXPECT_EQ(read_world(kept()[0]).report.fused_frames, 6);
  const Outcome shown = run_to_end({kept()[0], "--frames", "1", "--trajectory", "path.txt"});
  EXPECT_EQ(shown.status, 0) << shown.err;
  EXPECT_EQ(read_poses(folder_ / "path.txt").size(), 6U);
  EXPECT_EQ(kept().size(), 1U) << "looking at a scan makes no copy";
}

TEST_F(WindowScans, AScanIsOnTheDiskBeforeTheWindowEnds) {
  open(recording({"--view", "world"}));
  EXPECT_TRUE(eventually([&] { return !kept().empty() && read_world(kept()[0]).report.fused_frames == 6; }));
}

TEST_F(WindowScans, ALoopingFileGivesOnePoseForEachFrame) {
  const Outcome outcome =
      run_to_end(recording({"--view", "depth", "--frames", "15", "--trajectory", "path.txt"}));
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  const std::vector<TimedPose> path = read_poses(folder_ / "path.txt");
  ASSERT_EQ(path.size(), 6U);
  for (int index = 0; index < 6; ++index)
    EXPECT_NEAR(path[index].pose.position.x, patterns::Corner::pose_of(index).position.x, 0.006);
}

TEST_F(WindowScans, ATrajectoryThatCannotBeWrittenIsAFailure) {
  // Without --frames, only a refusal at the start ends these.
  for (const std::string& file : {std::string("absent/path.txt"), write_discs(folder_)}) {
    const Outcome outcome = run_to_end(recording({"--trajectory", file}));
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr(file));
  }
  const Outcome flat = run_to_end({write_discs(folder_), "--frames", "1", "--trajectory", "path.txt"});
  EXPECT_EQ(flat.status, 1);
  EXPECT_THAT(flat.err, HasSubstr("needs distances"));
}

}  // namespace
}  // namespace voxscope::test
