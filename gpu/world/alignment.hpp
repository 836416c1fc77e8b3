#pragma once

#include "gpu/world/sight.hpp"

// Finds the motion that lays a frame over a prediction, by Gauss-Newton steps on the distances between their
// surfaces and the differences of their lumas together (Steinbrücker et al., 2011; Whelan et al., 2013).
// Residuals are weighted as Student's t, whose spreads are estimated on the way. All lengths are in voxels.

namespace voxscope {

namespace kernels {
inline const NamedKernel kWorldAlign{"world.align", "world", {32, 2}, kWarpRows};
inline const NamedKernel kWorldSolve{"world.solve", "world", {32}};
}  // namespace kernels

/// A predicted pixel with its slopes per pixel.
struct alignas(8) Slopes {
  Vec3f depth, luma;  ///< The value, and its slopes in x and y. A depth of 0: unknown.
};

struct FindSlopes {
  SightImage image;
  DeviceView<Slopes> slopes;

  VOXSCOPE_HD void operator()(int x, int y) const {
    slopes(x, y) = {};
    if (x == 0 || y == 0 || x + 1 == slopes.extent.x || y + 1 == slopes.extent.y) return;
    const Sight own = image.pixels(x, y);
    const Sight around[] = {image.pixels(x - 1, y), image.pixels(x + 1, y), image.pixels(x, y - 1),
                            image.pixels(x, y + 1)};
    for (const Sight& other : around)
      if (!on_one_surface(own.depth, other.depth, image.pinhole.fx)) return;
    slopes(x, y) = {
        {own.depth, (around[1].depth - around[0].depth) / 2, (around[3].depth - around[2].depth) / 2},
        {own.luma, (around[1].luma - around[0].luma) / 2, (around[3].luma - around[2].luma) / 2}};
  }
};

/// The unknowns are a turn, a shift and a change of exposure.
constexpr int kUnknowns = 7;

/// What one pass over the frame adds up.
template <class T>
struct AlignmentSums {
  enum Tally { Seen, Matched, Close, DepthSquares, LumaSquares, Tallies };
  /// The normal equations' lower triangle with the right side as its last row, and then the tallies.
  static constexpr int kTerms = kUnknowns * (kUnknowns + 3) / 2, kCount = kTerms + Tallies;

  T at[kCount];

  VOXSCOPE_HD T& term(int row, int column) { return at[row * (row + 1) / 2 + column]; }
  VOXSCOPE_HD T& operator[](Tally tally) { return at[kTerms + tally]; }
};

struct Alignment {
  Pose motion;  ///< From the frame's camera to the prediction's.
  float exposure = 0;
  float depth_variance = 1e-8F;  ///< Of distances divided by the square of their depth.
  float luma_variance = 0.01F;
  int settled_level = -1;  ///< Further steps at this level of detail are skipped.
  /// Shares of the frame's readings: those that met the prediction, and those that lie on it.
  float matched = 0, close = 0;
  float spare = 0;  ///< In place of padding, which would reach the host unwritten.
  AlignmentSums<double> sums{};
};

struct StartAlignment {
  Alignment* alignment;
  Pose guess;

  VOXSCOPE_HD void operator()(int /*thread*/) const { *alignment = {guess}; }
};

/// Adds up one row of the frame.
struct SumResiduals {
  using Sums = AlignmentSums<float>;

  SightImage frame;
  DeviceView<const Slopes> predicted;
  int level;
  float luma_weight;
  Alignment* alignment;

  VOXSCOPE_HD void operator()(int lane, int y) const {
    if (lane >= kLanes || alignment->settled_level == level) return;
    const Guess guess{alignment->motion, alignment->exposure, 1 / alignment->depth_variance,
                      1 / alignment->luma_variance};
    Sums sums{};
    for (int x = lane; x < frame.pixels.extent.x; x += kLanes) add_pixel(sums, guess, x, y);
    VOXSCOPE_UNROLL
    for (int index = 0; index < Sums::kCount; ++index) {
      const float sum = lane_sum(sums.at[index]);
      if (lane == index % kLanes && sum != 0)
        atomic_add(alignment->sums.at + index, static_cast<double>(sum));
    }
  }

 private:
  struct Guess {
    Pose motion;
    float exposure, depth_precision, luma_precision;
  };

  VOXSCOPE_HD void add_pixel(Sums& sums, const Guess& guess, int x, int y) const {
    const Sight own = frame.pixels(x, y);
    if (own.depth == 0) return;
    ++sums[Sums::Seen];
    const Vec3f point = guess.motion(frame.ray(x, y) * own.depth);
    const Slopes there = predicted_at(point);
    if (there.depth.x == 0) return;
    ++sums[Sums::Matched];
    const auto in_space = [&](Vec3f slopes) {
      const float across = slopes.y * frame.pinhole.fx / point.z,
                  down = slopes.z * frame.pinhole.fy / point.z;
      return Vec3f{across, down, -(across * point.x + down * point.y) / point.z};
    };
    const Vec3f rise = Vec3f{0, 0, 1} - in_space(there.depth);
    const float flatten = 1 / length(rise);
    const float gap = (point.z - there.depth.x) * flatten;
    const float per_noise = 1 / (own.depth * own.depth);
    if (fabsf(gap) < 1 + 5e-5F * own.depth * own.depth) ++sums[Sums::Close];
    sums[Sums::DepthSquares] +=
        add_residual(sums, point, rise * (flatten * per_noise), 0, gap * per_noise, guess.depth_precision, 1);
    if (luma_weight == 0) return;
    sums[Sums::LumaSquares] +=
        add_residual(sums, point, in_space(there.luma), 1, there.luma.x - own.luma + guess.exposure,
                     guess.luma_precision, luma_weight);
  }

  VOXSCOPE_HD Slopes predicted_at(Vec3f point) const {
    const Vec2f at = frame.pinhole.project(point);
    const Vec3f size = predicted.extent.vec().as<float>();
    if (!(point.z > 1 && at.x >= 0 && at.y >= 0 && at.x < size.x - 1 && at.y < size.y - 1)) return {};
    const int x = static_cast<int>(at.x), y = static_cast<int>(at.y);
    const Slopes a = predicted(x, y), b = predicted(x + 1, y), c = predicted(x, y + 1),
                 d = predicted(x + 1, y + 1);
    if (lesser(lesser(a.depth.x, b.depth.x), lesser(c.depth.x, d.depth.x)) == 0) return {};
    const float across = at.x - static_cast<float>(x), down = at.y - static_cast<float>(y);
    return {mix(mix(a.depth, b.depth, across), mix(c.depth, d.depth, across), down),
            mix(mix(a.luma, b.luma, across), mix(c.luma, d.luma, across), down)};
  }

  /// Returns its weighted square.
  VOXSCOPE_HD static float add_residual(Sums& sums, Vec3f point, Vec3f gradient, float by_exposure,
                                        float residual, float precision, float share) {
    constexpr float kFreedom = 4;
    const float weight = (kFreedom + 1) / (kFreedom + residual * residual * precision);
    const Vec3f turn = cross(point, gradient);
    const float row[] = {turn.x, turn.y, turn.z, gradient.x, gradient.y, gradient.z, by_exposure, -residual};
    VOXSCOPE_UNROLL
    for (int i = 0; i <= kUnknowns; ++i) {
      const float scaled = row[i] * (weight * precision * share);
      VOXSCOPE_UNROLL
      for (int j = 0; j < lesser(i + 1, kUnknowns); ++j) sums.term(i, j) += scaled * row[j];
    }
    return weight * residual * residual;
  }
};

/// Takes one step, and empties the sums for the next.
struct SolveAlignment {
  using Sums = AlignmentSums<double>;

  Alignment* alignment;
  int level;

  VOXSCOPE_HD void operator()(int /*thread*/) const {
    constexpr float kLeastDepthVariance = 4e-12F, kLeastLumaVariance = 1e-5F;
    constexpr double kFewestMatches = 30;
    Alignment& state = *alignment;
    if (state.settled_level == level) return;
    Sums sums = state.sums;
    state.sums = {};
    const double matches = sums[Sums::Matched], seen = greater(sums[Sums::Seen], kFewestMatches);
    state.matched = static_cast<float>(matches / seen);
    state.close = static_cast<float>(sums[Sums::Close] / seen);
    float step[kUnknowns];
    if (matches < kFewestMatches || !solve(sums, step)) {
      state.settled_level = level;
      state.close = 0;
      return;
    }
    const Vec3f turn{step[0], step[1], step[2]}, shift{step[3], step[4], step[5]};
    state.motion = Pose::of(turn, shift) * state.motion;
    state.exposure += step[6];
    state.depth_variance =
        greater(static_cast<float>(sums[Sums::DepthSquares] / matches), kLeastDepthVariance);
    state.luma_variance = greater(static_cast<float>(sums[Sums::LumaSquares] / matches), kLeastLumaVariance);
    if (100 * length(turn) + length(shift) < 0.02F * static_cast<float>(1 << level))
      state.settled_level = level;
  }

 private:
  /// Elimination, after damping that holds still whatever the frame says nothing of.
  VOXSCOPE_HD static bool solve(Sums& sums, float* step) {
    double inverses[kUnknowns];
    VOXSCOPE_UNROLL
    for (int i = 0; i < kUnknowns; ++i) {
      inverses[i] = 1 / (sums.term(i, i) + (i < 3 ? 1e4 : 1));
      VOXSCOPE_UNROLL
      for (int row = i + 1; row <= kUnknowns; ++row) {
        VOXSCOPE_UNROLL
        for (int column = i + 1; column < lesser(row + 1, kUnknowns); ++column)
          sums.term(row, column) -= sums.term(row, i) * sums.term(column, i) * inverses[i];
      }
    }
    float size = 0;
    VOXSCOPE_UNROLL
    for (int i = kUnknowns - 1; i >= 0; --i) {
      double rest = sums.term(kUnknowns, i);
      VOXSCOPE_UNROLL
      for (int later = i + 1; later < kUnknowns; ++later) rest -= sums.term(later, i) * step[later];
      step[i] = static_cast<float>(rest * inverses[i]);
      size += fabsf(step[i]);
    }
    constexpr float kLongestStep = 800;
    return size < kLongestStep;
  }
};

}  // namespace voxscope
