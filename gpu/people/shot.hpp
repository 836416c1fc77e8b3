#pragma once

#include "gpu/device/intrinsics.hpp"
#include "gpu/people/crop.hpp"

// The networks attend to one person, so a shot hides the others.

namespace voxscope::people {

/// Where a person's head and trunk are. A mask often spreads onto a neighbour, so these decide between two.
struct Core {
  Vec2f head, hips;
  float metre = 0;  ///< In pixels. 0: there is nobody.

  /// A body's crop is about a metre in radius.
  static Core of(Vec2f head, const Crop& body) { return {head, body.centre, 0.95F * body.radius()}; }

  VOXSCOPE_HD bool has_head_at(Vec2f pixel) const {
    return along(pixel - head, pixel - head) < (0.13F * metre) * (0.13F * metre);
  }

  /// About 1 at the outline of the head or the trunk. It is 0 on the spine, and less within the head, since a
  /// head that has been found is before any trunk.
  VOXSCOPE_HD float distance_to(Vec2f pixel) const {
    constexpr float kHeadMetres = 0.11F, kTrunkMetres = 0.18F, kChest = 0.42F;
    const Vec2f spine = hips - head, from_head = pixel - head;
    const float down = clamped(along(from_head, spine) / greater(along(spine, spine), 1.0F), kChest, 1.0F);
    const float to_head = norm(from_head) / (kHeadMetres * metre);
    return lesser(lesser(to_head, 5 * to_head - 4), norm(from_head - spine * down) / (kTrunkMetres * metre));
  }
};

enum class Hiding : u8 { Bodies, Heads };

/// A crop, and the people who are painted out of it.
struct Shot {
  Crop crop;
  u8 hidden = 0;  ///< Their keys.
  Hiding hiding = Hiding::Bodies;
  Core core{};  ///< Of the one whom it is to show, if that is known.
};

/// Who owns each pixel.
struct Owners {
  DeviceView<const u8> keys;  ///< 0 for nobody, or the bit of a person's slot. Without data: nobody owns any.
  std::array<Core, kMostPeople> cores{};

  /// The keys of all who are there.
  u8 everybody() const {
    u32 present = 0;
    for (int slot = 0; slot < kMostPeople; ++slot) present |= cores.at(slot).metre > 0 ? 1U << slot : 0;
    return static_cast<u8>(present);
  }
  /// A shot of one of them, or of a newcomer to that slot.
  Shot shot_of(int slot, const Crop& crop, const Core& core) const {
    return {crop, static_cast<u8>(everybody() & ~(1U << slot)), Hiding::Bodies, core};
  }

  VOXSCOPE_HD u8 at(Vec2f pixel) const {
    const Vec3i whole = floored({pixel.x + 0.5F, pixel.y + 0.5F, 0});
    return keys.data != nullptr && keys.extent.contains(whole) ? keys(whole.x, whole.y) : 0;
  }
  VOXSCOPE_HD u8 heads_at(Vec2f pixel) const {
    u32 found = 0;
    VOXSCOPE_UNROLL
    for (int slot = 0; slot < kMostPeople; ++slot) found |= cores[slot].has_head_at(pixel) ? 1U << slot : 0;
    return static_cast<u8>(found);
  }

  /// Whether a shot hides a pixel. An outline misses a `fringe` of hair and blur, which goes with it. What
  /// lies clearly nearer the shot's own core stays, or a mask that has spread would go on confirming itself.
  VOXSCOPE_HD bool hides(const Shot& shot, Vec2f pixel, float fringe = 0) const {
    constexpr float kClearly = 0.5F;
    if (shot.hidden == 0) return false;
    if (shot.hiding == Hiding::Heads) return (heads_at(pixel) & shot.hidden) != 0;
    u32 near = at(pixel);
    if (near == 0)
      near = at(pixel + Vec2f{fringe, 0}) | at(pixel - Vec2f{fringe, 0}) | at(pixel + Vec2f{0, fringe}) |
             at(pixel - Vec2f{0, fringe});
    near = (near != 0 ? near : heads_at(pixel)) & shot.hidden;
    if (near == 0) return false;
    const Core& first = cores[lowest_bit(near)];
    return shot.core.metre == 0 || first.distance_to(pixel) < shot.core.distance_to(pixel) + kClearly;
  }
};

}  // namespace voxscope::people
