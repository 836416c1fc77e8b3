#pragma once

#include "core/settings/colour_space.hpp"
#include "gpu/voxels/brick_map.hpp"

// A truncated signed distance field (TSDF) with colours (Newcombe et al., 2011). Positions and distances are
// in voxels, whose centres lie at halves.

namespace voxscope {

/// Saved worlds hold these as they are.
struct alignas(8) FieldVoxel {
  static constexpr float kPerVoxel = 2048;

  std::int16_t stored_distance;  ///< Positive in front of the surface.
  u16 weight;                    ///< 0: never seen.
  u32 stored_colour;             ///< 10 bits a channel under a top bit, or 0 if it has none yet.

  VOXSCOPE_HD float distance() const { return static_cast<float>(stored_distance) / kPerVoxel; }
  /// Whether the surface runs through it.
  VOXSCOPE_HD bool is_solid() const { return stored_colour != 0 && fabsf(distance()) <= 0.75F; }
  VOXSCOPE_HD Vec3f colour() const {
    return Vec3<u32>{stored_colour >> 20 & 1023, stored_colour >> 10 & 1023, stored_colour & 1023}
               .as<float>() *
           (1.0F / 1023);
  }
  VOXSCOPE_HD void set_colour(Vec3f colour) {
    const Vec3<u32> steps = (colour * 1023 + thrice(0.5F)).as<u32>();
    stored_colour = 1U << 31 | steps.x << 20 | steps.y << 10 | steps.z;
  }
};

/// The field between its voxels.
struct FieldSample {
  bool is_known = false;
  float distance = 0;
  Vec3f gradient{}, colour{};
};

struct Field {
  BrickMap map;
  FieldVoxel* voxels;

  VOXSCOPE_HD FieldVoxel* brick(u32 slot) const { return voxels + std::size_t{slot} * BrickMap::kVoxels; }
};

/// Reads a field. It remembers the latest brick, since the next voxel is mostly in it too.
class FieldReader {
 public:
  /// Positions count from `origin`, so that floats stay exact however far away that is.
  VOXSCOPE_HD explicit FieldReader(const Field& field, Vec3i origin = {}) : field_(field), origin_(origin) {}

  VOXSCOPE_HD FieldVoxel voxel(Vec3i at) {
    at = at + origin_;
    if (const Vec3i brick = shifted(at, BrickMap::kShift);
        brick.x != brick_.x || brick.y != brick_.y || brick.z != brick_.z) {
      brick_ = brick;
      slot_ = field_.map.find(brick);
    }
    return slot_ != BrickMap::kNone ? field_.brick(slot_)[BrickMap::index_of(at)] : FieldVoxel{};
  }

  /// Known only where all eight voxels around it have been seen near a surface.
  VOXSCOPE_HD FieldSample sample(Vec3f at) {
    const Vec3i first = floored(at - thrice(0.5F));
    const Vec3f part = at - thrice(0.5F) - first.as<float>();
    FieldSample sum{true};
    VOXSCOPE_UNROLL
    for (int corner = 0; corner < 8; ++corner) {
      const Vec3i side{corner & 1, corner >> 1 & 1, corner >> 2};
      const FieldVoxel own = voxel(first + side);
      if (own.stored_colour == 0) return {};
      const Vec3f sign = side.as<float>() * 2 - thrice(1.0F);
      const Vec3f share = thrice(0.5F) + sign * (part - thrice(0.5F));
      const float weight = share.x * share.y * share.z;
      sum.distance += weight * own.distance();
      sum.colour = sum.colour + own.colour() * weight;
      sum.gradient = sum.gradient +
                     sign * Vec3f{share.y * share.z, share.x * share.z, share.x * share.y} * own.distance();
    }
    return sum;
  }

 private:
  const Field& field_;
  Vec3i origin_;
  Vec3i brick_{1 << 30, 0, 0};
  u32 slot_ = BrickMap::kNone;
};

}  // namespace voxscope
