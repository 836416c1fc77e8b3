#include <fmt/core.h>

#include <opencv2/imgcodecs.hpp>

#include "app/sources/camera/motion_jpeg.hpp"
#include "bench/benchmarks.hpp"
#include "gpu/frame/uploads.hpp"
#include "gpu/image/channels.hpp"
#include "tests/support/jpeg.hpp"

namespace voxscope::bench {
namespace {

/// At the best quality that fits what a webcam sends.
std::vector<u8> webcam_frame(const HostImage<Bgr>& picture) {
  constexpr std::size_t kUsualBytes = 256'000;
  std::string jpeg;
  for (int quality = 100; quality > 0 && (jpeg.empty() || jpeg.size() > kUsualBytes); --quality)
    jpeg = test::jpeg_of(picture, {.quality = quality});
  return {jpeg.begin(), jpeg.end()};
}

}  // namespace

void bench_jpeg(Results& results, Device& device, const Inputs& inputs) {
  const std::string name = "mjpg/1080p";
  if (!results.wants(name)) return;
  const std::vector<u8> jpeg = webcam_frame(inputs.colour);
  const auto median_us = [&](const std::function<void()>& work) {
    work();
    return host_median_us(results.repeats, work);
  };

  MotionJpeg decoder(make_cuda_device);
  FramePool pool(true);
  Uploads uploads(device);
  Channels channels(device);
  Timeline timeline;
  Slot slot;
  i64 frames = 0;
  const double own_us = median_us([&] {
    slot = decoder.decode(jpeg, [&](Size2 size) { return pool.acquire(size, PixelFormat::Bgr8); });
    if (!slot.frame) throw Error(name + ": the frame was taken for damaged");
    channels.split(uploads.on_device(frame_set_of(slot.frame), timeline.place({0, frames++})).colour, {});
    device.synchronise();
  });

  cv::Mat expected;
  const double peer_us = median_us([&] { cv::imdecode(jpeg, cv::IMREAD_COLOR, &expected); });
  const cv::Mat found(k1080p.height, k1080p.width, CV_8UC3, slot.pixels);
  results.add({name, own_us,
               decoder.frames_by_kernels() == frames && cv::norm(found, expected, cv::NORM_INF) == 0,
               fmt::format("{} KB, by the wall clock", jpeg.size() / 1000)});
  results.add({"peer/opencv/" + name, peer_us, true, "to BGR on the host"});
}

}  // namespace voxscope::bench
