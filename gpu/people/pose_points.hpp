#pragma once

#include "gpu/people/shot.hpp"

// Sums up the pose network's two large outputs, so that only a little has to come to the host.

namespace voxscope::people {

/// After the pose come the two points that give the next crop, and four that are not used.
constexpr int kModelPoints = 39;
/// Each has x, y, z, and the logits of its visibility and presence.
constexpr int kPointValues = 5;
constexpr int kMaskSide = 256;

inline const NamedKernel kRefine{"people.refine", "mask", {32}};

struct PointPlace {
  Vec2f pixel;
  bool is_hidden = false;  ///< It lies on or beside somebody else, where the network saw nothing of it.
};

/// Moves a landmark to the centre of mass of its heat map nearby, if that has a clear peak.
struct RefinePoint {
  DeviceView<const float> points, heat;
  std::array<Shot, kMostPeople> shots;
  Owners owners;
  PointPlace* places;

  VOXSCOPE_HD void operator()(int point, int shot) const {
    constexpr int kSide = 64, kReach = 3;
    const Vec2f place = Vec2f{points(point * kPointValues, shot), points(point * kPointValues + 1, shot)} *
                        (1.0F / kMaskSide);
    Vec2f moment;
    float sum = 0, peak = 0;
    const bool is_inside = place.x >= 0 && place.x < 1 && place.y >= 0 && place.y < 1;
    const Vec2i cell =
        is_inside ? Vec2i{static_cast<int>(place.x * kSide), static_cast<int>(place.y * kSide)} : Vec2i{};
    VOXSCOPE_UNROLL
    for (int i = 0; i < (2 * kReach + 1) * (2 * kReach + 1); ++i) {
      const int x = cell.x + i % (2 * kReach + 1) - kReach, y = cell.y + i / (2 * kReach + 1) - kReach;
      const int column = clamped(x, 0, kSide - 1), row = clamped(y, 0, kSide - 1);
      const float logit = heat((row * kSide + column) * kModelPoints + point, shot);
      const float weight = x == column && y == row ? sigmoid(logit) : 0;
      sum += weight;
      peak = greater(peak, weight);
      moment = moment + Vec2f{static_cast<float>(x), static_cast<float>(y)} * weight;
    }
    const Crop& crop = shots[shot].crop;
    const Vec2f pixel = crop.pixel_at(is_inside && peak >= 0.5F ? moment * (1 / (sum * kSide)) : place);
    const float reach = 0.03F * crop.radius();
    bool is_hidden = owners.hides(shots[shot], pixel);
    VOXSCOPE_UNROLL
    for (int corner = 0; corner < 4; ++corner)
      is_hidden |=
          owners.hides(shots[shot], pixel + Vec2f{(corner & 1) * 2 - 1.0F, (corner & 2) - 1.0F} * reach);
    places[shot * kModelPoints + point] = {pixel, is_hidden};
  }
};

/// Samples of a mask that lie in the frame.
struct alignas(4) MaskCounts {
  u8 possible = 0, likely = 0, sure = 0;
  u8 taken = 0;  ///< Likely, but somebody else's.
};

inline const NamedKernel kCount{"people.count", "mask", kernels::kLine};

struct CountMask {
  static constexpr int kStride = 4, kSamples = 16;
  static constexpr int kSpansAcross = kMaskSide / kStride / kSamples;
  static constexpr int kSpans = kSpansAcross * kMaskSide / kStride;
  DeviceView<const float> logits;
  std::array<Shot, kMostPeople> shots;
  Owners owners;
  Size3 frame;
  MaskCounts* counts;

  VOXSCOPE_HD void operator()(int span, int index) const {
    constexpr float kClear = 3;
    const Shot& shot = shots[index];
    const int y = span / kSpansAcross * kStride;
    MaskCounts sum;
    VOXSCOPE_UNROLL
    for (int i = 0; i < kSamples; ++i) {
      const int x = (span % kSpansAcross * kSamples + i) * kStride;
      const Vec2f pixel = shot.crop.pixel_at(Vec2f{x + 0.5F, y + 0.5F} * (1.0F / kMaskSide));
      const float logit = logits(y * kMaskSide + x, index);
      if (!frame.contains(floored({pixel.x, pixel.y, 0}))) continue;
      sum.possible += logit > -kClear ? 1 : 0;
      sum.likely += logit > 0 ? 1 : 0;
      sum.sure += logit > kClear ? 1 : 0;
      sum.taken += logit > 0 && owners.hides(shot, pixel) ? 1 : 0;
    }
    counts[index * kSpans + span] = sum;
  }
};

}  // namespace voxscope::people
