#include <fmt/core.h>

#include "bench/benchmarks.hpp"
#include "bench/gpu_timer.hpp"
#include "bench/scope.hpp"
#include "gpu/reference/dancer.hpp"

namespace voxscope::bench {
namespace {

HostImage<Bgr> with_portrait(const Inputs& inputs, int shift) {
  const int left = (k1080p.width - inputs.portrait.size.width) / 2 + shift;
  return patterns::draw<Bgr>(k1080p, [&](int x, int y) {
    return whole(inputs.portrait.size).contains(x - left, y) ? inputs.portrait(x - left, y)
                                                             : inputs.colour(x, y);
  });
}

double overlap_of(const HostImage<u32>& a, const HostImage<u32>& b) {
  double both = 0, either = 0;
  for (std::size_t i = 0; i < a.pixels.size(); ++i) {
    both += a.pixels[i] != 0 && a.pixels[i] == b.pixels[i] ? 1 : 0;
    either += a.pixels[i] != 0 || b.pixels[i] != 0 ? 1 : 0;
  }
  return both / either;
}

/// The dancer is as near as somebody at a webcam. Only the pictures are given, so every network runs.
void bench_bodies(Results& results, Device& device, const std::string& row, bool rains, int samples) {
  if (!results.wants(row)) return;
  const auto frame_at = [&](double time_s) {
    return PinnedFrame(
        device, patterns::DanceShot(std::array{patterns::Dancer(time_s, {0, 1.35F, 1.7F})}, k1080p).picture);
  };
  const std::array frames{frame_at(0), frame_at(1 / 30.0)};
  const auto cpu = make_cpu_device();
  Scope scope(device), reference(*cpu);
  for (Scope* own : {&scope, &reference}) {
    own->pipeline.configure(Configuration(
        {.view = View::Figures, .segments = {.mode = SegmentMode::People}, .figures = {.rain = rains}}));
    for (const PinnedFrame& frame : frames) own->next_frame(frame, {.scene = true});
  }
  // The networks' sums differ in their last digits, which moves a few cubes.
  const double unlike = unlike_share(scope.thumbnail(), reference.thumbnail());
  Work work = kFrameWork;
  work.scene_target.samples = samples;
  const auto next = [&] { scope.next_frame(frames.at(scope.frames % 2), work); };
  constexpr int kFramesToPileUp = 600;
  while (rains && scope.frames < kFramesToPileUp) next();
  const double time = gpu_median_us(results, device, next);
  const std::vector<Person> people =
      *scope.pipeline.run({.segments = true, .landmarks = Landmarks::All}).people;
  const bool is_whole = people.size() == 1 &&
                        std::ranges::none_of(people[0].parts, [](const auto& part) { return part.empty(); });
  results.add({row, time, is_whole && unlike < 0.03,
               fmt::format("{:.1f}% of the picture differs from the CPU backend's", 100 * unlike)});
}

}  // namespace

void bench_people(Results& results, Device& device, const Inputs& inputs) {
  constexpr int kSway = 12, kSecond = 30;
  bench_bodies(results, device, "bodies/1080p", false, 1);
  bench_bodies(results, device, "show/1080p", true, 4);
  if (!results.wants("people/1080p")) return;
  if (inputs.portrait.size.empty())
    return fmt::print(stderr, "people/1080p needs --person-photo, or python3-skimage\n");
  const std::array frames{PinnedFrame(device, with_portrait(inputs, 0)),
                          PinnedFrame(device, with_portrait(inputs, kSway))};
  const auto cpu = make_cpu_device();
  Scope scope(device), reference(*cpu);
  const auto next = [&](Scope& own, Landmarks landmarks = Landmarks::Pose) {
    return own.next_frame(frames.at(own.frames % 2), {.segments = true, .landmarks = landmarks});
  };
  for (Scope* own : {&scope, &reference}) {
    own->pipeline.configure(Configuration({.segments = {.mode = SegmentMode::People}}));
    next(*own), next(*own);
  }
  const bool agrees = overlap_of(scope.pipeline.labels(), reference.pipeline.labels()) > 0.99;
  const double time = gpu_median_us(results, device, [&] { next(scope); });
  // The median leaves out the frames that look for newcomers.
  const auto mean_us = [&](Landmarks landmarks) {
    const auto play = [&] {
      for (int frame = 0; frame < kSecond; ++frame) next(scope, landmarks);
    };
    play();
    return host_microseconds(play) / kSecond;
  };
  const double mean = mean_us(Landmarks::Pose), with_all = mean_us(Landmarks::All);
  const std::vector<Person> people = *next(scope).people;
  results.add(
      {"people/1080p", time, agrees && people.size() == 1 && people[0].id == 1,
       fmt::format("the mean, with the searches for newcomers, is {:.0f} us; {:.0f} with face and hands",
                   mean, with_all)});
}

}  // namespace voxscope::bench
