#pragma once

#include "gpu/oct/line_steps.hpp"

#include <array>
#include <optional>
#include <utility>

namespace voxscope::oct {

// The usual lengths of spectrometers, as a product of two factors. A block takes a few lines. Each thread
// does a transform of the first factor in its registers, the block exchanges the results, and each does one
// of the second. Neighbouring threads take the same part of different lines, so they share every table entry
// that they load and write neighbouring words of the transposed result.

struct Factors {
  int first, second;
};

/// The second is a multiple of four, and no less than one thread's share of the first.
inline constexpr std::array<Factors, 6> kTwoPassLengths{
    {{25, 40}, {32, 32}, {32, 40}, {32, 48}, {32, 52}, {64, 32}}};

constexpr std::optional<Factors> two_pass_factors(int length) {
  for (const Factors factors : kTwoPassLengths)
    if (factors.first * factors.second == length) return factors;
  return std::nullopt;
}

// The second pass begins with transforms of its odd factor, and then doubles their length until one is left.
// The twiddles between the passes are folded into those of these steps, which takes fewer of them.

VOXSCOPE_HD constexpr int odd_factor(int count) { return count / (count & -count); }

/// How many twiddles double this length. Where it is even, the others are a quarter turn on.
VOXSCOPE_HD constexpr int twiddles_to_double(int length) { return length % 2 == 0 ? length / 2 : length; }

/// One thread of a block. `run` calls `each(step)`, which must have every thread of the block take that step
/// before it returns.
template <int kFirst, int kSecond>
class TwoPassWorker {
 public:
  static constexpr int kLength = kFirst * kSecond;
  /// A first factor that is too long for a thread's registers goes to two, by even and odd points. The last
  /// step of its transform, a sum or a difference, is then made as the second pass takes its points.
  static constexpr int kHalves = kFirst > kWorkerPoints ? 2 : 1;
  static constexpr int kGiven = kFirst / kHalves, kParts = kSecond * kHalves;
  static constexpr int kLines = 8, kThreads = kLines * kParts;
  /// Each line begins four banks further on. Lines of 2,048 fill all of sm_75's shared memory, so they wrap
  /// round where the others are padded.
  static constexpr bool kWraps = kLength == 2048;
  static constexpr int kLineWords = round_up(kLength, 32);
  static constexpr int kWords = greater(kLines * (kLineWords + (kWraps ? 0 : kQuad)), kGiven* kThreads);

  VOXSCOPE_HD TwoPassWorker(const Job& job, float* words, int first_line, int thread)
      : job_(job),
        words_(words),
        first_line_(first_line),
        thread_(thread),
        slot_(thread % kLines),
        part_(thread / kLines) {}

  template <class Each>
  VOXSCOPE_HD static void run(const Job& job, const Each& each) {
    each([](TwoPassWorker& worker) { worker.load(); });
    if (job.rolling_width > 0) {
      each([](TwoPassWorker& worker) { worker.find_rolling_means(); });
      each([](TwoPassWorker& worker) { worker.store_run(); });
    }
    // A step of its own, since a branch in the first pass would cost every line registers.
    if (job.positions != nullptr && job.interpolation == Interpolation::Cubic) {
      each([](TwoPassWorker& worker) { worker.resample_cubic(); });
      each([](TwoPassWorker& worker) { worker.store_run(); });
    }
    each([](TwoPassWorker& worker) { worker.first_pass(); });
    // Real and imaginary parts go through the same words in turn, which halves the shared memory.
    each([](TwoPassWorker& worker) { worker.template give<&Factor::re>(); });
    each([](TwoPassWorker& worker) { worker.template take<&Factor::re>(); });
    each([](TwoPassWorker& worker) { worker.template give<&Factor::im>(); });
  }

  /// After `run`, with no need to wait for the others.
  VOXSCOPE_HD void finish() {
    if (bin() >= kFirst || first_line_ + taken_slot() >= job_.spectra.lines()) return;
    take<&Factor::im>();
    transform_odd_factor();
    double_length<kOdd, kOdd - 1>();
    auto* target = reinterpret_cast<std::byte*>(&job_.depth(first_line_ + taken_slot(), bin()));
    VOXSCOPE_UNROLL
    for (int k = 0; k < kSecond / 2; ++k, target += kFirst * job_.depth.pitch)
      *reinterpret_cast<float*>(target) = decibels(taken_[k].re, taken_[k].im);
  }

 private:
  static constexpr int kOdd = odd_factor(kSecond);

  struct Line {
    float* words;
    u32 first_byte;

    VOXSCOPE_HD float& at_byte(u32 offset) const {
      const u32 byte = kWraps ? (first_byte + offset) % (kLength * sizeof(float)) : first_byte + offset;
      return *reinterpret_cast<float*>(reinterpret_cast<std::byte*>(words) + byte);
    }
    VOXSCOPE_HD float& operator[](int index) const { return at_byte(index * sizeof(float)); }
  };

  VOXSCOPE_HD Line line_of(int slot) const {
    return {words_ + slot * kLineWords, static_cast<u32>(slot * sizeof(Quad))};
  }
  VOXSCOPE_HD Line line() const { return line_of(slot_); }
  // In the second pass, threads that read the same words are neighbours, so that one access serves both.
  VOXSCOPE_HD int taken_slot() const { return thread_ / kHalves % kLines; }
  VOXSCOPE_HD int taken_row() const { return thread_ / (kHalves * kLines); }
  VOXSCOPE_HD int bin() const { return taken_row() + thread_ % kHalves * kGiven; }

  /// A thread takes the same four samples of every line, and so their background once.
  VOXSCOPE_HD void load() {
    if (thread_ * kQuad >= kLength) return;
    job_.spectra.with_line(first_line_, [&]<class Sample>(const Sample* top) {
      const auto step = static_cast<u32>(job_.spectra.rows.pitch / sizeof(Sample));
      const u32 last = job_.spectra.lines() - 1 - first_line_;
      const int first = thread_ * kQuad;
      // All are asked for before any is used, so that the waits overlap.
      Pack<Sample, kQuad> samples[kLines];
      VOXSCOPE_UNROLL
      for (u32 slot = 0; slot < kLines; ++slot)
        samples[slot] = Pack<Sample, kQuad>::load(top + (lesser(slot, last) * step + first));
      const Background background(job_, first);
      VOXSCOPE_UNROLL
      for (int slot = 0; slot < kLines; ++slot)
        background.taken_from(samples[slot]).store(&line_of(slot)[first]);
    });
  }

  VOXSCOPE_HD void find_rolling_means() {
    if (part_ * kRun < kLength) without_rolling_mean(line(), kLength, job_.rolling_width, part_ * kRun, run_);
  }

  VOXSCOPE_HD void resample_cubic() {
    VOXSCOPE_UNROLL
    for (int i = 0; i < kRun; ++i) {
      const u32 position = job_.positions[lesser(part_ * kRun + i, kLength - 1)];
      run_[i] = interpolated<Interpolation::Cubic>(line(), kLength, position);
    }
  }

  VOXSCOPE_HD void store_run() {
    VOXSCOPE_UNROLL
    for (int i = 0; i < kRun; ++i)
      if (part_ * kRun + i < kLength) line()[part_ * kRun + i] = run_[i];
  }

  VOXSCOPE_HD void first_pass() {
    Factor points[kGiven];
    VOXSCOPE_UNROLL
    for (int i = 0; i < kGiven; ++i) {
      const auto tap =
          bits_as<Tap>(Quad::load(reinterpret_cast<const float*>(job_.taps + part_ + i * kParts)));
      const float before = line().at_byte(tap.offset), after = line().at_byte(tap.offset + sizeof(float));
      const float value = before + tap.part * (after - before);
      points[i] = {value * tap.weight.re, value * tap.weight.im};
    }
    small_transform<kGiven, 1>(points, given_);
    if (kHalves == 2 && part_ >= kSecond) turn_odd_half(std::make_integer_sequence<int, kGiven - 1>{});
  }

  template <int... kBins>
  VOXSCOPE_HD void turn_odd_half(std::integer_sequence<int, kBins...> /*bins*/) {
    ((given_[kBins + 1] = times(given_[kBins + 1], {kCosine<kBins + 1, kFirst>, -kSine<kBins + 1, kFirst>})),
     ...);
  }

  /// Four parts of a line lie together, so that one load takes them.
  template <float Factor::* kPart>
  VOXSCOPE_HD void give() {
    float* column = words_ + (part_ / kQuad * kLines + slot_) * kQuad + part_ % kQuad;
    VOXSCOPE_UNROLL
    for (int k = 0; k < kGiven; ++k) column[k * kThreads] = given_[k].*kPart;
  }

  template <float Factor::* kPart>
  VOXSCOPE_HD void take() {
    const float* row = words_ + lesser(taken_row(), kGiven - 1) * kThreads + taken_slot() * kQuad;
    const float sign = thread_ % kHalves == 0 ? 1 : -1;
    VOXSCOPE_UNROLL
    for (int n = 0; n < kSecond; n += kQuad) {
      const Quad even = Quad::load(row + n * kLines);
      const Quad odd = kHalves == 2 ? Quad::load(row + (n + kSecond) * kLines) : Quad{};
      VOXSCOPE_UNROLL
      for (int i = 0; i < kQuad; ++i)
        taken_[n + i].*kPart = kHalves == 2 ? even.at[i] + sign * odd.at[i] : even.at[i];
    }
  }

  /// They lie in pairs, so that one load brings two.
  VOXSCOPE_HD Factor twiddle(int index) const {
    const auto* pair = reinterpret_cast<const float*>(job_.twiddles + 2 * (index / 2 * kFirst + bin()));
    return bits_as<Pack<Factor, 2>>(Quad::load(pair)).at[index % 2];
  }

  VOXSCOPE_HD void transform_odd_factor() {
    constexpr int kTransforms = kSecond / kOdd;
    VOXSCOPE_UNROLL
    for (int own = 0; own < kTransforms; ++own) {
      Factor points[kOdd]{taken_[own]}, bins[kOdd];
      VOXSCOPE_UNROLL
      for (int n = 1; n < kOdd; ++n) points[n] = times(taken_[n * kTransforms + own], twiddle(n - 1));
      small_transform<kOdd, 1>(points, bins);
      VOXSCOPE_UNROLL
      for (int k = 0; k < kOdd; ++k) taken_[k * kTransforms + own] = bins[k];
    }
  }

  /// Bin k of all the transforms lies together, so a twiddle needs a register only for a moment.
  template <int kDone, int kFirstTwiddle>
  VOXSCOPE_HD void double_length() {
    constexpr int kTransforms = kSecond / (2 * kDone), kTwiddles = twiddles_to_double(kDone);
    Factor joined[kSecond];
    VOXSCOPE_UNROLL
    for (int index = 0; index < kTwiddles; ++index) {
      Factor turn = twiddle(kFirstTwiddle + index);
      VOXSCOPE_UNROLL
      for (int k = index; k < kDone; k += kTwiddles, turn = {turn.im, -turn.re}) {
        VOXSCOPE_UNROLL
        for (int own = 0; own < kTransforms; ++own) {
          Factor a = taken_[2 * k * kTransforms + own], b = taken_[(2 * k + 1) * kTransforms + own];
          butterfly(a, b, turn);
          joined[k * kTransforms + own] = a, joined[(k + kDone) * kTransforms + own] = b;
        }
      }
    }
    VOXSCOPE_UNROLL
    for (int n = 0; n < kSecond; ++n) taken_[n] = joined[n];
    if constexpr (kTransforms > 1) double_length<2 * kDone, kFirstTwiddle + kTwiddles>();
  }

  const Job& job_;
  float* words_;
  int first_line_, thread_, slot_, part_;
  float run_[kRun];
  Factor given_[kGiven], taken_[kSecond];
};

/// Calls `action.template operator()<Worker>()` with the worker for a length. Returns whether there is one.
template <std::size_t kIndex = 0, class Action>
bool with_two_passes(int length, const Action& action) {
  if constexpr (kIndex < kTwoPassLengths.size()) {
    using Worker = TwoPassWorker<kTwoPassLengths[kIndex].first, kTwoPassLengths[kIndex].second>;
    if (length != Worker::kLength) return with_two_passes<kIndex + 1>(length, action);
    action.template operator()<Worker>();
  }
  return kIndex < kTwoPassLengths.size();
}

}  // namespace voxscope::oct
