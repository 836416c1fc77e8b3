#include "gpu/oct/reconstruct.hpp"

#include <algorithm>
#include <utility>

#include "gpu/device/parallel.hpp"
#include "gpu/oct/two_passes.hpp"

namespace voxscope::oct {
namespace {

constexpr int kLanes = 4;
/// The same point of neighbouring lines, so that every step of the transform is a vector operation.
using Lanes [[gnu::vector_size(kLanes * sizeof(float))]] = float;
using Lines = std::vector<Complex<Lanes>>;

template <int kRadix>
void run_pass(const Lines& from, Lines& to, int span, const Factor* twiddles) {
  const int workers = static_cast<int>(from.size()) / kWorkerPoints;
  const bool is_last = std::cmp_equal(span * kRadix, from.size());
  for (int worker = 0; worker < workers; ++worker) {
    Points<Lanes> points;
    for (int i = 0; i < kWorkerPoints; ++i) points[i] = from[worker + i * workers];
    fft_pass<kRadix>(points, worker, workers, span, twiddles);
    const int first = is_last ? worker : first_destination(worker, span);
    for (int i = 0; i < kWorkerPoints; ++i) to[first + i * (is_last ? workers : span)] = points[i];
  }
}

void transform(Lines& lines, Lines& spare, const Factor* twiddles) {
  for (int pass = 0;; ++pass) {
    switch (radix_of(pass, static_cast<int>(lines.size()))) {
      case 2: run_pass<2>(lines, spare, span_of(pass), twiddles); break;
      case 4: run_pass<4>(lines, spare, span_of(pass), twiddles); break;
      case 8: run_pass<8>(lines, spare, span_of(pass), twiddles); break;
      case 16: run_pass<16>(lines, spare, span_of(pass), twiddles); break;
      case 32: run_pass<32>(lines, spare, span_of(pass), twiddles); break;
      default: return;
    }
    lines.swap(spare);
  }
}

/// One thread's working memory, and the steps for a group of `kLanes` lines.
class Group {
 public:
  explicit Group(const Job& job)
      : job_(job),
        length_(job.spectra.length()),
        values_(length_ + kRun),
        spare_values_(values_.size()),
        lines_(job.points),
        spare_(job.points) {}

  void reconstruct(int first_line) {
    const int count = lesser(kLanes, job_.spectra.lines() - first_line);
    std::ranges::fill(lines_, Complex<Lanes>{});
    for (int lane = 0; lane < count; ++lane) {
      prepare(first_line + lane);
      for (int n = 0; n < length_; ++n) lines_[n].re[lane] = values_[n];
    }
    for (int n = 0; n < length_; ++n)
      lines_[n] = {lines_[n].re * job_.weights[n].re, lines_[n].re * job_.weights[n].im};
    transform(lines_, spare_, job_.twiddles);
    if (job_.chirp_spectrum != nullptr) {
      for (int n = 0; n < job_.points; ++n) lines_[n] = convolved(lines_[n], job_.chirp_spectrum[n]);
      transform(lines_, spare_, job_.twiddles);
    }
    for (int bin = 0; bin < job_.depth.extent.y; ++bin)
      for (int lane = 0; lane < count; ++lane)
        job_.depth(first_line + lane, bin) = decibels(lines_[bin].re[lane], lines_[bin].im[lane]);
  }

 private:
  /// Leaves a line in `values_`, without its DC and resampled.
  void prepare(int line) {
    job_.spectra.with_line(line, [&](const auto* samples) {
      for (int n = 0; n < length_; n += kQuad) without_background(job_, samples, n).store(&values_[n]);
    });
    if (job_.rolling_width > 0) {
      for (int first = 0; first < length_; first += kRun) {
        float run[kRun]{};
        without_rolling_mean(values_.data(), length_, job_.rolling_width, first, run);
        std::ranges::copy(run, &spare_values_[first]);
      }
      values_.swap(spare_values_);
    }
    if (job_.positions == nullptr) return;
    for (int n = 0; n < length_; ++n) {
      spare_values_[n] = job_.interpolation == Interpolation::Linear
                             ? interpolated<Interpolation::Linear>(values_.data(), length_, job_.positions[n])
                             : interpolated<Interpolation::Cubic>(values_.data(), length_, job_.positions[n]);
    }
    values_.swap(spare_values_);
  }

  Job job_;
  int length_;
  std::vector<float> values_, spare_values_;
  Lines lines_, spare_;
};

}  // namespace

void reconstruct_on_cpu(Device& device, const Job& job) {
  const CpuTimer timer(device, kernels::kOct);
  const auto in_two_passes = [&]<class Worker>() {
    parallel_ranges(divide_up(job.spectra.lines(), Worker::kLines), 8, [&](int begin, int end) {
      std::vector<float> words(Worker::kWords);
      std::vector<Worker> workers;
      for (int block = begin; block < end; ++block) {
        workers.clear();
        for (int thread = 0; thread < Worker::kThreads; ++thread)
          workers.emplace_back(job, words.data(), block * Worker::kLines, thread);
        Worker::run(job, [&](const auto& step) { std::ranges::for_each(workers, step); });
        for (Worker& worker : workers) worker.finish();
      }
    });
  };
  if (with_two_passes(job.spectra.length(), in_two_passes)) return;
  parallel_ranges(divide_up(job.spectra.lines(), kLanes), 16, [&](int begin, int end) {
    Group group(job);
    for (int index = begin; index < end; ++index) group.reconstruct(index * kLanes);
  });
}

std::vector<Factor> transformed(std::span<const Factor> line, std::span<const Factor> twiddles) {
  Lines lines(line.size());
  Lines spare(line.size());
  for (std::size_t n = 0; n < line.size(); ++n) lines[n] = {Lanes{line[n].re}, Lanes{line[n].im}};
  transform(lines, spare, twiddles.data());
  std::vector<Factor> result(line.size());
  for (std::size_t n = 0; n < line.size(); ++n) result[n] = {lines[n].re[0], lines[n].im[0]};
  return result;
}

}  // namespace voxscope::oct
