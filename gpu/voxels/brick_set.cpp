#include "gpu/voxels/brick_set.hpp"

#include <bit>

#include "core/frames/volume.hpp"
#include "gpu/device/retry.hpp"

namespace voxscope {

std::size_t BrickSet::brick_bytes() const {
  return (has_values_ ? BrickMap::kVoxels * sizeof(u64) : 0) + BrickMap::kVoxels / 8 + sizeof(Vec3i) +
         4 * sizeof(u64);
}

BrickMap BrickSet::map() {
  return {parts_.table.data(), static_cast<u32>(parts_.table.extent().x - 1),
          capacity(),          parts_.places.data(),
          parts_.solid.data(), device_census_.data()};
}

void BrickSet::clear() {
  census_ = {};
  device_census_.clear();
  parts_.table.clear();
  parts_.solid.clear();
  parts_.values.clear();
}

void BrickSet::grow(u32 bricks) {
  const auto slots = static_cast<int>(bricks);
  const auto kept = static_cast<int>(count());
  Parts grown(device_);
  const auto carry = [&]<class T>(Buffer<T> Parts::* part, Size3 extent, Rect filled) {
    (grown.*part).resize(extent);
    (grown.*part).clear();
    if (!filled.empty()) copy(device_, (grown.*part).view().crop(filled), (parts_.*part).view().crop(filled));
  };
  carry(&Parts::table, {static_cast<int>(std::bit_ceil(2 * bricks))}, {});
  carry(&Parts::places, {slots}, {0, 0, kept, 1});
  carry(&Parts::solid, {slots * BrickMap::kMaskWords}, {0, 0, kept * BrickMap::kMaskWords, 1});
  if (has_values_) carry(&Parts::values, {BrickMap::kVoxels, slots}, {0, 0, BrickMap::kVoxels, kept});
  census_.count = kept;
  census_.has_overflowed = 0;
  upload(device_, device_census_, packed(&census_, {1}));
  parts_ = std::move(grown);
  for_each(device_, kernels::kBricksRehash, {kept}, RehashBrick{map()});
}

void BrickSet::restore(std::span<const Vec3i> places, std::span<const u32> solid) {
  const auto count = static_cast<int>(places.size());
  grow(greater<u32>(count, kFirstBricks));
  census_.count = count;
  for (const Vec3i place : places) census_.add(place);
  const int words = count * BrickMap::kMaskWords;
  copy(device_, parts_.places.view().crop({0, 0, count, 1}), packed(places.data(), {count}));
  copy(device_, parts_.solid.view().crop({0, 0, words, 1}), packed(solid.data(), {words}));
  upload(device_, device_census_, packed(&census_, {1}));
  for_each(device_, kernels::kBricksRehash, {count}, RehashBrick{map()});
}

bool BrickSet::claim(std::size_t budget, const std::function<void(const BrickMap&)>& enqueue) {
  constexpr u32 kUsualBricks = 4096;
  const auto most = static_cast<u32>(clamped<std::size_t>(budget / brick_bytes(), 1, BrickMap::kNone));

  enqueue(map());
  census_ = download_one(device_, device_census_.data());
  if (census_.has_overflowed == 0) return true;
  if (capacity() >= most) return false;
  try {
    grow(lesser(greater(2 * capacity(), kUsualBricks), most));
  } catch (const DeviceError& error) {
    if (error.kind() != DeviceError::Kind::OutOfMemory) throw;
    return false;
  }
  throw Shortfall();
}

Range<Vec3i> BrickSet::box() const {
  const Range<Vec3f> bricks = census_.bounds.box();
  return {shifted(bricks.low.as<int>(), 1) * kBrickSide,
          (bricks.high.as<int>() + thrice(1)) * BrickMap::kSide};
}

Range<Vec3i> BrickSet::box_near(Vec3f centre) const {
  constexpr std::size_t kMostVoxels = std::size_t{1} << 33;
  const auto [low, high] = box();
  int side = kMaxVolumeSide;
  for (Vec3i size = least_of(high - low, thrice(side)); Size3{size.x, size.y, size.z}.count() > kMostVoxels;)
    size = least_of(size, thrice(side /= 2));
  const Vec3i wanted = least_of(floored(centre) - thrice(side / 2), high - thrice(side - kBrickSide));
  const Vec3i first = greatest_of(low, shifted(wanted, kBrickShift) * kBrickSide);
  return {first, least_of(high, first + thrice(side))};
}

Range<Vec3f> BrickSet::bulk() const {
  constexpr double kDeviations = 1.6;
  const double bricks = greater(count(), 1U);
  const auto end = [&](int axis, double side) {
    const double mean = census_.sums[axis] / bricks;
    const double deviation = std::sqrt(greater(0.0, census_.squares[axis] / bricks - mean * mean));
    return static_cast<float>((mean + 0.5 + side * (kDeviations * deviation + 0.5)) * BrickMap::kSide);
  };
  return {{end(0, -1), end(1, -1), end(2, -1)}, {end(0, 1), end(1, 1), end(2, 1)}};
}

}  // namespace voxscope
