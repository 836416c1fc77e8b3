#include <fmt/core.h>
#include <malloc.h>

#include <algorithm>
#include <cstring>

#include "bench/benchmarks.hpp"
#include "bench/gpu_timer.hpp"
#include "gpu/device/buffer.hpp"
#include "gpu/device/parallel.hpp"
#include "gpu/device/pinned_memory.hpp"
#include "gpu/pipeline.hpp"

namespace voxscope::bench {
namespace {

constexpr Size2 kThumbnail{192, 108};

/// A pipeline with a pinned frame and somewhere to draw.
struct Scope {
  Scope(Device& backend, Size2 size) : device(backend), pipeline(backend), target(backend, extent_of(size)) {}

  void hold(const HostImage<Bgr>& image) {
    frame = patterns::frame_of(image);
    pinned = PinnedMemory(frame.pitch * image.size.height, device.is_cuda());
    std::memcpy(pinned.data(), frame.data, pinned.size());
    frame.data = pinned.data();
  }
  void draw(const Settings& settings) {
    pipeline.draw_scene(settings, {}, target.view());
    pipeline.finish();
  }
  void next_frame() {
    pipeline.upload(frame);
    pipeline.advance();
    draw({});
  }
  HostImage<Rgba> thumbnail(const Settings& settings) {
    target.resize(kThumbnail);
    draw(settings);
    return download_image(device, target.view());
  }

  Device& device;
  PinnedMemory pinned;
  FrameView frame;
  Pipeline pipeline;
  Buffer<Rgba> target;
};

/// The backends' shading differs in rounding, and in the odd ray that grazes an edge.
bool look_alike(const HostImage<Rgba>& a, const HostImage<Rgba>& b) {
  std::size_t unlike = 0;
  for (std::size_t i = 0; i < a.pixels.size(); ++i)
    unlike += std::abs(a.pixels[i].green - b.pixels[i].green) > 4 ? 1 : 0;
  return unlike < a.pixels.size() / 100;
}

void bench_frame(Results& results, Device& device, const std::string& name, const HostImage<Bgr>& image) {
  const std::size_t held_before = device.bytes_held();
  Scope scope(device, k1080p);
  scope.hold(image);
  const double time = gpu_median_us(results, device, [&] { scope.next_frame(); });
  const std::string note =
      fmt::format("{} segments, {} MB on the device", scope.pipeline.analysis().segments.size(),
                  (device.bytes_held() - held_before) / 1000000);

  const auto cpu = make_cpu_device();
  Scope reference(*cpu, kThumbnail);
  reference.hold(image);
  reference.next_frame();
  const bool same_labels = scope.pipeline.labels() == reference.pipeline.labels() &&
                           scope.pipeline.analysis().segments == reference.pipeline.analysis().segments;
  results.add({name, time,
               same_labels && look_alike(scope.thumbnail({}), download_image(*cpu, reference.target.view())),
               note});

  const double upload = gpu_median_us(results, device, [&] {
    scope.pipeline.upload(scope.frame);
    scope.pipeline.advance();
    device.synchronise();
  });
  results.add({"ceiling/upload/" + name, upload, true, "the upload alone"});
}

/// Noisy tissue that fills the whole box, so that there is no empty space to skip, around denser rods.
std::shared_ptr<Volume> phantom(int side) {
  auto volume = std::make_shared<Volume>(Volume{.size = {side, side, side}, .type = VoxelType::U16});
  volume->data.resize(volume->size.count() * sizeof(u16));
  const HostView<u16> voxels = packed(reinterpret_cast<u16*>(volume->data.data()), volume->size);
  std::vector<float> wave(side);
  for (int i = 0; i < side; ++i) wave[i] = std::sin(static_cast<float>(i) * 25 / static_cast<float>(side));
  parallel_ranges(side * side, 64, [&](int begin, int end) {
    for (int row = begin; row < end; ++row) {
      for (int x = 0; x < side; ++x) {
        const float density = greater(0.0F, wave[x] * wave[row % side] + 0.6F * wave[row / side] - 0.5F);
        voxels(x, row) = static_cast<u16>(100 + 2500 * density) + patterns::hash(x, row, 0) % 200;
      }
    }
  });
  return volume;
}

void bench_volume(Results& results, Device& device, int side) {
  std::shared_ptr<Volume> volume;
  const auto cpu = make_cpu_device();
  Scope scope(device, k1080p);
  Scope reference(*cpu, kThumbnail);
  for (const auto& [mode, mode_name] : {std::pair{VolumeMode::Surface, "surface"},
                                        {VolumeMode::Mip, "mip"},
                                        {VolumeMode::Translucent, "translucent"}}) {
    const std::string name = fmt::format("volume/{}/{}", mode_name, side);
    if (!results.wants(name)) continue;
    if (!volume) volume = phantom(side), scope.pipeline.load(volume), reference.pipeline.load(volume);
    Settings settings{.volume = {.mode = mode, .threshold = 1000.0F, .levels = Range<float>{0, 3200}}};
    scope.target.resize(k1080p);
    const double time = gpu_median_us(results, device, [&] {
      settings.orbit.yaw += 7;
      scope.draw(settings);
    });
    results.add(
        {name, time, look_alike(scope.thumbnail(settings), reference.thumbnail(settings)), "orbiting"});
  }
}

}  // namespace

void bench_frames(Results& results, Device& device, const Inputs& inputs) {
  for (const auto& [size, suffix] : {std::pair<Size2, std::string>{{854, 480}, "480p"},
                                     {k1080p, "1080p"},
                                     {k4k, "4k"},
                                     {{7680, 4320}, "8k"}}) {
    if (results.wants("frame/" + suffix))
      bench_frame(results, device, "frame/" + suffix, tiled(inputs.colour, size));
  }
  bench_volume(results, device, 512);
  bench_volume(results, device, 1024);
}

void bench_endurance(Results& results, Device& device, const Inputs& inputs, int frames) {
  const auto host_bytes = [] { return static_cast<i64>(mallinfo2().uordblks + mallinfo2().hblkhd); };
  const auto device_bytes = [] {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "cudaMemGetInfo");
    return static_cast<i64>(total - free);
  };
  Scope scope(device, kThumbnail);
  scope.hold(tiled(inputs.colour, kThumbnail));
  std::vector<double> times(frames);
  for (int i = 0; i < 500; ++i) scope.next_frame();
  const i64 host_before = host_bytes();
  const i64 device_before = device_bytes();
  for (double& time : times) time = host_microseconds([&] { scope.next_frame(); });
  const i64 host_growth = host_bytes() - host_before;
  const i64 device_growth = device_bytes() - device_before;
  results.add({"endurance", median(times), host_growth < frames && device_growth <= 0,
               fmt::format("over {} frames the heap grew by {} bytes and the device by {}", frames,
                           host_growth, device_growth)});
}

}  // namespace voxscope::bench
