#pragma once

#include "gpu/device/intrinsics.hpp"
#include "gpu/scenes/figures/rain/drops.hpp"

// In a tick each drop plans a move of at most one cell and bids for it, and then the highest bids are
// granted. All of it is in integers and no order matters, so every run on either backend gives the same rain.

namespace voxscope::rain {

constexpr int kTicksPerSecond = 120;
constexpr int kMostTicksPerFrame = 24;
constexpr int kTicksPerLife = 16;  ///< One unit of a drop's life.
constexpr int kCellBits = 24;      ///< Of a cell's number in a bid.

/// Bits that look random, and depend on nothing else.
VOXSCOPE_HD u32 dice(Vec3i cell, u32 tick) {
  u32 bits = tick;
  for (int axis = 0; axis < 3; ++axis) {
    bits = (bits ^ bits >> 15) * 0x2C1B3C6DU + static_cast<u32>(cell[axis]);
    bits = (bits ^ bits >> 13) * 0x297A2D39U;
  }
  return bits ^ bits >> 16;
}

/// Up to `most` across and in depth.
VOXSCOPE_HD Vec3i scatter(u32 bits, int most) {
  return {(static_cast<int>(bits & 255U) - 128) * most / 128, 0,
          (static_cast<int>(bits >> 8 & 255U) - 128) * most / 128};
}

struct Field {
  DeviceView<Drop> drops;
  DeviceView<u8> solid;    ///< 1 in a figure.
  DeviceView<Drop> plans;  ///< Their offsets may lie in the next cell.
  DeviceView<u32> bids;
  bool has_floor;
  u32 tick = 0;   ///< Since the rain began.
  u32 round = 0;  ///< Of this frame, from 1. It outbids all earlier ones, so bids are cleared once per frame.

  VOXSCOPE_HD bool is_solid(Vec3i at) const {
    return drops.extent.contains(at) && solid(at.x, at.y, at.z) != 0;
  }
  VOXSCOPE_HD Drop drop_in(Vec3i at) const {
    return drops.extent.contains(at) ? drops(at.x, at.y, at.z) : Drop{};
  }
  /// The floor, the wall or the top. Drops that cross any other side are gone.
  VOXSCOPE_HD bool is_bound(Vec3i at) const {
    return (at.y < 0 && has_floor) || at.z < 0 || at.y >= drops.extent.y;
  }
  VOXSCOPE_HD bool is_free(Vec3i at) const { return !is_bound(at) && !is_solid(at) && !drop_in(at).exists(); }

  VOXSCOPE_HD u32 bid_from(Vec3i at) const {
    return round << kCellBits | static_cast<u32>((at.z * drops.extent.y + at.y) * drops.extent.x + at.x);
  }
  VOXSCOPE_HD static Vec3i step_of(const Drop& plan) {
    const auto cells = [](int offset) { return offset < 0 ? -1 : offset / Drop::kCell; };
    return {cells(plan.offset.x), cells(plan.offset.y), cells(plan.offset.z)};
  }
};

struct PlanMove {
  Field field;

  VOXSCOPE_HD void operator()(int x, int y, int z) const {
    const Drop drop = field.drops(x, y, z);
    if (!drop.exists()) return;
    const Vec3i cell{x, y, z};
    const bool is_buried = field.is_solid(cell);
    Vec3i velocity =
        is_buried ? way_out(cell) : jostled(cell, drop.velocity.as<int>() - Vec3i{0, kGravity, 0});
    velocity = greatest_of(least_of(velocity, thrice(Drop::kCell - 1)), thrice(1 - Drop::kCell));
    Vec3i offset = drop.offset.as<int>() + velocity, target = cell;
    for (int turn = 1; turn <= 3; ++turn) {
      const int axis = turn % 3,
                beyond = offset[axis] < 0 ? offset[axis] : greater(offset[axis] - Drop::kCell + 1, 0);
      if (beyond == 0) continue;
      const Vec3i way = on_axis(axis, beyond < 0 ? -1 : 1), next = target + way;
      const Drop other = field.drop_in(next);
      if (!field.is_bound(next) && !other.exists() && (is_buried || !field.is_solid(next))) {
        target = next;
        continue;
      }
      offset = offset - on_axis(axis, beyond);
      velocity = rebound(target, way, velocity, other);
    }
    field.plans(x, y, z) = {drop.colour, offset.as<std::int16_t>(), velocity.as<std::int16_t>()};
    if (target != cell && field.drops.extent.contains(target))
      atomic_max(&field.bids(target.x, target.y, target.z), field.bid_from(cell));
  }

 private:
  static constexpr int kGravity = 9;
  static constexpr int kSlow = 120;  ///< Below this speed nothing bounces.

  /// Up, and then the four level ways.
  VOXSCOPE_HD static Vec3i way_of(int index) {
    return index == 0 ? Vec3i{0, 1, 0} : on_axis(index < 3 ? 0 : 2, index % 2 * 2 - 1);
  }

  /// A figure has moved in on the drop. The deeper it lies, the faster that was, and the harder it is thrown.
  VOXSCOPE_HD Vec3i way_out(Vec3i cell) const {
    constexpr int kDeepest = 6;
    for (int depth = 1; depth <= kDeepest; ++depth) {
      for (int index = 0; index < 5; ++index) {
        const Vec3i there = cell + way_of(index) * depth;
        if (!field.is_bound(there) && !field.is_solid(there))
          return (way_of(index) * 4 + Vec3i{0, index > 0 ? 1 : 0, 0}) * (50 * depth);
      }
    }
    return {0, Drop::kCell, 0};
  }

  /// Neighbours that run into a drop pass their speed on, so a hand sweeps a whole pile.
  VOXSCOPE_HD Vec3i jostled(Vec3i cell, Vec3i velocity) const {
    for (int index = 0; index < 5; ++index) {
      const Vec3i way = way_of(index), from = cell - way;
      const Drop other = field.drop_in(from);
      if (!other.exists()) continue;
      const int push = dot(field.is_solid(from) ? way_out(from) : other.velocity.as<int>(), way) * 3 / 4;
      if (push > kSlow) velocity = velocity + way * greater(push - dot(velocity, way), 0);
    }
    return velocity;
  }

  /// The velocity after running along `way` into a figure, a bound or `other`.
  VOXSCOPE_HD Vec3i rebound(Vec3i cell, Vec3i way, Vec3i velocity, const Drop& other) const {
    const int impact = greater(dot(velocity - other.velocity.as<int>(), way), 0);
    velocity = velocity - way * (impact + (impact < kSlow ? 0 : impact * (other.exists() ? 1 : 4) / 16));
    if (way.y >= 0) return velocity;

    const u32 bits = dice(cell, field.tick);
    velocity = {velocity.x * 3 / 4, velocity.y, velocity.z * 3 / 4};
    const auto falls_towards = [&](Vec3i side) {
      return field.is_free(cell + side) && field.is_free(cell + side + way);
    };
    if (impact >= kSlow) {
      for (int index = 1; index < 5; ++index)
        if (falls_towards(way_of(index))) velocity = velocity + way_of(index) * (impact / 24);
      return velocity + scatter(bits, impact / 10);
    }
    // A pile is no steeper than a staircase.
    const Vec3i side = way_of(1 + static_cast<int>(bits % 4));
    return other.exists() && falls_towards(side) ? velocity + side * kSlow : velocity;
  }
};

struct GrantMove {
  Field field;

  VOXSCOPE_HD void operator()(int x, int y, int z) const {
    const Vec3i cell{x, y, z};
    Drop& drop = field.drops(x, y, z);
    if (const u32 bid = field.bids(x, y, z); bid >> kCellBits == field.round) {
      const Vec3i from = position_in(field.drops.extent, static_cast<int>(bid % (1U << kCellBits)));
      drop = field.plans(from.x, from.y, from.z);
      drop.offset = (drop.offset.as<int>() - (cell - from) * Drop::kCell).as<std::int16_t>();
    } else if (drop.exists()) {
      drop = staying(cell);
    } else {
      if (y == field.drops.extent.y - 1) drop = newborn(cell);
      return;
    }
    if (drop.exists() && field.tick % kTicksPerLife == 0) --drop.colour.alpha;
  }

 private:
  VOXSCOPE_HD Drop staying(Vec3i cell) const {
    Drop plan = field.plans(cell.x, cell.y, cell.z);
    const Vec3i target = cell + Field::step_of(plan);
    if (!field.drops.extent.contains(target) ||
        field.bids(target.x, target.y, target.z) == field.bid_from(cell))
      return {};
    plan.offset =
        greatest_of(least_of(plan.offset.as<int>(), thrice(Drop::kCell - 1)), {}).as<std::int16_t>();
    return plan;
  }

  /// Most fall on the figures, so that the air before them stays clear.
  VOXSCOPE_HD Drop newborn(Vec3i cell) const {
    constexpr u32 kOneInOverFigures = 256, kOneInElsewhere = 4096;
    const u32 bits = dice(cell, field.tick);
    if (bits % kOneInOverFigures != 0) return {};
    bool falls = bits % kOneInElsewhere == 0;
    for (int y = 0; y < cell.y && !falls; ++y) falls = field.is_solid({cell.x, y, cell.z});
    if (!falls) return {};
    constexpr u32 kColours[]{0xFF4058, 0xFF9420, 0xFFDC30, 0x48D860, 0x28B4FF, 0xB068FF};
    const u32 rgb = kColours[(bits >> 12) % 6];
    return {{static_cast<u8>(rgb >> 16), static_cast<u8>(rgb >> 8), static_cast<u8>(rgb),
             static_cast<u8>(110 + (bits >> 26))},
            thrice<std::int16_t>(Drop::kCell / 2),
            {0, -200, 0}};
  }
};

}  // namespace voxscope::rain
