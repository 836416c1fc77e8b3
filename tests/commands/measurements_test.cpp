#include <fmt/core.h>

#include <opencv2/imgcodecs.hpp>

#include "app/formats/volume_file.hpp"
#include "tests/commands/command_fixture.hpp"
#include "tests/commands/pictures.hpp"

// The program's numbers against OpenCV's and scikit-image's.

namespace voxscope::test {
namespace {

constexpr double kPrinted = 6e-5;

class Measurements : public OnEachBackend {
 protected:
  std::string saved(const cv::Mat& image) const {
    cv::imwrite(folder / "in.png", image);
    return folder / "in.png";
  }

  void expect_as_opencv(const cv::Mat& image, int low, int connectivity) const {
    const Table table = analyze({saved(image), "--range", fmt::format("{}:65535", low), "--connectivity",
                                 std::to_string(connectivity), "--labels", folder / "out/%03d.tif"});
    cv::Mat grey = image;
    if (image.channels() == 3) cv::cvtColor(image, grey, cv::COLOR_BGR2GRAY);
    cv::Mat labels;
    cv::Mat_<int> stats;
    cv::Mat_<double> centroids;
    ASSERT_EQ(table.size() + 1,
              cv::connectedComponentsWithStats(grey >= low, labels, stats, centroids, connectivity));
    ASSERT_GT(table.size(), 0);

    Volume written = read_volume(folder / "out/000.tif");
    ASSERT_EQ(written.type, VoxelType::I32);
    ASSERT_EQ(written.size, (Size3{image.cols, image.rows}));
    const cv::Mat ours(image.size(), CV_32S, written.data.data());

    // OpenCV numbers in another order, so pair the labels by their first pixels.
    std::vector<int> theirs{0};
    for (int at = 0; at < static_cast<int>(image.total()); ++at) {
      if (ours.at<int>(at) == std::ssize(theirs)) theirs.push_back(labels.at<int>(at));
      ASSERT_EQ(theirs.at(ours.at<int>(at)), labels.at<int>(at));
    }
    for (std::size_t row = 0; row < table.size(); ++row) {
      const int label = theirs.at(row + 1);
      const cv::Rect box(stats(label, 0), stats(label, 1), stats(label, 2), stats(label, 3));
      const cv::Scalar mean = cv::mean(image(box), labels(box) == label);
      const int last = image.channels() - 1;
      const std::map<std::string, double> expected{{"id", row + 1},
                                                   {"left", box.x},
                                                   {"top", box.y},
                                                   {"width", box.width},
                                                   {"height", box.height},
                                                   {"area", stats(label, 4)},
                                                   {"x", centroids(label, 0)},
                                                   {"y", centroids(label, 1)},
                                                   {"red", mean[last]},
                                                   {"green", mean[last / 2]},
                                                   {"blue", mean[0]}};
      for (const auto& [column, value] : expected)
        ASSERT_NEAR(table.number(row, column), value, kPrinted) << column << " of " << row + 1;
    }
  }
};
ON_BOTH_BACKENDS(Measurements);

TEST_P(Measurements, EqualConnectedComponentsWithStatsOnGeneratedInput) {
  expect_as_opencv(blobs({203, 151}, CV_8UC3), 135, 8);
  expect_as_opencv(blobs({802, 602}, CV_8UC1), 140, 4);
  expect_as_opencv(blobs({97, 333}, CV_16UC1), 27000, 8);
  expect_as_opencv(blobs({64, 65}, CV_16UC3), 25000, 4);
}

TEST_P(Measurements, EqualConnectedComponentsWithStatsOnPhotographs) {
  SKIP_WITHOUT_DATA();
  expect_as_opencv(cv::imread(data_file("images/coins.png"), cv::IMREAD_UNCHANGED), 120, 8);
  expect_as_opencv(cv::imread(data_file("images/coffee.png")), 128, 4);
  expect_as_opencv(cv::imread(data_file("images/depth16.png"), cv::IMREAD_UNCHANGED), 15000, 8);
}

TEST_P(Measurements, TheDefaultPosterOfAPhotographBeatsFelzenszwalbs) {
  SKIP_WITHOUT_DATA();
  const std::string coffee = data_file("images/coffee.png");
  EXPECT_LE(analyze({coffee}).size(), 800U);
  voxscope({"render", coffee, "--view", "segments", "-o", folder / "poster.png"});
  EXPECT_GE(cv::PSNR(cv::imread(coffee), cv::imread(folder / "poster.png")), 23.0);
}

TEST_P(Measurements, EveryColourFallsInTheClassThatOpenCvGivesIt) {
  cv::Mat_<cv::Vec3b> colours(4096, 4096);
  for (int at = 0; at < 1 << 24; ++at) colours(at) = cv::Vec3b(at & 255, (at >> 8) & 255, at >> 16);
  constexpr std::array kConversions{cv::COLOR_BGR2RGB, cv::COLOR_BGR2HSV, cv::COLOR_BGR2Lab};
  for (const ColourSpace space : {ColourSpace::Rgb, ColourSpace::Hsv, ColourSpace::Lab}) {
    cv::Mat_<cv::Vec3b> converted;
    cv::cvtColor(colours, converted, kConversions.at(static_cast<int>(space)));
    int differing = 0;
    for (int at = 0; at < 1 << 24; ++at) {
      const cv::Vec3b& theirs = converted(at);
      const Rgba colour{colours(at)[2], colours(at)[1], colours(at)[0]};
      differing += to_space(space, colour) == Vec3i{theirs[0], theirs[1], theirs[2]} ? 0 : 1;
    }
    EXPECT_EQ(differing, 0) << "space " << static_cast<int>(space);

    // The first class wraps through red in HSV, and the second overlaps it.
    const bool wraps = space == ColourSpace::Hsv;
    Settings settings{.backend = GetParam() == Backend::Cuda ? BackendChoice::Cuda : BackendChoice::Cpu};
    settings.segments.mode = SegmentMode::Classes;
    settings.segments.classes = {{"a", {space, {wraps ? 170 : 0, 100, 50}, {40, 200, 150}}},
                                 {"b", {space, {30, 31, 97}, {131, 140, 255}}}};
    cv::Mat expected = cv::Mat::zeros(colours.size(), CV_8U);
    const auto paint = [&](const cv::Scalar& low, const cv::Scalar& high, int value) {
      cv::Mat inside;
      cv::inRange(converted, low, high, inside);
      expected.setTo(value, inside);
    };
    paint({30, 31, 97}, {131, 140, 255}, 2);
    paint({0, 100, 50}, {40, 200, 150}, 1);
    if (wraps) paint({170, 100, 50}, {179, 200, 150}, 1);
    Engine engine(settings);
    EXPECT_EQ(cv::countNonZero(classes_in(engine, colours) != expected), 0)
        << "space " << static_cast<int>(space);
  }
}

// One backend is enough: the axes come from integer sums, which other tests show to be the same on both.
TEST(Ellipses, EqualScikitImagesRegionprops) {
  SKIP_UNLESS_WORKS(std::string(kPython) + " -c 'import skimage'");
  const ScratchFolder folder;
  cv::imwrite(folder / "in.png", blobs({203, 151}, CV_8UC1));
  const Table ours(
      output_of({"analyze", folder / "in.png", "--range", "150:255", "--labels", folder / "labels.tif"}));
  const Outcome python = run({kPython, "-c", R"(
import sys, skimage.io, skimage.measure
print("major,minor,angle")
for region in skimage.measure.regionprops(skimage.io.imread(sys.argv[1])):
    print(region.major_axis_length, region.minor_axis_length, region.orientation, sep=",")
)",
                              folder / "labels.tif"});
  ASSERT_EQ(python.status, 0) << python.err;
  const Table theirs(python.out);
  ASSERT_EQ(ours.size(), theirs.size());
  ASSERT_GT(ours.size(), 50);
  for (std::size_t row = 0; row < ours.size(); ++row) {
    EXPECT_NEAR(ours.number(row, "major"), theirs.number(row, "major"), kPrinted) << row;
    EXPECT_NEAR(ours.number(row, "minor"), theirs.number(row, "minor"), kPrinted) << row;
    // Releases of scikit-image disagree on the sign of an exact diagonal, and rounding picks a round shape's
    // angle.
    if (std::abs(std::abs(ours.number(row, "angle")) - CV_PI / 4) < 1e-6) continue;
    EXPECT_NEAR(std::sin(ours.number(row, "angle") - theirs.number(row, "angle")), 0, 1e-6) << row;
  }
}

TEST_P(Measurements, AFrameOf8192SquareIsLabeledToItsLastPixel) {
  constexpr std::size_t kSide = 8192;
  std::string pixels(kSide * kSide, 'a');
  pixels.replace(kSide * (kSide - 2), kSide, kSide, 0);
  const Table table = analyze({folder.write("big.raw", pixels), "--raw", "8192x8192:u8", "--range", "1:255"});
  ASSERT_EQ(table.size(), 2);
  EXPECT_EQ(table.number(0, "area"), kSide * (kSide - 2));
  EXPECT_EQ(table.number(0, "x"), 4095.5);
  // The second moment of a row of n pixels is (n^2 - 1) / 12.
  EXPECT_NEAR(table.number(0, "major"), 4 * std::sqrt((kSide * kSide - 1) / 12.0), 1e-3);
  EXPECT_EQ(table.number(1, "y"), 8191);
}

}  // namespace
}  // namespace voxscope::test
