#pragma once

#include <array>
#include <span>

#include "core/base/geometry.hpp"
#include "core/settings/launch_shape.hpp"

namespace voxscope {

namespace kernels {
inline const NamedKernel kOtsu{"otsu", "mask", {64}};
}  // namespace kernels

/// Otsu's threshold in three short steps over 256 parts of a histogram, so that 65,536 bins are no
/// long serial loop. The upper class is the result, as with OpenCV's THRESH_BINARY | THRESH_OTSU.
struct Otsu {
  static constexpr int kParts = 256;
  enum class Step { Sum, Score, Choose };
  static constexpr std::array kSteps{Step::Sum, Step::Score, Step::Choose};

  struct Part {
    u64 count, sum;
    double squares, score, gap;
    int split;
  };
  struct Result {
    Range<int> upper;
    float gap;        ///< Between the means of the two classes.
    float explained;  ///< The share of the variance that lies between them.
  };

  Step step;
  const u32* bins;
  int bins_a_part;
  Part* parts;
  Result* result;

  VOXSCOPE_HD void operator()(int part) const {
    if (step == Step::Sum) sum(part);
    if (step == Step::Score) score(part);
    if (step == Step::Choose && part == 0) choose();
  }

  /// On the host: the first bin of the upper class.
  static int upper_class_of(std::span<const u32> histogram) {
    std::array<Part, kParts> scratch{};
    Result found{};
    for (const Step each : kSteps)
      for (int part = 0; part < kParts; ++part)
        Otsu{each, histogram.data(), static_cast<int>(histogram.size()) / kParts, scratch.data(),
             &found}(part);
    return found.upper.low;
  }

 private:
  VOXSCOPE_HD void sum(int part) const {
    Part total{};
    for (int bin = part * bins_a_part; bin < (part + 1) * bins_a_part; ++bin) {
      total.count += bins[bin];
      total.sum += u64{bins[bin]} * bin;
      total.squares += 1.0 * bins[bin] * bin * bin;
    }
    parts[part] = total;
  }

  VOXSCOPE_HD void score(int part) const {
    Part all{};
    Part below{};
    for (int other = 0; other < kParts; ++other) {
      if (other == part) below = all;
      all.count += parts[other].count;
      all.sum += parts[other].sum;
    }
    for (int bin = part * bins_a_part; bin < (part + 1) * bins_a_part; ++bin) {
      below.count += bins[bin];
      below.sum += u64{bins[bin]} * bin;
      if (bins[bin] == 0 || below.count == all.count) continue;
      // No product feeds a sum, so fused multiply-adds cannot make the backends differ.
      const auto lower = static_cast<double>(below.count);
      const auto upper = static_cast<double>(all.count - below.count);
      const double gap =
          static_cast<double>(all.sum - below.sum) / upper - static_cast<double>(below.sum) / lower;
      const double variance = lower * upper * gap * gap;
      if (variance > parts[part].score) {
        parts[part].score = variance;
        parts[part].gap = gap;
        parts[part].split = bin;
      }
    }
  }

  VOXSCOPE_HD void choose() const {
    Part best{};
    Part all{};
    for (int part = 0; part < kParts; ++part) {
      if (parts[part].score > best.score) best = parts[part];
      all.count += parts[part].count, all.sum += parts[part].sum, all.squares += parts[part].squares;
    }
    const auto sum = static_cast<double>(all.sum);
    const double spread = greater(1.0, all.squares * static_cast<double>(all.count) - sum * sum);
    *result = {{best.split + 1, kParts * bins_a_part - 1},
               static_cast<float>(best.gap),
               static_cast<float>(best.score / spread)};
  }
};

}  // namespace voxscope
