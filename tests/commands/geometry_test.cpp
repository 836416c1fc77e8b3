// Depth, stereo and calibration through the commands.

#include <fmt/core.h>
#include <cstring>
#include <opencv2/core.hpp>
#include <opencv2/imgcodecs.hpp>

#include "app/sources/demo.hpp"
#include "tests/commands/command_fixture.hpp"
#include "tests/commands/pictures.hpp"

namespace voxscope::test {
namespace {

std::vector<Vec3f> vertices_of(const std::string& ply) {
  constexpr std::size_t kVertexBytes = 15;
  std::vector<Vec3f> vertices(std::stoul(ply.substr(ply.find("element vertex ") + 15, 12)));
  const std::size_t first = ply.find("end_header\n") + 11;
  for (std::size_t i = 0; i < vertices.size(); ++i)
    std::memcpy(&vertices[i], &ply.at(first + i * kVertexBytes), sizeof(Vec3f));
  return vertices;
}

class Geometry : public OnEachBackend {
 protected:
  /// A pair whose disparity is 8 everywhere.
  void write_pair() {
    const cv::Mat wide = blobs({328, 120}, CV_8UC3);
    cv::imwrite(folder / "left.png", wide.colRange(0, 320));
    cv::imwrite(folder / "right.png", wide.colRange(8, 328));
    cv::Mat both;
    cv::hconcat(wide.colRange(0, 320), wide.colRange(8, 328), both);
    cv::imwrite(folder / "beside.png", both);
    cv::vconcat(wide.colRange(0, 320), wide.colRange(8, 328), both);
    cv::imwrite(folder / "above.png", both);
  }

  float central_value(Words arguments) {
    arguments.insert(arguments.begin(), {"export", "-o", folder / "values.pfm"});
    voxscope(arguments);
    return cv::imread(folder / "values.pfm", cv::IMREAD_UNCHANGED).at<float>(60, 160);
  }
};
ON_BOTH_BACKENDS(Geometry);

TEST_P(Geometry, MeetsItsScoresOnThePublicData) {
  SKIP_WITHOUT_DATA();
  SKIP_UNLESS_WORKS("/usr/bin/python3 -c 'import cv2, scipy'");
  const Outcome outcome = run({kPython, "bench/geometry.py", data_file("geometry"), built_file("voxscope"),
                               "--backend", GetParam() == Backend::Cuda ? "cuda" : "cpu"});
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
}

TEST_P(Geometry, TheDemoRoomsMeshLiesWithinHalfAVoxel) {
  voxscope({"export", "demo:room", "--frames", "40", "-o", folder / "room.ply"});
  const std::vector<Vec3f> vertices = vertices_of(contents_of(folder / "room.ply"));
  ASSERT_GT(vertices.size(), 100000U);
  double sum = 0;
  for (const Vec3f vertex : vertices) sum += demo_room_distance(vertex);
  EXPECT_LT(sum / static_cast<double>(vertices.size()), 0.005);
}

TEST_P(Geometry, KnownPosesReplaceTracking) {
  const std::string poses =
      folder.write("poses.txt", "# t x y z qx qy qz qw\r\n0 5 0 0 0 0 0 1\r\n0.1 5 0.3 0 0 0 0 1\r\n");
  voxscope({"export", "demo:room", "--frames", "2", "--poses", poses, "--trajectory", folder / "path.txt"});
  EXPECT_THAT(contents_of(folder / "path.txt"), HasSubstr("0.033333 5.000000 0.100000 0.000000"));
}

TEST_P(Geometry, EveryLayoutOfAPairGivesItsDisparity) {
  write_pair();
  for (Words source :
       std::vector<Words>{{folder / "left.png", "--right", folder / "right.png"},
                          {folder / "right.png", "--right", folder / "left.png", "--swap-eyes"},
                          {folder / "beside.png", "--stereo", "side-by-side"},
                          {folder / "above.png", "--stereo", "top-bottom"}}) {
    source.insert(source.end(), {"--view", "disparity"});
    EXPECT_NEAR(central_value(source), 8, 0.3) << source[0];
  }
}

TEST_P(Geometry, EveryKindOfCalibrationGivesTheSameDistance) {
  write_pair();
  const std::string matrix = "[400., 0., 159.5, 0., 400., 59.5, 0., 0., 1.]", none = "[0, 0, 0, 0, 0]",
                    identity = "[1, 0, 0, 0, 1, 0, 0, 0, 1]";
  std::string opencv = "%YAML:1.0\n---\n";
  for (const auto& [key, data] : std::map<std::string, std::string>{{"M1", matrix},
                                                                    {"M2", matrix},
                                                                    {"D1", none},
                                                                    {"D2", none},
                                                                    {"R", identity},
                                                                    {"T", "[-0.05, 0, 0]"}})
    opencv += fmt::format("{}: !!opencv-matrix\n   dt: d\n   data: {}\n", key, data);
  const auto ros = [&](int shift) {
    return fmt::format(
        "image_width: 320\nimage_height: 120\ncamera_matrix:\n  data: {}\ndistortion_coefficients:\n  data: "
        "{}\n"
        "rectification_matrix:\n  data: {}\nprojection_matrix:\n  data: [400, 0, 159.5, {}, 0, 400, 59.5, 0, "
        "0, 0, 1, 0]\n",
        matrix, none, identity, shift);
  };
  folder.write("right.yaml", ros(-20));
  for (const std::string file :
       {folder.write("opencv.yml", opencv), folder.write("left.yaml", ros(0)),
        folder.write("calib.txt",
                     "\xEF\xBB\xBF"
                     "cam0=[400 0 159.5; 0 400 59.5; 0 0 1]\r\ndoffs=0\r\nbaseline=50\r\n")}) {
    EXPECT_NEAR(central_value({folder / "beside.png", "--stereo", "side-by-side", "--calibration", file,
                               "--view", "depth"}),
                2.5, 0.1)
        << file;
  }
}

TEST_P(Geometry, SegmentsGainAPositionAndADepthRangeCutsThemOut) {
  cv::Mat depth(40, 60, CV_16U, cv::Scalar(6000));
  depth({30, 10, 11, 11}) = 2000;
  cv::imwrite(folder / "depth.png", depth);
  cv::imwrite(folder / "colour.png", cv::Mat(40, 60, CV_8UC3, cv::Scalar::all(90)));
  const Table table = analyze({folder / "colour.png", "--depth", folder / "depth.png", "--depth-scale",
                               "2000", "--intrinsics", "100,100,30,20", "--depth-range", "0:2"});
  ASSERT_EQ(table.size(), 1U);
  EXPECT_EQ(table.number(0, "area"), 121);
  EXPECT_EQ(table.number(0, "x_m"), 0.05);
  EXPECT_EQ(table.number(0, "y_m"), -0.05);
  EXPECT_EQ(table.number(0, "z_m"), 1);
  EXPECT_THAT(voxscope({"analyze", folder / "depth.png"}), Not(HasSubstr("z_m")));
}

TEST_P(Geometry, EachMismatchIsNamed) {
  write_pair();
  cv::imwrite(folder / "zero.png", cv::Mat::zeros(120, 320, CV_16U));
  cv::imwrite(folder / "small.png", cv::Mat::ones(50, 50, CV_16U));
  const std::string other =
      folder.write("calib.txt", "cam0=[400 0 160; 0 400 60; 0 0 1]\nbaseline=60\nwidth=640\nheight=480\n");
  for (auto [words, message] : std::vector<std::pair<Words, std::string>>{
           {{"--depth", folder / "small.png"}, "50x50"},
           {{"--right", folder / "beside.png"}, "640x120"},
           {{"--depth", folder / "absent.png"}, "absent.png"},
           {{"--calibration", folder / "absent.yml"}, "absent.yml"},
           {{"--right", folder / "left.png", "--calibration", other}, "640x480"},
           {{"--right", folder / "left.png"}, "swapped"},
           {{"--right", folder / "left.png"}, "approximate"},
           {{"--depth", folder / "zero.png"}, "all zero"}}) {
    words.insert(words.begin(), {built_file("voxscope"), "analyze", folder / "right.png"});
    EXPECT_THAT(run(words).err, HasSubstr(message));
  }
}

TEST(Calibrate, FindsTheBaselineOfThePublicChessboards) {
  SKIP_WITHOUT_DATA();
  const ScratchFolder folder;
  const std::string boards = data_file("geometry/chessboard");
  EXPECT_THAT(output_of({"calibrate", boards + "/left*.jpg", "--right", boards + "/right*.jpg", "--board",
                         "9x6:25mm", "-o", folder / "rig.yml"}),
              HasSubstr("frame 0: error 0."));
  const cv::FileStorage rig(folder / "rig.yml", cv::FileStorage::READ);
  EXPECT_NEAR(cv::norm(rig["T"].mat()), 0.0832, 0.001);
  for (const char* key : {"M1", "D1", "M2", "D2", "R"}) EXPECT_FALSE(rig[key].mat().empty()) << key;

  expect_failure({"calibrate", boards + "/left01.jpg", "--board", "9x6:25mm", "-o", folder / "a.yml"}, 1,
                 "too few");
  for (int copy = 0; copy < 8; ++copy)
    folder.write(fmt::format("{}.jpg", copy), contents_of(boards + "/left01.jpg"));
  expect_failure({"calibrate", folder.path(), "--board", "9x6:25mm", "-o", folder / "a.yml"}, 1,
                 "too similar");
}

}  // namespace
}  // namespace voxscope::test
