#pragma once

#include <functional>
#include <span>

#include "gpu/device/buffer.hpp"
#include "gpu/voxels/brick_map.hpp"

namespace voxscope {

/// Owns a BrickMap, and grows it.
class BrickSet {
 public:
  /// With `has_values`, each voxel has eight bytes of its own, which start as zeros.
  BrickSet(Device& device, bool has_values) : device_(device), has_values_(has_values) { grow(kFirstBricks); }

  /// Calls `enqueue`, whose kernel claims bricks, and waits for it. Where some have no room, it grows and
  /// throws a Shortfall; or returns false if it cannot, within `budget` bytes and the device's memory.
  bool claim(std::size_t budget, const std::function<void(const BrickMap&)>& enqueue);
  void clear();
  /// Gives an empty set these bricks, in this order, and waits for it. Their values are zeros.
  void restore(std::span<const Vec3i> places, std::span<const u32> solid);

  BrickMap map();
  /// A row for each slot.
  DeviceView<u64> values() { return parts_.values.view(); }
  u32 count() const { return lesser(census_.count, capacity()); }
  std::size_t bytes() const { return count() * brick_bytes(); }

  // In voxels.

  /// The box around all bricks. Its low end suits HashedShape.
  Range<Vec3i> box() const;
  /// The same, cut to what an octree takes around `centre`.
  Range<Vec3i> box_near(Vec3f centre) const;
  /// A box around most of them.
  Range<Vec3f> bulk() const;

 private:
  static constexpr u32 kFirstBricks = 64;

  struct Parts {
    explicit Parts(Device& device) : table(device), values(device), places(device), solid(device) {}

    Buffer<u64> table, values;
    Buffer<Vec3i> places;
    Buffer<u32> solid;
  };

  u32 capacity() const { return parts_.places.extent().x; }
  std::size_t brick_bytes() const;
  void grow(u32 bricks);

  Device& device_;
  bool has_values_;
  Parts parts_{device_};
  Buffer<BrickCensus> device_census_{device_, Size3{1}};
  BrickCensus census_{};
};

}  // namespace voxscope
