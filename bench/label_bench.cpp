#include <fmt/core.h>

#include <algorithm>

#include "bench/benchmarks.hpp"
#include "bench/ceiling.hpp"
#include "bench/gpu_timer.hpp"
#include "bench/peers/npp.hpp"
#include "bench/split_frame.hpp"
#include "gpu/segment/segment_table.hpp"
#include "gpu/segment/watershed/watershed.hpp"

namespace voxscope::bench {
namespace {

[[maybe_unused]] void add_peer(Results& results, Result peer, const std::string& name) {
  peer.name += name;
  results.add(peer);
}

void bench_split(Results& results, Device& device, const std::string& name, SplitFrame& frame) {
  if (!results.wants(name)) return;
  const double time = gpu_median_us(results, device, [&] { frame.channels.split(frame.uploaded, {}); });
  const auto plane = [&](int c) {
    return patterns::draw<u8>(frame.image.size, [&](int x, int y) { return frame.image(x, y)[2 - c]; });
  };
  const auto is_right = [&](int c) {
    return download_image(device, frame.channels.shown().channel[c]) == plane(c);
  };
  results.add({name, time, is_right(0) && is_right(1) && is_right(2)});
  if constexpr (kHasNpp) {
    if (results.peers) add_peer(results, npp_split(results, device, frame.uploaded, plane(0)), name);
  }

  add_ceiling(results, device, name, 3 * frame.image.size.area(), 3 * frame.image.size.area());
}

void bench_label(Results& results, Device& device, const std::string& name, const HostImage<u8>& keys) {
  if (!results.wants(name)) return;
  Buffer<u8> mask(device);
  upload(device, mask, keys.view());
  Components components(device);
  Labeling labeling;
  const double time = gpu_median_us(results, device,
                                    [&] { labeling = components.of_mask(mask.view(), whole(keys.size), 8); });
  results.add({name, time, download_image(device, labeling.labels) == naive::label_keys(keys, 8),
               fmt::format("{} segments, densely numbered", labeling.host_count->value())});
  add_ceiling(results, device, name, keys.size.area(), 4 * keys.size.area());
  if constexpr (kHasNpp) {
    if (!results.peers) return;
    const auto background = patterns::draw<u8>(keys.size, [&](int x, int y) { return keys(x, y) == 0; });
    add_peer(
        results,
        npp_label(results, device, keys,
                  labeling.host_count->value() + std::ranges::max(naive::label_keys(background, 8).pixels)),
        name);
  }
}

void bench_watershed(Results& results, Device& device, const HostImage<u8>& keys) {
  if (!results.wants("watershed/1080p")) return;
  const auto labels_on = [&](Device& own, const auto& run) {
    Buffer<u8> mask(own);
    upload(own, mask, keys.view());
    Watershed watershed(own);
    Labeling labeling;
    run([&] { labeling = watershed.split(mask.view(), whole(keys.size), 8, 50); });
    return download_image(own, labeling.labels);
  };
  double time = 0;
  const HostImage<u32> labels =
      labels_on(device, [&](const auto& work) { time = gpu_median_us(results, device, work); });
  results.add({"watershed/1080p", time,
               labels == labels_on(*make_cpu_device(), [](const auto& work) { work(); }),
               fmt::format("{} segments", std::ranges::max(labels.pixels))});
}

Result bench_measure(Results& results, Device& device, const std::string& name, const HostImage<u8>& keys,
                     const SplitFrame& frame, int connectivity = 8) {
  Buffer<u8> mask(device);
  upload(device, mask, keys.view());
  Components components(device);
  SegmentTable table(device);
  Segmentation measured;
  const auto work = [&] {
    measured = table.measure(components.of_mask(mask.view(), whole(keys.size), connectivity),
                             frame.channels.shown(), {});
  };
  retrying([&] { work(), device.synchronise(), meet(measured.demands); }, has_more_room);
  const double time = gpu_median_us(results, device, work);

  table.publish(measured, {}, {});
  const HostImage<u32> expected = naive::label_keys(keys, connectivity);
  const bool labels_agree = download_image(device, measured.map.labels) == expected;
  const std::vector<Segment> found = measured.analysis().segments;
  const auto colour = [&](Vec2i at) { return rgb_of(frame.image(at.x, at.y)); };
  Result result{name, time, labels_agree && naive::same_measurements(found, naive::measure(expected, colour)),
                fmt::format("{} segments", found.size())};
  results.add(result);
  add_ceiling(results, device, name, 4 * keys.size.area(), 4 * keys.size.area());
  return result;
}

void bench_worst(Results& results, Device& device, const SplitFrame& frame) {
  const std::string name = "measure/worst/1080p";
  if (!results.wants(name)) return;
  const std::array cases{
      bench_measure(results, device, "measure/noise/1080p", patterns::noise(k1080p, 1), frame),
      bench_measure(results, device, "measure/noise-4-connected/1080p", patterns::noise(k1080p, 1), frame, 4),
      bench_measure(results, device, "measure/full/1080p", HostImage<u8>(k1080p, 255), frame),
      bench_measure(results, device, "measure/spiral/1080p", patterns::spiral(k1080p), frame)};
  const Result slowest = std::ranges::max(cases, {}, &Result::median_us);
  results.add({name, slowest.median_us, std::ranges::all_of(cases, &Result::correct), slowest.name});
}

}  // namespace

void bench_labeling(Results& results, Device& device, const Inputs& inputs) {
  for (const auto& [size, suffix] : {std::pair<Size2, std::string>{k1080p, "1080p"}, {k4k, "4k"}}) {
    SplitFrame frame(device, tiled(inputs.colour, size));
    const HostImage<u8> photo = above(tiled(inputs.grey, size), inputs.grey_median);
    bench_split(results, device, "split/" + suffix, frame);
    bench_label(results, device, "label/photo/" + suffix, photo);
    if (const std::string name = "measure/photo/" + suffix; results.wants(name))
      bench_measure(results, device, name, photo, frame);
    if (size != k1080p) continue;
    bench_watershed(results, device, photo);
    if (const std::string name = "measure/levels/1080p"; results.wants(name)) {
      bench_measure(results, device, name,
                    patterns::draw<u8>(size, [&](int x, int y) { return (inputs.grey(x, y) >> 5) + 1; }),
                    frame);
    }
    bench_worst(results, device, frame);
  }
}

}  // namespace voxscope::bench
