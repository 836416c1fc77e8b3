#include "app/sources/demo.hpp"

#include <complex>
#include <opencv2/imgproc.hpp>

#include "tests/sources/footage.hpp"

namespace voxscope::test {
namespace {

float gap_between(const DemoBall& a, const DemoBall& b) {
  return std::hypot(a.centre.x - b.centre.x, a.centre.y - b.centre.y) - a.radius - b.radius;
}

TEST(Demo, IsTheSameOnEveryRunAndAfterASeek) {
  for (const char* spec : {"demo", "demo:oct"}) {
    const auto played = open_source(spec);
    const auto sought = open_source(spec);
    const FrameHandle first = played->read();
    const FrameHandle second = played->read();
    sought->seek(1);
    EXPECT_EQ(difference(pixels(sought->read()), pixels(second)), 0);
    EXPECT_GT(difference(pixels(first), pixels(second)), 50);
  }
}

TEST(Demo, TakesASizeAndARate) {
  EXPECT_EQ(open_source("demo")->info().size, (Size2{640, 360}));
  EXPECT_EQ(open_source("demo:32x18@240")->info().fps, 240);
  EXPECT_EQ(first_picture("demo:1x500").rows, 500);
  EXPECT_EQ(first_picture("demo:1x1").total(), 1);
  for (const char* bad : {"demo:", "demo:big", "demo:0x4", "demo:4x4@", "demo:4x4@0", "demo:4x4@nan"})
    EXPECT_THROW(open_source(bad), UsageError) << bad;
  EXPECT_ERROR(open_source("demo:99999x99999"), "past the limit");
}

TEST(Demo, BallsAreWhereTheTruthSays) {
  const auto source = open_source("demo");
  for (const int index : {0, 20, 130}) {
    source->seek(index);
    const FrameHandle frame = source->read();
    cv::Mat hsv, vivid, labels, statistics, centroids;
    cv::cvtColor(pixels(frame), hsv, cv::COLOR_BGR2HSV);
    cv::inRange(hsv, cv::Scalar(0, 100, 100), cv::Scalar(180, 255, 255), vivid);
    const std::vector<DemoBall> balls = demo_balls(kDemoSize, frame->time_s);
    ASSERT_EQ(cv::connectedComponentsWithStats(vivid, labels, statistics, centroids), balls.size() + 1);
    for (const DemoBall& ball : balls) {
      const int label = labels.at<int>(cvRound(ball.centre.y), cvRound(ball.centre.x));
      EXPECT_NEAR(centroids.at<double>(label, 0), ball.centre.x, 1);
      EXPECT_NEAR(centroids.at<double>(label, 1), ball.centre.y, 1);
      EXPECT_NEAR(std::sqrt(statistics.at<int>(label, cv::CC_STAT_AREA) / CV_PI), ball.radius, 1);
    }
  }
}

TEST(Demo, OnlyTheRedPairEverTouches) {
  float red_gap = INFINITY, other_gap = INFINITY;
  for (int frame = 0; frame < 16 * kDemoRate; ++frame) {
    const std::vector<DemoBall> balls = demo_balls(kDemoSize, frame / kDemoRate);
    red_gap = std::min(red_gap, gap_between(balls[0], balls[1]));
    for (std::size_t i = 2; i < balls.size(); ++i)
      for (std::size_t j = 0; j < i; ++j) other_gap = std::min(other_gap, gap_between(balls[i], balls[j]));
  }
  EXPECT_LT(red_gap, -20);
  EXPECT_GT(other_gap, 3);
}

TEST(Demo, OctSpectraHavePeaksAtTheTrueDepths) {
  const auto source = open_source("demo:oct");
  for (const int index : {0, 64}) {
    source->seek(index);
    const FrameHandle frame = source->read();
    ASSERT_EQ(frame->view.size, kDemoOctSize);
    for (int line = 0; line < kDemoOctSize.height; line += 111) {
      // A plain Fourier sum, under a Hann window.
      const auto magnitude = [&](double bin) {
        std::complex<double> sum;
        for (int i = 0; i < 1024; ++i) {
          const double phase = 2 * CV_PI * i / 1024;
          sum += pixels(frame).at<u16>(line, i) * (1 - std::cos(phase)) * std::polar(1.0, -bin * phase);
        }
        return std::abs(sum);
      };
      for (const float depth : demo_oct_depths(index, line))
        for (const int offset : {-8, -4, -2, 2, 4, 8})
          EXPECT_GT(magnitude(depth), magnitude(depth + offset)) << line;
    }
  }
}

}  // namespace
}  // namespace voxscope::test
