#pragma once

#include "core/results/people.hpp"
#include "core/settings/launch_shape.hpp"
#include "gpu/image/planes.hpp"

// The squares of the frame that the networks are shown.

namespace voxscope::people {

VOXSCOPE_HD Vec2f operator+(Vec2f a, Vec2f b) { return {a.x + b.x, a.y + b.y}; }
VOXSCOPE_HD Vec2f operator-(Vec2f a, Vec2f b) { return {a.x - b.x, a.y - b.y}; }
VOXSCOPE_HD Vec2f operator*(Vec2f v, float scale) { return {v.x * scale, v.y * scale}; }
VOXSCOPE_HD Vec2f point_at(int x, int y) { return {static_cast<float>(x), static_cast<float>(y)}; }
VOXSCOPE_HD float along(Vec2f a, Vec2f b) { return a.x * b.x + a.y * b.y; }
VOXSCOPE_HD float norm(Vec2f v) { return sqrtf(along(v, v)); }
VOXSCOPE_HD float sigmoid(float logit) { return 1 / (1 + expf(-logit)); }

/// A square of the frame at any angle. Within it, a place runs from 0 to 1 across and down.
struct Crop {
  Vec2f centre;
  Vec2f up;  ///< From the centre to the middle of its top edge.
  /// The picture is mirrored and the crop undoes that, so that the networks see a left hand as a left hand.
  bool mirrored = false;

  VOXSCOPE_HD float radius() const { return norm(up); }
  VOXSCOPE_HD Vec2f right() const { return Vec2f{-up.y, up.x} * (mirrored ? -1.0F : 1.0F); }
  VOXSCOPE_HD Vec2f pixel_at(Vec2f place) const {
    return centre + right() * (2 * place.x - 1) + up * (1 - 2 * place.y);
  }
  /// A vector in the crop's axes, in the picture's.
  Vec3f turned(Vec3f vector) const {
    const Vec2f flat = (right() * vector.x - up * vector.y) * (1 / radius());
    return {flat.x, flat.y, vector.z};
  }
  /// False for NaN too.
  bool is_usable() const { return radius() > 1 && radius() + norm(centre) < 1e6F; }
};

VOXSCOPE_HD bool is_in(Size2 frame, Vec2f pixel) {
  const Vec3i cell = floored({pixel.x + 0.5F, pixel.y + 0.5F, 0});
  return whole(frame).contains(cell.x, cell.y);
}

/// Bilinear, from 0 to 255. The edge's pixels repeat.
VOXSCOPE_HD Vec3f colour_near(const Planes<const u8>& frame, Vec2f pixel) {
  const Size2 size = frame.size();
  const float x = clamped(pixel.x, 0.0F, static_cast<float>(size.width - 1));
  const float y = clamped(pixel.y, 0.0F, static_cast<float>(size.height - 1));
  const int left = static_cast<int>(x), right = lesser(left + 1, size.width - 1);
  const int top = static_cast<int>(y), bottom = lesser(top + 1, size.height - 1);
  return mix(mix(frame(left, top).as<float>(), frame(right, top).as<float>(), x - left),
             mix(frame(left, bottom).as<float>(), frame(right, bottom).as<float>(), x - left), y - top);
}

/// The mean colour of a square of about `side` pixels, which keeps noise and fine patterns out.
VOXSCOPE_HD Vec3f colour_around(const Planes<const u8>& frame, Vec2f pixel, float side) {
  if (side < 2) return colour_near(frame, pixel);
  const float reach = side / 4;
  Vec3f sum;
  VOXSCOPE_UNROLL
  for (int corner = 0; corner < 4; ++corner)
    sum = sum + colour_near(frame, pixel + Vec2f{(corner & 1) * 2 - 1.0F, (corner & 2) - 1.0F} * reach);
  return sum * 0.25F;
}

}  // namespace voxscope::people
