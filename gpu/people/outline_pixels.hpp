#pragma once

#include "gpu/networks/network.hpp"
#include "gpu/people/pose_points.hpp"

// Enlarges people's masks to the frame, and moves their outlines onto its edges: near an outline, a pixel is
// compared with the colours just inside and just outside.

namespace voxscope::people {

/// A texel of a person's mask.
struct alignas(16) Matte {
  float claim = 0;           ///< From -1 outside to 1 inside, over a few texels.
  Rgba inside{}, outside{};  ///< The colours nearby, if it is near the outline.
  float sway = 0;            ///< The most that colour may add to the claim. It is 0 away from the outline.
};

inline const NamedKernel kMatte{"people.matte", "mask", kernels::kTile};

struct MatteTexel {
  const float* logits;
  const float* mirrored_logits;  ///< Of the same crop in a mirror, to average with. May be null.
  DeviceView<const NetworkPixel> picture;
  DeviceView<Matte> matte;

  VOXSCOPE_HD static int within(int index) { return clamped(index, 0, kMaskSide - 1); }

  /// From -1 to 1. The logits themselves run into the hundreds within a texel of the outline.
  VOXSCOPE_HD float side_at(int x, int y) const {
    constexpr float kSure = 5;
    const int row = within(y) * kMaskSide;
    float logit = logits[row + within(x)];
    if (mirrored_logits != nullptr) logit = (logit + mirrored_logits[row + kMaskSide - 1 - within(x)]) / 2;
    return clamped(logit / kSure, -1.0F, 1.0F);
  }

  VOXSCOPE_HD void operator()(int x, int y) const {
    constexpr float kSway = 0.4F;
    const float own = side_at(x, y);
    float sum = 2 * own;
    Range<float> nearby{own, own};
    VOXSCOPE_UNROLL
    for (int corner = 0; corner < 4; ++corner) {
      // A diamond, which reaches two texels.
      const int dx = (corner & 1) * 2 - 1, dy = (corner & 2) - 1;
      const float near = side_at(x + dx, y + dy), far = side_at(x + dx + dy, y + dx - dy);
      sum += near + far;
      nearby = {lesser(nearby.low, lesser(near, far)), greater(nearby.high, greater(near, far))};
    }
    Matte texel{sum / 10};
    if (nearby.low < 1 && nearby.high > -1) {
      find_colours(x, y, texel);
      // Where the network is vague all over, colour would only add specks.
      texel.sway = greater(kSway * (nearby.high - nearby.low), 0.001F);
    }
    matte(x, y) = texel;
  }

  VOXSCOPE_HD void find_colours(int x, int y, Matte& texel) const {
    constexpr int kTaps = 5, kStride = 2;
    constexpr float kLeast = 1e-3F, kMostDistrust = 0.6F;
    Vec3f inside, outside;
    float inside_weight = 0, outside_weight = 0, surest = -1;
    VOXSCOPE_UNROLL
    for (int i = 0; i < kTaps * kTaps; ++i) {
      const int dx = i % kTaps - kTaps / 2, dy = i / kTaps - kTaps / 2;
      const int column = within(x + dx * kStride), row = within(y + dy * kStride);
      const NetworkPixel pixel = picture(column, row);
      const float side = side_at(column, row);
      const float weight = side * side / static_cast<float>(2 + dx * dx + dy * dy);
      // A side with no texels takes the other's colour, so that colour then says nothing.
      const float in = (side > 0 ? weight : 0) + kLeast, out = (side > 0 ? 0 : weight) + kLeast;
      inside = inside + Vec3f{pixel.red, pixel.green, pixel.blue} * in;
      outside = outside + Vec3f{pixel.red, pixel.green, pixel.blue} * out;
      inside_weight += in;
      outside_weight += out;
      surest = greater(surest, side);
    }
    texel.inside = to_rgba(inside * (1 / inside_weight));
    texel.outside = to_rgba(outside * (1 / outside_weight));
    // A faint patch with no sure part is clutter.
    texel.claim -= lesser(1 - surest, kMostDistrust);
  }
};

/// Takes a pixel to its texel in a person's matte.
struct MattePlace {
  Vec2f origin, per_x, per_y;
  int slot = 0;

  static MattePlace of(const Crop& crop, int slot) {
    const float scale = kMaskSide / (2 * along(crop.up, crop.up));
    const Vec2f per_x = Vec2f{crop.right().x, -crop.up.x} * scale;
    const Vec2f per_y = Vec2f{crop.right().y, -crop.up.y} * scale;
    constexpr float kMiddle = (kMaskSide - 1) / 2.0F;
    return {Vec2f{kMiddle, kMiddle} - per_x * crop.centre.x - per_y * crop.centre.y, per_x, per_y, slot};
  }
};

inline const NamedKernel kOutline{"people.outline", "mask", kernels::kTile};

/// Gives a pixel to whoever claims it. Between several, a nearer core counts as a stronger claim.
struct OutlinePixel {
  Planes<const u8> frame;
  DeviceView<const Matte> mattes;
  std::array<MattePlace, kMostPeople> places;
  int count;
  std::array<Core, kMostPeople> cores;             ///< By slot.
  DeviceView<const u8> keys_before, green_before;  ///< Without data at a start.
  DeviceView<u8> keys, green;

  VOXSCOPE_HD void operator()(int x, int y) const {
    const u8 level = frame.channel[1](x, y);
    float best = 0;
    u8 key = 0;
    for (int person = 0; person < count; ++person) {
      const MattePlace place = places[person];
      const Vec2f at =
          place.origin + place.per_x * static_cast<float>(x) + place.per_y * static_cast<float>(y);
      if (!(at.x >= 0 && at.y >= 0 && at.x < kMaskSide - 1 && at.y < kMaskSide - 1)) continue;
      const Matte& nearest = mattes(static_cast<int>(at.x + 0.5F), static_cast<int>(at.y + 0.5F), place.slot);
      if (nearest.sway == 0 && nearest.claim < 0) continue;
      const auto own = static_cast<u8>(1U << place.slot);
      const float claim =
          (nearest.sway > 0 ? claim_at(place, at, x, y) : nearest.claim) + habit(x, y, own, level);
      if (claim <= 0) continue;
      const float far = count > 1 ? cores[place.slot].distance_to(point_at(x, y)) : 0;
      const float rank = claim + greater(3 - far, 0.0F);
      if (rank > best) best = rank, key = own;
    }
    keys(x, y) = key;
    green(x, y) = level;
  }

  /// Hysteresis where the picture has not changed, so that a still outline does not flicker and a moving one
  /// does not lag.
  VOXSCOPE_HD float habit(int x, int y, u8 own, u8 level) const {
    constexpr float kHold = 0.3F, kNoise = 20;
    if (keys_before.data == nullptr) return 0;
    const float change = static_cast<float>(level - green_before(x, y)) / kNoise;
    return (keys_before(x, y) == own ? kHold : -kHold) / (1 + change * change);
  }

  VOXSCOPE_HD float claim_at(const MattePlace& place, Vec2f at, int x, int y) const {
    constexpr float kFaintest = 0.1F;
    const int left = static_cast<int>(at.x), top = static_cast<int>(at.y);
    float claim = 0, sway = 0, coloured = 0;
    Vec3f inside, outside;
    VOXSCOPE_UNROLL
    for (int corner = 0; corner < 4; ++corner) {
      const int column = left + corner % 2, row = top + corner / 2;
      const Matte texel = mattes(column, row, place.slot);
      const float weight = (1 - fabsf(at.x - column)) * (1 - fabsf(at.y - row));
      claim += weight * texel.claim;
      sway += weight * texel.sway;
      coloured += texel.sway > 0 ? weight : 0;
      inside = inside + to_unit(texel.inside) * weight;
      outside = outside + to_unit(texel.outside) * weight;
    }
    const Vec2f pixel = point_at(x, y);
    const Vec3f colour = colour_around(frame, pixel, greater(2.0F, 0.5F / norm(place.per_x))) * (1.0F / 255);
    const Vec3f to_inside = inside * (1 / coloured) - colour, to_outside = outside * (1 / coloured) - colour;
    const float from_inside = dot(to_inside, to_inside), from_outside = dot(to_outside, to_outside);
    return claim + sway * (from_outside - from_inside) / (from_outside + from_inside + kFaintest * kFaintest);
  }
};

}  // namespace voxscope::people
