// Scans through the commands.

#include <fmt/core.h>
#include <cstring>
#include <fstream>
#include <iterator>
#include <opencv2/imgcodecs.hpp>

#include "app/formats/tum.hpp"
#include "app/formats/volume_file.hpp"
#include "app/formats/world_file.hpp"
#include "gpu/reference/depth_patterns.hpp"
#include "tests/commands/command_fixture.hpp"

namespace voxscope::test {
namespace {

using patterns::Corner;
using Point = Vec3<double>;

std::vector<Point> points_of(const std::string& ply) {
  const bool has_doubles = ply.find("property double x") != std::string::npos;
  std::vector<Point> points(std::stoul(ply.substr(ply.find("element vertex ") + 15, 12)));
  const char* at = ply.data() + ply.find("end_header\n") + 11;
  for (Point& point : points) {
    Vec3f small;
    has_doubles ? std::memcpy(&point, at, sizeof point) : std::memcpy(&small, at, sizeof small);
    if (!has_doubles) point = small.as<double>();
    at += (has_doubles ? sizeof point : sizeof small) + 3;
  }
  return points;
}

class Scans : public OnEachBackend {
 protected:
  /// Writes a recording of these frames, and returns the start of a command that scans it.
  Words record(const std::string& name, const std::vector<int>& frames, const char* command = "export") {
    std::string colours, depths;
    std::filesystem::create_directory(folder / name);
    for (std::size_t index = 0; index < frames.size(); ++index) {
      Corner corner({120, 90}, Corner::pose_of(frames[index]));
      if (frames[index] < 0) std::ranges::fill(corner.millimetres.pixels, 0);
      const std::string stem = fmt::format("{}/{}", (folder / name).string(), index);
      cv::imwrite(stem + "c.png", cv::Mat(90, 120, CV_8UC3, corner.colour.pixels.data()));
      cv::imwrite(stem + "d.png", cv::Mat(90, 120, CV_16U, corner.millimetres.pixels.data()));
      colours += fmt::format("{} {}c.png\n", index, index),
          depths += fmt::format("{} {}d.png\n", index, index);
    }
    folder.write(name + "/rgb.txt", colours);
    folder.write(name + "/depth.txt", depths);
    return {command,         folder / name,
            "--depth-scale", "1000",
            "--intrinsics",  "96,96,60,45",
            "--voxel-size",  "0.02",
            "--backend",     GetParam() == Backend::Cuda ? "cuda" : "cpu"};
  }

  /// For a camera that stands unturned at each of these places in turn.
  std::string poses_at(const std::vector<Point>& places) {
    std::string text;
    for (int time = 0; const auto& [x, y, z] : places)
      text += fmt::format("{} {} {} {} 0 0 0 1\n", time++, x, y, z);
    return folder.write("poses.txt", text);
  }

  static Words with(Words words, const Words& more) {
    words.insert(words.end(), more.begin(), more.end());
    return words;
  }
};
ON_BOTH_BACKENDS(Scans);

TEST_P(Scans, MapCoordinatesKeepTheirDetailHoweverFarApart) {
  const Point first{500000.123, 5400000.456, 310.5}, second = first + Point{70000, -30000, 0};
  const Words scan = with(record("a", {0, 0}), {"--poses", poses_at({first, second})});
  output_of(with(scan, {"-o", folder / "o.ply", "--trajectory", folder / "path.txt"}));
  EXPECT_THAT(contents_of(folder / "path.txt"),
              HasSubstr("1.000000 570000.123000 5370000.456000 310.500000"));
  std::array<double, 2> counts{}, sums{};
  for (const Point point : points_of(contents_of(folder / "o.ply"))) {
    const bool is_far = point.x > 550000;
    ++counts[is_far];
    sums[is_far] += Corner::distance_of((point - (is_far ? second : first)).as<float>());
  }
  EXPECT_NEAR(counts[1] / counts[0], 1, 0.01);
  EXPECT_LT(greater(sums[0], sums[1]) / counts[0], 0.004) << "a fifth of a voxel";

  output_of(with(scan, {"-o", folder / "o.stl"}));
  EXPECT_THAT(contents_of(folder / "o.stl"), HasSubstr("\nvertex 57000"));
  expect_failure(with(scan, {"--view", "world", "-o", folder / "o.vox"}), 1, "past the limit");
}

TEST_P(Scans, AVoxelModelHoldsALongWallWhole) {
  output_of(with(record("a", {0, 0}),
                 {"--poses", poses_at({{}, {100, 0, 0}}), "--view", "world", "-o", folder / "o.vox"}));
  EXPECT_GT(read_volume(folder / "o.vox", {}).size.x, 5000);
  expect_failure(with(record("a", {0, 0}),
                      {"--poses", poses_at({{}, {900, 0, 0}}), "--view", "world", "-o", folder / "cut.vox"}),
                 1, "lacks");
  EXPECT_TRUE(std::filesystem::exists(folder / "cut.vox"));
}

TEST_P(Scans, AMeshThatLacksSomethingIsWrittenAndFails) {
  const Words scan = with(record("a", {0, 0}), {"-o", folder / "o.ply"});
  expect_failure(with(scan, {"--world-memory", "1"}), 1, "--world-memory");
  EXPECT_GT(points_of(contents_of(folder / "o.ply")).size(), 1000U);
  expect_failure(with(scan, {"--poses", poses_at({{5e6, 0, 0}, {}})}), 1, "lacks");
}

TEST_P(Scans, ATrajectorySkipsLostFramesAndOutlivesItsSource) {
  for (const char* command : {"analyze", "export"}) {
    const Words scan = with(record("a", {-1, 0, 1, -1, 2, 3}, command), {"--trajectory", folder / command});
    folder.write("a/5c.png", "damaged");
    const Outcome outcome = run_voxscope(scan);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("5c.png"));
    std::vector<double> times;
    for (const TimedPose& pose : read_poses(folder / command)) times.push_back(pose.time_s);
    EXPECT_EQ(times, (std::vector<double>{1, 2, 4})) << command;
  }
}

TEST_P(Scans, ASavedWorldIsExportedDrawnAndScannedFurther) {
  const std::string world = folder / "w.vxworld";
  const Words first = record("a", {0, 1, 2, 3});
  output_of(with(first, {"-o", world}));
  output_of(with(first, {"-o", folder / "direct.ply"}));
  voxscope({"export", world, "-o", folder / "saved.ply"});
  EXPECT_EQ(contents_of(folder / "saved.ply"), contents_of(folder / "direct.ply"));
  voxscope({"export", world, "-o", folder / "saved.vox"});
  EXPECT_GT(read_volume(folder / "saved.vox", {}).size.x, 20);
  voxscope({"render", world, "-o", folder / "saved.png", "--size", "48x32"});
  output_of(with(record("a", {0, 1, 2, 3}, "render"),
                 {"--view", "world", "-o", folder / "direct.png", "--size", "48x32"}));
  EXPECT_EQ(contents_of(folder / "saved.png"), contents_of(folder / "direct.png"));

  // The second recording starts elsewhere, and must find its place in the first one's frame.
  output_of(
      with(record("b", {2, 4, 5}), {"--resume", world, "-o", world, "--trajectory", folder / "path.txt"}));
  const std::vector<TimedPose> path = read_poses(folder / "path.txt");
  ASSERT_EQ(path.size(), 3U);
  EXPECT_LT(length(path.back().pose.local().position - Corner::pose_of(5).position), 0.006);
  EXPECT_EQ(read_world(world).report.fused_frames, 7);

  expect_failure({"analyze", world}, 1, "has no frames");
  expect_failure({"export", folder / "a/0c.png", "--resume", world, "-o", folder / "o.ply"}, 1,
                 "needs distances");
  expect_failure(
      {"export", folder.write("cut.vxworld", contents_of(world).substr(0, 999)), "-o", folder / "o.ply"}, 1,
      "ends early");
}

TEST_P(Scans, TracksThePublicSparseDepth) {
  SKIP_WITHOUT_DATA();
  const std::string data = data_file("geometry/sparse_depth");
  voxscope({"export", data + "/*.color.jpg", "--depth", data + "/*.depth.png", "--intrinsics",
            "615.2,615.2,298.4,247.5", "--trajectory", folder / "path.txt"});
  const std::vector<TimedPose> path = read_poses(folder / "path.txt");
  ASSERT_EQ(path.size(), 8U);
  const auto position_of = [&](int frame) {
    std::ifstream file(fmt::format("{}/frame-0000{}.pose.txt", data, frame));
    const std::vector<double> matrix{std::istream_iterator<double>(file), {}};
    return Point{matrix.at(3), matrix.at(7), matrix.at(11)};
  };
  for (int index = 0; index < 8; ++index) {
    EXPECT_NEAR(length(path[index].pose.local().position),
                length((position_of(15 + 2 * index) - position_of(15)).as<float>()), 0.004);
  }
}

}  // namespace
}  // namespace voxscope::test
