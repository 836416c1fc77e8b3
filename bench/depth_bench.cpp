#include <fmt/format.h>

#include <deque>
#include "bench/benchmarks.hpp"
#include "bench/gpu_timer.hpp"
#include "bench/scope.hpp"
#include "bench/split_frame.hpp"
#include "gpu/depth/stereo.hpp"
#include "gpu/reference/depth_patterns.hpp"

namespace voxscope::bench {
namespace {

void bench_stereo(Results& results, Device& device) {
  constexpr int kDisparities = 128;
  const patterns::DottedPair pair({1280, 720}, 30, 100);
  const SplitFrameOf<u8> left(device, pair.left), right(device, pair.right);
  Stereo stereo(device);
  Disparities found;
  const double time = gpu_median_us(results, device, [&] {
    found = stereo.match(left.channels.shown(), right.channels.shown(), false, kDisparities);
  });
  const HostImage<u16> values = download_image(device, found.values);
  const double wrong = pair.wrong_share(patterns::draw<float>(
      values.size, [&](int x, int y) { return static_cast<float>(values(x, y)) / kDisparityOne; }));
  results.add({"stereo/720p", time, wrong < 0.01,
               fmt::format("{} disparities, {:.2f}% wrong", kDisparities, 100 * wrong)});
}

void bench_world(Results& results, Device& device) {
  constexpr int kLap = 63;
  constexpr Size2 kSize{640, 480};
  std::deque<std::array<PinnedFrame, 2>> frames;
  for (int frame = 0; frame < kLap; ++frame) {
    const patterns::Corner corner(kSize, patterns::Corner::pose_of(frame));
    frames.push_back({PinnedFrame(device, corner.colour), PinnedFrame(device, corner.millimetres)});
  }
  Scope scope(device);
  scope.pipeline.configure(
      Configuration({.view = View::World, .depth = {.intrinsics = patterns::Corner(kSize, {}).camera}}));
  int frame = 0;
  WorldReport report;
  const double time = gpu_median_us(results, device, [&] {
    frame = static_cast<int>(scope.frames % kLap);
    const auto& [colour, depth] = frames[frame];
    scope.pipeline.show(
        {{.colour = {colour.view}, .depth = {depth.view}}, scope.timeline.place({.index = scope.frames++})});
    report =
        scope.pipeline.run({.scene_target = kFrameWork.scene_target}).scene.world.value_or(WorldReport{});
  });
  const float miss = length(scope.pipeline.camera_path().back().pose.local().position -
                            patterns::Corner::pose_of(frame).position);
  results.add({"world/480p", time, report.lost_frames == 0 && miss < 0.003F,
               fmt::format("tracked to {:.1f} mm, fused, and drawn at 1080p", 1000 * miss)});
}

}  // namespace

void bench_depth(Results& results, Device& device) {
  if (results.wants("stereo/720p")) bench_stereo(results, device);
  if (results.wants("world/480p")) bench_world(results, device);
}

}  // namespace voxscope::bench
