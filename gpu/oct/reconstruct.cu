#include "gpu/device/launch.cuh"
#include "gpu/oct/mean_spectrum.hpp"
#include "gpu/oct/reconstruct.hpp"
#include "gpu/oct/two_passes.hpp"

// One kernel takes a line from samples to decibels. For any length but those of two_passes.hpp, each
// thread keeps 32 points in registers. A block holds neighbouring lines,
// which lets it write whole memory sectors of the transposed result.

namespace voxscope {
namespace oct {
namespace {

constexpr int kThreads = kernels::kLine.x;
constexpr int kBanks = 32;

/// A gap after every 32 words keeps both sides of an exchange free of bank conflicts.
__device__ constexpr int padded(int index) { return index + index / kBanks; }

struct GpuJob : Job {
  int multiprocessors;
};

/// Brings into the L2 cache the lines of the block that will take this one's place, of those that run at
/// once.
template <int kLines>
__device__ void fetch_ahead(const GpuJob& job, int blocks_a_multiprocessor) {
  constexpr u32 kCacheLineBytes = 128;
  const int block = static_cast<int>(blockIdx.x) + job.multiprocessors * blocks_a_multiprocessor;
  const int line = block * kLines + static_cast<int>(threadIdx.x % kLines);
  const u32 offset = threadIdx.x / kLines * kCacheLineBytes;
  if (line < job.spectra.lines() && offset < job.spectra.rows.pitch)
    asm volatile("prefetch.global.L2 [%0];" ::"l"(job.spectra.rows.row(line) + offset));
}

/// One thread's share of a line of `kPoints`. With `kChirp` the spectrum itself is shorter.
template <int kPoints, bool kChirp>
class Worker {
 public:
  static constexpr int kWorkers = kPoints / kWorkerPoints;
  static constexpr int kLines = kThreads / kWorkers;

  __device__ Worker(const Job& job, float* block_words)
      : job_(job),
        block_words_(block_words),
        slot_(static_cast<int>(threadIdx.x / kWorkers)),
        worker_(static_cast<int>(threadIdx.x % kWorkers)),
        words_(block_words + slot_ * padded(kPoints)),
        length_(kChirp ? job.spectra.length() : kPoints) {}

  __device__ void run() {
    load();
    if (job_.rolling_width > 0) subtract_rolling_mean();
    if (job_.positions == nullptr) {
      weigh([&](int n) { return words_[n]; });
    } else if (job_.interpolation == Interpolation::Linear) {
      weigh([&](int n) { return interpolated<Interpolation::Linear>(words_, length_, job_.positions[n]); });
    } else {
      weigh([&](int n) { return interpolated<Interpolation::Cubic>(words_, length_, job_.positions[n]); });
    }
    transform();
    if constexpr (kChirp) {
#pragma unroll
      for (int i = 0; i < kWorkerPoints; ++i)
        points_[i] = convolved(points_[i], job_.chirp_spectrum[place(i)]);
      transform();
    }
    store();
  }

 private:
  /// With a chirp, a spectrum fills at most two thirds of the points.
  static constexpr int kFilled = kChirp ? divide_up(2 * kWorkerPoints, 3) : kWorkerPoints;

  __device__ int place(int point) const { return worker_ + point * kWorkers; }
  __device__ static int first_line() { return static_cast<int>(blockIdx.x) * kLines; }
  __device__ static void meet() { kWorkers <= kBanks ? __syncwarp() : __syncthreads(); }

  __device__ void load() {
    // Spare slots repeat the last line, so that all threads reach every barrier.
    job_.spectra.with_line(lesser(first_line() + slot_, job_.spectra.lines() - 1), [&](const auto* samples) {
#pragma unroll
      for (int i = 0; i < divide_up(kFilled, kQuad); ++i)
        if (const int n = place(i) * kQuad; !kChirp || n < length_)
          without_background(job_, samples, n).store(words_ + n);
    });
    meet();
  }

  __device__ void subtract_rolling_mean() {
    const int first = worker_ * kRun;
    float run[kRun];
    if (first < length_) without_rolling_mean(words_, length_, job_.rolling_width, first, run);
    meet();
#pragma unroll
    for (int i = 0; i < kRun; ++i)
      if (first + i < length_) words_[first + i] = run[i];
    meet();
  }

  template <class Read>
  __device__ void weigh(const Read& value_at) {
#pragma unroll
    for (int i = 0; i < kWorkerPoints; ++i) {
      points_[i] = {};
      if (i >= kFilled) continue;
      // Past the line's end the weight is 0, and any finite value will do.
      const float value = value_at(kChirp ? lesser(place(i), length_ - 1) : place(i));
      const Factor weight = job_.weights[place(i)];
      points_[i] = {value * weight.re, value * weight.im};
    }
  }

  /// Real and imaginary parts go through the same words in turn, so 8192 points need only 33 KiB.
  template <float Factor::* kPart>
  __device__ void exchange(int span) {
    float* to = words_ + padded(first_destination(worker_, span));
    const float* from = words_ + padded(worker_);
    meet();
#pragma unroll
    for (int i = 0; i < kWorkerPoints; ++i) to[padded(i * span)] = points_[i].*kPart;
    meet();
#pragma unroll
    for (int i = 0; i < kWorkerPoints; ++i) points_[i].*kPart = from[padded(i * kWorkers)];
  }

  template <int kPass = 0>
  __device__ void transform() {
    fft_pass<radix_of(kPass, kPoints)>(points_, worker_, kWorkers, span_of(kPass), job_.twiddles);
    if constexpr (radix_of(kPass + 1, kPoints) > 1) {
      exchange<&Factor::re>(span_of(kPass));
      exchange<&Factor::im>(span_of(kPass));
      transform<kPass + 1>();
    }
  }

  /// A slot's decibels, shifted within its words so that a warp reads across slots without conflicts.
  __device__ float* profile_of(int slot) const {
    const int start = slot * padded(kPoints);
    return block_words_ + start + ((slot * (kBanks / kLines) - start) & (kBanks - 1));
  }

  __device__ void store() {
    meet();
    float* profile = profile_of(slot_);
#pragma unroll
    for (int i = 0; i < kFilled / 2; ++i) profile[place(i)] = decibels(points_[i].re, points_[i].im);
    __syncthreads();
    const int slot = static_cast<int>(threadIdx.x % kLines);
    const int first_bin = static_cast<int>(threadIdx.x / kLines);
    if (first_line() + slot >= job_.spectra.lines()) return;
    profile = profile_of(slot);
#pragma unroll
    for (int i = 0; i < kFilled / 2; ++i)
      if (const int bin = first_bin + i * kWorkers; !kChirp || bin < length_ / 2)
        job_.depth(first_line() + slot, bin) = profile[bin];
  }

  const Job& job_;
  float* block_words_;
  int slot_;  ///< Which of the block's lines.
  int worker_;
  float* words_;  ///< The line's shared memory.
  int length_;
  Points<float> points_;
};

/// Three blocks a multiprocessor leave a thread 80 registers, the fewest that hold its points.
template <int kPoints, bool kChirp>
__global__ __launch_bounds__(kThreads, 3) void reconstruct_kernel(const __grid_constant__ GpuJob job) {
  fetch_ahead<Worker<kPoints, kChirp>::kLines>(job, 3);
  alignas(Quad) __shared__ float words[padded(kThreads * kWorkerPoints)];
  Worker<kPoints, kChirp>(job, words).run();
}

/// As many blocks share a multiprocessor as leave a thread the registers for its points.
template <class Own>
constexpr int kBlocksAtOnce = Own::kThreads > 320 ? 1 : (Own::kThreads > 256 ? 2 : 3);

template <class Own>
__global__ __launch_bounds__(Own::kThreads,
                             kBlocksAtOnce<Own>) void two_pass_kernel(const __grid_constant__ GpuJob job) {
  fetch_ahead<Own::kLines>(job, kBlocksAtOnce<Own>);
  extern __shared__ Quad shared_quads[];
  Own worker(job, shared_quads->at, static_cast<int>(blockIdx.x) * Own::kLines,
             static_cast<int>(threadIdx.x));
  Own::run(job, [&](const auto& step) {
    step(worker);
    __syncthreads();
  });
  worker.finish();
}

using Function = void (*)(GpuJob);

/// Searches upwards: 256 to 4096 points, or twice that with a chirp.
template <int kPoints, bool kChirp>
Function function_for(int points) {
  if constexpr (!kChirp && two_pass_factors(kPoints).has_value()) {
    return function_for<2 * kPoints, kChirp>(points);
  } else {
    if constexpr (kPoints < (kChirp ? 8192 : 4096)) {
      if (points > kPoints) return function_for<2 * kPoints, kChirp>(points);
    }
    return reconstruct_kernel<kPoints, kChirp>;
  }
}

}  // namespace

void reconstruct_on_gpu(Device& device, const Job& job, std::size_t bytes) {
  const GpuJob on_gpu{job, device.info().multiprocessors};
  const auto in_two_passes = [&]<class Own>() {
    launch(device, kernels::kOct, two_pass_kernel<Own>,
           {.threads = {divide_up(job.spectra.lines(), Own::kLines) * Own::kThreads},
            .bytes = bytes,
            .shared_bytes = Own::kWords * sizeof(float),
            .block = Size3{Own::kThreads}},
           on_gpu);
  };
  if (with_two_passes(job.spectra.length(), in_two_passes)) return;
  const Function function = job.chirp_spectrum != nullptr ? function_for<512, true>(job.points)
                                                          : function_for<256, false>(job.points);
  launch(device, kernels::kOct, function,
         {.threads = {job.spectra.lines() * (job.points / kWorkerPoints)}, .bytes = bytes}, on_gpu);
}

}  // namespace oct

template struct EachOnGpu<oct::SumBand<u8>>;
template struct EachOnGpu<oct::SumBand<u16>>;
template struct EachOnGpu<oct::SumBand<float>>;
template struct EachOnGpu<oct::FinishMean>;

}  // namespace voxscope
