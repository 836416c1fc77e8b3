#include "app/outputs/opencv_code.hpp"

#include <fmt/core.h>

#include "app/engine/preset.hpp"
#include "tests/commands/command_fixture.hpp"
#include "tests/commands/pictures.hpp"
#include "tests/support/errors.hpp"

namespace voxscope::test {
namespace {

const cv::Size kSize{120, 90};

struct Case {
  int type;
  std::string settings;
};

const std::string kClasses = R"("segment": "classes", "class": ["\"\"\" */ \\=hsv:160-20,40-255,60-255",
    "b=lab:0-255,0-125,0-255", "c=rgb:100-255,0-255,110-255", "d=hsv:0-179,0-255,0-120"])";
const std::vector<Case> kCases{
    {CV_8UC3, kClasses},
    {CV_8UC3, kClasses + R"(, "open": 1, "close": 3, "roi": "10,5,200,70", "mirror": true)"},
    {CV_16UC3, kClasses},
    {CV_8UC1, R"("segment": "classes", "class": ["a=rgb:130-255,0-255,0-255"], "close": 2)"},
    {CV_16UC1, R"("segment": "classes", "class": ["a=hsv:0-0,0-0,200-255"], "white-level": 35000)"},
    {CV_8UC3, R"("segment": "threshold", "range": "100:130", "open": 1, "roi": "30,20,50,40")"},
    {CV_8UC1, R"("segment": "threshold", "close": 1, "roi": "30,20,50,40")"},
    {CV_16UC1, R"("segment": "threshold")"},
    {CV_32FC1, R"("segment": "threshold", "range": "30000:65000", "float-range": "0.25:0.7")"}};

/// Writes each case's frame as N.in, and remembers its code and the classes that the engine finds.
class OpenCvCode : public ::testing::Test {
 protected:
  std::vector<std::string> prepare(CodeLanguage language) {
    std::vector<std::string> code;
    for (const Case& item : kCases) {
      const cv::Mat frame = blobs(kSize, item.type);
      Engine engine(parse_preset(R"({"version": 1, )" + item.settings + "}", "case"));
      expected_.push_back(classes_in(engine, frame));
      folder.write(fmt::format("{}.in", code.size()), {frame.ptr<char>(), frame.total() * frame.elemSize()});
      code.push_back(opencv_code(engine.settings(), format_of(frame),
                                 *engine.run({.segments = true}).analysis, language));
    }
    return code;
  }

  /// `masks` holds every case's masks, one after another.
  void expect_same(std::string masks) const {
    std::size_t at = 0;
    for (std::size_t index = 0; index < kCases.size(); ++index) {
      double classes = 0;
      cv::minMaxLoc(expected_[index], nullptr, &classes);
      ASSERT_GE(classes, 1);
      for (int value = 1; value <= classes; ++value, at += kSize.area()) {
        ASSERT_LE(at + kSize.area(), masks.size());
        EXPECT_EQ(cv::countNonZero(cv::Mat(kSize, CV_8U, &masks[at]) != (expected_[index] == value)), 0)
            << kCases[index].settings;
      }
    }
    EXPECT_EQ(at, masks.size());
  }

  ScratchFolder folder;

 private:
  std::vector<cv::Mat> expected_;
};

TEST_F(OpenCvCode, InPythonReproducesTheMasks) {
  SKIP_UNLESS_WORKS(std::string(kPython) + " -c 'import cv2'");
  std::string program = "import sys\n";
  int index = 0;
  for (const std::string& code : prepare(CodeLanguage::Python)) {
    const int type = kCases[index].type;
    program += code + fmt::format(R"(
frame = np.fromfile("{}.in", "{}").reshape({}, {}, -1).squeeze()
sys.stdout.buffer.write(b"".join(mask.tobytes() for mask in voxscope_masks(frame)))
)",
                                  index++, "BbHhif"[CV_MAT_DEPTH(type)], kSize.height, kSize.width);
  }
  folder.write("masks.py", program);
  const Outcome outcome = run_script(R"(cd "$1" && $2 masks.py)", {folder.path(), kPython});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  expect_same(outcome.out);
}

TEST_F(OpenCvCode, InCppReproducesTheMasks) {
  SKIP_UNLESS_WORKS("test -x " VOXSCOPE_CXX " -a -d " VOXSCOPE_OPENCV_HEADERS);
  std::string program = "#include <algorithm>\n#include <cstdio>\n#include <opencv2/imgproc.hpp>\n";
  std::string calls;
  int index = 0;
  for (const std::string& code : prepare(CodeLanguage::Cpp)) {
    program += fmt::format("namespace case{} {{\n{}}}\n", index, code);
    calls += fmt::format(R"(
      frame = cv::Mat({0}, {1}, {2});
      if (fread(frame.data, frame.step, frame.rows, fopen("{3}.in", "rb")) == 0) return 1;
      for (const cv::Mat& mask : case{3}::voxscope_masks(frame)) fwrite(mask.data, 1, mask.total(), stdout);)",
                         kSize.height, kSize.width, kCases[index].type, index);
    ++index;
  }
  folder.write("masks.cpp", program + "int main() { cv::Mat frame;" + calls + "}\n");
  const Outcome outcome = run_script(
      R"(cd "$1" && $2 -std=c++17 -Wall -Werror -isystem $3 masks.cpp $4 -Wl,-rpath,$3/../../lib && ./a.out)",
      {folder.path(), VOXSCOPE_CXX, VOXSCOPE_OPENCV_HEADERS, VOXSCOPE_OPENCV_LIBRARIES});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  expect_same(outcome.out);
}

TEST_F(OpenCvCode, SaysWhyOtherSettingsHaveNone) {
  Settings settings;
  const auto copy = [&] { opencv_code(settings, PixelFormat::Bgr8, {.size = {8, 8}}, CodeLanguage::Python); };
  EXPECT_ERROR(copy(), "only the threshold and classes modes");
  settings.segments.mode = SegmentMode::Classes;
  EXPECT_ERROR(copy(), "no class");
  settings.segments = {.mode = SegmentMode::Threshold, .roi = {9, 9, 1, 1}};
  EXPECT_ERROR(copy(), "outside the frame");
}

TEST_F(OpenCvCode, FindsTheSameTargetsAndNamesWhatItLeavesOut) {
  SKIP_UNLESS_WORKS(std::string(kPython) + " -c 'import cv2'");
  const cv::Mat frame = blobs(kSize, CV_8UC1);
  Settings settings{.segments = {.mode = SegmentMode::Threshold,
                                 .range = Range<double>{0, 100},
                                 .min_area = 9,
                                 .max_area = 90,
                                 .drop_border = true}};
  Engine engine(settings);
  classes_in(engine, frame);
  const Analysis analysis = *engine.run({.segments = true}).analysis;
  std::vector<Segment> segments = analysis.segments;
  ASSERT_GT(segments.size(), 3);
  std::ranges::stable_sort(segments, std::greater{}, &Segment::area);
  std::string expected;
  for (const Segment& segment : segments)
    expected += fmt::format("{} {:.2f} {:.2f}\n", segment.area, segment.centroid().x, segment.centroid().y);
  const std::string code = opencv_code(settings, PixelFormat::Grey8, analysis, CodeLanguage::Python);
  const Outcome outcome = run({kPython, "-c",
                               code + "import sys\nfor t in voxscope_targets(np.fromfile(sys.argv[1], "
                                      "'B').reshape(90, 120)):\n  print('%(area)d %(x).2f %(y).2f' % t)",
                               folder.write("in", {frame.ptr<char>(), frame.total()})});
  EXPECT_EQ(outcome.out, expected) << outcome.err;
  EXPECT_THAT(code, ::testing::Not(HasSubstr("not reproduce")));
  settings.segments.split = 50;
  EXPECT_THAT(opencv_code(settings, PixelFormat::Grey8, analysis, CodeLanguage::Cpp),
              HasSubstr("// This code does not reproduce --split."));
}

}  // namespace
}  // namespace voxscope::test
