#include <fmt/core.h>

#include <algorithm>

#include "bench/benchmarks.hpp"
#include "bench/gpu_timer.hpp"
#include "gpu/device/parallel.hpp"
#include "gpu/networks/network.hpp"
#include "gpu/reference/patterns.hpp"

namespace voxscope::bench {
namespace {

/// A whole model with all its outputs, on one picture. Its time does not depend on what that shows.
struct LoadedNetwork {
  LoadedNetwork(Device& device, ModelName name) : network(device, *load_models(), name) {
    const HostImage<Bgr> picture = patterns::landscape(network.input().size(), 0);
    const auto pixels = patterns::draw<NetworkPixel>(picture.size, [&](int x, int y) {
      return NetworkPixel{picture(x, y)[2] / 255.0F, picture(x, y)[1] / 255.0F, picture(x, y)[0] / 255.0F};
    });
    copy(device, network.input(), pixels.view());
    device.synchronise();
  }

  Network network;
};

/// Within 1% of the range, or of 1 for a single score.
bool outputs_agree(const std::vector<float>& found, const std::vector<float>& expected) {
  const auto [low, high] = std::ranges::minmax(expected);
  const float tolerance = (expected.size() > 1 ? high - low : 1) / 100;
  return std::ranges::equal(found, expected, [&](float a, float b) { return std::abs(a - b) <= tolerance; });
}

void bench_network(Results& results, Device& device, const std::string& row, ModelName name) {
  const auto cpu = make_cpu_device();
  LoadedNetwork on_gpu(device, name), on_cpu(*cpu, name);
  const double time = gpu_median_us(results, device, [&] { on_gpu.network.run(); });
  const double cpu_time = host_median_us(lesser(results.repeats, 11), [&] { on_cpu.network.run(); });

  bool correct = true;
  for (int i = 0; i < on_gpu.network.output_count(); ++i)
    correct &=
        outputs_agree(download(device, on_gpu.network.output(i)), download(*cpu, on_cpu.network.output(i)));
  results.add({row, time, correct,
               fmt::format("the CPU backend takes {:.0f} us on {} threads", cpu_time, cpu_threads())});
}

}  // namespace

void bench_networks(Results& results, Device& device) {
  for (const auto& [row, name] : {std::pair{"network/pose_landmark", ModelName::PoseLandmark},
                                  {"network/pose_detection", ModelName::PoseDetection},
                                  {"network/face_landmark", ModelName::FaceLandmark},
                                  {"network/hand_landmark", ModelName::HandLandmark}}) {
    if (results.wants(row)) bench_network(results, device, row, name);
  }
}

}  // namespace voxscope::bench
