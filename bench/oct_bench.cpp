#include <fmt/core.h>

#include <random>

#include "bench/benchmarks.hpp"
#include "bench/ceiling.hpp"
#include "bench/gpu_timer.hpp"
#include "gpu/device/buffer.hpp"
#include "gpu/oct/oct_stage.hpp"
#include "tests/gpu/oct_reference.hpp"
#include "tests/support/cufft.hpp"

namespace voxscope::bench {
namespace {

/// Lines repeat with this period, so that a slow reference can vouch for them all. It is prime, so each
/// spectrum comes to every place in a block.
constexpr int kDistinctLines = 61;
constexpr float kBackground = 30000;

HostImage<u16> fringes(Size2 size) {
  std::mt19937 random(1);
  HostImage<u16> frame(size);
  for (int y = 0; y < size.height; ++y) {
    for (int n = 0; n < size.width; ++n) {
      frame(n, y) =
          y >= kDistinctLines
              ? frame(n, y - kDistinctLines)
              : static_cast<u16>(kBackground + 9000 * std::cos((0.2 + 0.04 * y) * n) + random() % 1024);
    }
  }
  return frame;
}

bool repeats(const HostImage<float>& depth) {
  for (int bin = 0; bin < depth.size.height; ++bin)
    for (int line = kDistinctLines; line < depth.size.width; ++line)
      if (depth(line, bin) != depth(line - kDistinctLines, bin)) return false;
  return true;
}

void bench_reconstruction(Results& results, Device& device, const std::string& name, Size2 size) {
  const HostImage<u16> frame = fringes(size);
  const auto last = static_cast<float>(size.width - 1);
  const OctSettings settings{.dc = DcRemoval::None,
                             .resample_cubic = Cubic{0, 0.85F * last, 0.15F * last, 0},
                             .dispersion_cubic = Cubic{0, 0, 20, 3}};
  const OctCurves curves{.background = std::vector(size.width, kBackground)};
  Buffer<u16> spectra(device);
  upload(device, spectra, frame.view());
  OctStage stage(device);
  DeviceView<const float> result;
  const double time = gpu_median_us(
      results, device, [&] { result = stage.reconstruct<u16>(spectra.view(), settings, curves); });

  const HostImage<float> depth = download_image(device, result);
  double worst = 0;
  for (int line = 0; line < kDistinctLines; ++line) {
    const test::Spectrum bins =
        test::reference_transform(test::reference_spectrum(frame, line, settings, curves));
    worst = greater(worst, test::worst_difference_db(depth, line, bins));
  }
  results.add({name, time, worst < 0.05 && repeats(depth),
               fmt::format("every step; within {:.4f} dB of the reference", worst)});
}

void bench_cufft([[maybe_unused]] Results& results, [[maybe_unused]] Device& device,
                 [[maybe_unused]] const std::string& name, [[maybe_unused]] Size2 size) {
#ifdef VOXSCOPE_HAS_CUFFT
  if (!results.peers || !test::Cufft::is_installed()) return;
  // One long row has no padding between lines. Zeros stay finite however often they are transformed.
  Buffer<std::complex<float>> lines(device, {size.width * size.height});
  lines.clear();
  const test::Cufft cufft(size.width, size.height);
  results.add({"peer/cufft/" + name,
               gpu_median_us(results, device, [&] { cufft.enqueue(device, lines.view()); }), true,
               "the complex transform alone; its output is not checked"});
#endif
}

}  // namespace

void bench_oct(Results& results, Device& device) {
  for (const Size2 size : {Size2{1024, 131072}, Size2{1000, 131072}, Size2{1536, 131072}, Size2{1664, 131072},
                           Size2{2048, 131072}}) {
    const std::string name = fmt::format("oct/{}x{}", size.height, size.width);
    if (!results.wants(name)) continue;
    bench_reconstruction(results, device, name, size);
    add_ceiling(results, device, name, 2 * size.area(), 2 * size.area());
    bench_cufft(results, device, name, size);
  }
}

}  // namespace voxscope::bench
