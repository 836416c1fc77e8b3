#include <fmt/core.h>
#include <malloc.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "app/engine/engine.hpp"
#include "bench/benchmarks.hpp"
#include "bench/gpu_timer.hpp"
#include "bench/scope.hpp"
#include "gpu/device/parallel.hpp"
#include "gpu/device/pinned_memory.hpp"

namespace voxscope::bench {
namespace {

void bench_frame(Results& results, Device& device, const std::string& name, const HostImage<Bgr>& image) {
  const std::size_t held_before = device.bytes_held();
  const PinnedFrame frame(device, image);
  Scope scope(device);
  const double time = gpu_median_us(results, device, [&] { scope.next_frame(frame); });
  const auto analysis = scope.pipeline.run({.segments = true}).analysis;
  const std::string note = fmt::format("{} segments, {} MB on the device", analysis->segments.size(),
                                       (device.bytes_held() - held_before) / 1000000);

  const auto cpu = make_cpu_device();
  Scope reference(*cpu);
  const bool same_labels =
      reference.next_frame(frame, {.segments = true}).analysis->segments == analysis->segments &&
      scope.pipeline.labels() == reference.pipeline.labels();
  results.add({name, time, same_labels && look_alike(scope.thumbnail(), reference.thumbnail()), note});

  const double upload = gpu_median_us(results, device, [&] {
    scope.show(frame);
    device.synchronise();
  });
  results.add({"ceiling/" + name, upload, true, "the upload alone"});
}

/// The same work and tracking, with frames in flight, by the wall clock.
void bench_stream(Results& results, const Device& device, const BlockShapes& blocks,
                  const HostImage<Bgr>& image) {
  constexpr int kFrames = 200;
  const PinnedFrame frame(device, image);
  Work work = kFrameWork;
  work.tracks = true;
  Engine engine({.backend = BackendChoice::Cuda, .blocks = blocks});
  std::vector<Ticket> tickets;
  const auto stream = [&] {
    tickets.clear();
    const Stamp epoch = new_stamp();
    for (int index = 0; index < kFrames; ++index) {
      engine.push({{frame.view}, {epoch, index}, index / 30.0});
      tickets.push_back(engine.submit(work));
    }
    engine.wait(tickets.back());
  };
  stream();
  const double time = host_median_us(lesser(results.repeats, 7), stream) / kFrames;

  Engine reference({.backend = BackendChoice::Cpu});
  reference.push({{frame.view}});
  const FrameResult expected = reference.run({.tracks = true, .scene_target = {kThumbnail}});
  const bool right = std::ranges::all_of(tickets, [&](const Ticket& ticket) {
    const FrameResult found = engine.wait(ticket);
    return found.analysis->segments == expected.analysis->segments &&
           found.tracks->numbers == expected.tracks->numbers;
  });
  const Drawing drawn = engine.run({.scene_target = {kThumbnail}}).scene_picture;
  results.add(
      {"stream/1080p", time,
       right && engine.device().is_cuda() && look_alike(*drawn.pixels, *expected.scene_picture.pixels),
       fmt::format("per frame over {}, with {} tracks", kFrames, expected.tracks->numbers.size())});
}

/// Somebody who sways before the photograph: a head, and a trunk that reaches the frame's lower edge.
HostImage<Bgr> with_sitter(const HostImage<Bgr>& room, int column) {
  return patterns::draw<Bgr>(room.size, [&](int x, int y) {
    const int across = std::abs(x - column);
    if (std::hypot(across / 120.0, (y - 330) / 160.0) < 1) return Bgr{150, 175, 225};
    return across < 330 && y > 470 + across / 3 ? Bgr{150, 60, static_cast<u8>(y / 40 % 2 * 70)} : room(x, y);
  });
}

void bench_figures(Results& results, Device& device, const HostImage<Bgr>& room) {
  const std::array frames{PinnedFrame(device, with_sitter(room, 950)),
                          PinnedFrame(device, with_sitter(room, 970))};
  const PinnedFrame empty(device, room);
  const auto start = [&](Scope& scope) {
    scope.pipeline.configure(
        Configuration({.view = View::Figures, .segments = {.mode = SegmentMode::Foreground}}));
    scope.next_frame(empty, {.segments = true});
  };
  const auto cpu = make_cpu_device();
  Scope scope(device);
  Scope reference(*cpu);
  start(scope), start(reference);
  for (const PinnedFrame& frame : frames)
    scope.next_frame(frame), reference.next_frame(frame, {.scene = true});
  const bool right = scope.pipeline.labels() == reference.pipeline.labels() &&
                     look_alike(scope.thumbnail(), reference.thumbnail());
  const double time = gpu_median_us(results, device, [&] { scope.next_frame(frames.at(scope.frames % 2)); });
  const HostImage<u32> labels = scope.pipeline.labels();
  results.add({"figures/1080p", time,
               right && labels(960, 330) != 0 && labels(960, 900) != 0 && labels(100, 100) == 0,
               "foreground, inflation, octree and lit picture"});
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
  Input input;
  const auto cpu = make_cpu_device();
  Scope scope(device);
  Scope reference(*cpu);
  for (const auto& [mode, mode_name] : {std::pair{VolumeMode::Surface, "surface"},
                                        {VolumeMode::Mip, "mip"},
                                        {VolumeMode::Translucent, "translucent"}}) {
    const std::string name = fmt::format("volume/{}/{}", mode_name, side);
    if (!results.wants(name)) continue;
    if (!input.volume) input = {{}, Timeline().place({}), phantom(side)};
    scope.pipeline.show(input);
    reference.pipeline.show(input);
    Settings settings{.volume = {.mode = mode, .threshold = 1000.0F, .levels = Range<float>{0, 3200}}};
    const double time = gpu_median_us(results, device, [&] {
      settings.orbit.yaw += 7;
      scope.pipeline.configure(Configuration(settings));
      scope.pipeline.run(kFrameWork);
    });
    reference.pipeline.configure(Configuration(settings));
    results.add({name, time, look_alike(scope.thumbnail(), reference.thumbnail()), "orbiting"});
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
  if (results.wants("stream/1080p"))
    bench_stream(results, device, device.launches().shapes(), tiled(inputs.colour, k1080p));
  if (results.wants("figures/1080p")) bench_figures(results, device, tiled(inputs.colour, k1080p));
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
  const PinnedFrame frame(device, tiled(inputs.colour, kThumbnail));
  const Work work{.segments = true, .scene_target = {.size = kThumbnail, .to_host = false}};
  Scope scope(device);
  std::vector<double> times(frames);
  for (int i = 0; i < 500; ++i) scope.next_frame(frame, work);
  const i64 host_before = host_bytes();
  const i64 device_before = device_bytes();
  for (double& time : times) time = host_microseconds([&] { scope.next_frame(frame, work); });
  const i64 host_growth = host_bytes() - host_before;
  const i64 device_growth = device_bytes() - device_before;
  results.add({"endurance", median(times), host_growth < frames && device_growth <= 0,
               fmt::format("over {} frames the heap grew by {} bytes and the device by {}", frames,
                           host_growth, device_growth)});
}

}  // namespace voxscope::bench
