#pragma once

#include "core/base/stamp.hpp"
#include "core/frames/volume.hpp"
#include "core/results/segment.hpp"

#include <cstring>
#include <span>
#include <string_view>
#include <vector>

namespace voxscope {

constexpr u32 kMaxObjects = 1U << 24;

/// Doubles as integers in the same order, for atomics. None becomes 0.
VOXSCOPE_HD u64 rank_of(double value) {
  u64 bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return (bits >> 63) != 0 ? ~bits : bits | u64{1} << 63;
}

/// The totals of one object of a volume or an array. All zeros is the empty one.
struct alignas(16) ObjectSums {
  u64 voxels = 0, x = 0, y = 0, z = 0;
  u64 xx = 0, xy = 0, yy = 0;  ///< Only for a single slice.
  double total = 0;
  u64 not_least = 0, greatest = 0;  ///< Ranks of values.
  u32 not_low[3]{}, high[3]{};
  bool operator==(const ObjectSums&) const = default;

  Vec3<double> centroid() const {
    return Vec3<u64>{x, y, z}.as<double>() / thrice(static_cast<double>(voxels));
  }
  /// The first and the last voxel of its box.
  Range<Vec3i> box() const {
    return {Vec3<u32>{~not_low[0], ~not_low[1], ~not_low[2]}.as<int>(),
            Vec3<u32>{high[0], high[1], high[2]}.as<int>()};
  }
};

/// What a volume holds. Row i is the object labeled i + 1.
struct Objects {
  Stamp stamp = 0;
  Range<double> range;  ///< The values selected, automatic ones included.
  std::vector<ObjectSums> rows;
};

/// All that a column can be worked out from.
struct ObjectRow {
  u32 id;
  const ObjectSums& sums;
  const Volume& volume;
};

/// A column of the table of objects, in files, in the window and in the library.
struct ObjectColumn {
  enum class Group { Always, Solid, Flat, Intensity, Real };
  Group group;
  const char* name;
  bool is_whole;
  double (*value)(const ObjectRow&);
  const char* title = nullptr;  ///< In the window. Null: it is not shown there.
  const char* help = "";
};

/// Those that apply, in the order of the files. Real units are for volumes.
std::vector<const ObjectColumn*> object_columns(bool is_solid = true, bool has_values = true,
                                                bool has_spacing = true);

}  // namespace voxscope
