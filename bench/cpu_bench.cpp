#include <fmt/core.h>

#include <opencv2/imgproc.hpp>

#include "bench/benchmarks.hpp"
#include "bench/split_frame.hpp"
#include "gpu/device/parallel.hpp"
#include "gpu/segment/segmenter.hpp"

namespace voxscope::bench {
namespace {

void bench_threshold(Results& results, const std::string& name, HostImage<u8> grey, int level) {
  const auto device = make_cpu_device();
  const SplitFrameOf<u8> split(*device, grey);
  const SegmentSettings settings{.mode = SegmentMode::Threshold, .range = Range<double>{level + 1.0, 255}};
  Segmenter segmenter(*device);
  Segmentation found;
  Analysis analysis;
  const auto own = [&] {
    retrying([&] { meet((found = segmenter.run({split.channels, settings})).demands); }, has_more_room);
    analysis = found.analysis();
  };

  cv::setNumThreads(cpu_threads());
  const cv::Mat frame(grey.size.height, grey.size.width, CV_8U, grey.pixels.data());
  cv::Mat mask;
  cv::Mat labels;
  cv::Mat statistics;
  cv::Mat centroids;
  const auto peer = [&] {
    cv::threshold(frame, mask, level, 255, cv::THRESH_BINARY);
    cv::connectedComponentsWithStats(mask, labels, statistics, centroids, 8);
  };

  // Turn about, so that both meet the same load on the machine.
  own(), peer();
  std::vector<double> own_us;
  std::vector<double> peer_us;
  for (int i = 0; i < lesser(results.repeats, 31); ++i)
    own_us.push_back(host_microseconds(own)), peer_us.push_back(host_microseconds(peer));

  if (results.launches) print_launches(*device, own);

  const HostImage<u32> expected = naive::label_keys(above(grey, level), 8);
  const std::vector<Segment> segments =
      naive::measure(expected, [&](Vec2i at) { return Vec3i{1, 1, 1} * grey(at.x, at.y); });
  const std::string threads = fmt::format("{} threads", cpu_threads());
  results.add({name, median(own_us),
               download_image(*device, found.map.labels) == expected &&
                   naive::same_measurements(analysis.segments, segments),
               threads});
  results.add({"peer/opencv/" + name, median(peer_us), statistics.rows - 1 == std::ssize(segments), threads});
}

}  // namespace

void bench_cpu(Results& results, const Inputs& inputs) {
  const auto run = [&](const std::string& name, int level, const auto& image) {
    if (results.wants(name)) bench_threshold(results, name, image(), level);
  };
  run("cpu/photo/1080p", inputs.grey_median, [&] { return inputs.grey; });
  run("cpu/photo/4k", inputs.grey_median, [&] { return tiled(inputs.grey, k4k); });
  run("cpu/noise/1080p", 0, [] { return patterns::noise(k1080p, 1); });
  run("cpu/spiral/1080p", 0, [] { return patterns::spiral(k1080p); });
}

}  // namespace voxscope::bench
