#include "bench/benchmarks.hpp"
#include "bench/ceiling.hpp"
#include "bench/gpu_timer.hpp"
#include "gpu/objects/object_finder.hpp"
#include "gpu/reference/patterns.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

namespace voxscope::bench {
namespace {

constexpr int kSide = 512;

/// Labels and measures sin(x/5) + sin(y/6) + sin(z/7) > `threshold`, up to the table on the host.
Result bench_mask(Results& results, Device& device, const std::string& name, double threshold) {
  constexpr Size3 kSize{kSide, kSide, kSide};
  std::array<std::array<double, kSide>, 3> waves{};
  for (int axis = 0; axis < 3; ++axis)
    for (int at = 0; at < kSide; ++at) waves.at(axis).at(at) = std::sin(at / (5.0 + axis));
  const auto is_solid = [&](Vec3i at) {
    return waves[0][at.x] + waves[1][at.y] + waves[2][at.z] > threshold;
  };
  Buffer<std::byte> mask(device);
  upload(device, mask, packed(patterns::volume_of(kSize, is_solid).data.data(), kSize));
  const ArrayView values = ArrayView::of(mask.view(), kSize, VoxelType::U8);

  ObjectFinder finder(device);
  ObjectFinder::Labeled labeled;
  std::vector<ObjectSums> rows;
  const double time = gpu_median_us(results, device, [&] {
    labeled = finder.label(values, Range<double>{1, 255}, 26);
    rows = finder.measure(ArrayView::of(labeled.labels, kSize, VoxelType::U32), values, labeled.count);
  });
  const std::vector<u32> expected = naive::label_solids(kSize, 26, is_solid);
  const bool is_right = download(device, labeled.labels) == expected &&
                        rows == naive::measure_objects(kSize, expected, [](Vec3i) { return 255; });
  Result result{name, time, is_right, fmt::format("{} objects", rows.size())};
  results.add(result);
  return result;
}

}  // namespace

void bench_objects(Results& results, Device& device) {
  const std::string name = "measure/volume/512";
  if (!results.wants(name)) return;
  const Result many = bench_mask(results, device, "measure/volume-many/512", 1.5);
  const Result one = bench_mask(results, device, "measure/volume-one/512", 0);
  const Result& slower = many.median_us > one.median_us ? many : one;
  results.add({name, slower.median_us, many.correct && one.correct, slower.name});
  add_ceiling(results, device, name, Size3{kSide, kSide, kSide}.count(),
              4 * Size3{kSide, kSide, kSide}.count());
}

}  // namespace voxscope::bench
