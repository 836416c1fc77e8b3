#pragma once

#include "gpu/device/for_each.hpp"
#include "gpu/device/intrinsics.hpp"
#include "gpu/segment/ranks.hpp"

namespace voxscope {

// Each pixel climbs to a peak of the distances. A peak that rises too little above its highest saddle then
// joins what lies across that saddle, in rounds that each leave at most half of such peaks.

namespace kernels {
inline const NamedKernel kClimb{"basins.climb", "basins", kTile};
inline const NamedKernel kJoinBasins{"basins.join", "basins", kLine};
inline const NamedKernel kRankBasins{"basins.rank", "basins", kLine, kOneLine};
inline const NamedKernel kWriteBasins{"basins.write", "basins", kTile};
}  // namespace kernels

/// A pixel is known by its index in the padded rows of `heights`.
struct Basins {
  DeviceView<const u8> mask;
  DeviceView<const u32> heights;  ///< 0 for background.
  int stride;
  u32 pulls;     ///< Four bits for each x + 2 y + 4 z of a step: 7 over its length, or 0 if it joins nothing.
  u32 dip;       ///< How far a peak must rise above its saddle to stand alone.
  u32* parents;  ///< Towards the highest peak of the pixel's segment.
  u64* claims;   ///< Of such a peak: its highest saddle and the peak across that, and in the end its first
                 ///< pixel.

  VOXSCOPE_HD u32 index_of(int x, int y, int z) const { return (z * heights.extent.y + y) * stride + x; }

  /// A CPU shortens the whole path, or every pixel of a large object would walk all the way to its peak. A
  /// GPU's threads climb together, and would contend for the path.
  VOXSCOPE_HD u32 root_of(u32 pixel) const {
    u32 parent = atomic_read(parents + pixel);
    for (u32 above = 0; (above = atomic_read(parents + parent)) != parent; parent = above) {
      atomic_write(parents + pixel, above);
#ifndef __CUDA_ARCH__
      pixel = parent;
#endif
    }
    return parent;
  }

  /// Visits the joined neighbours with their pull: all, or those later in raster order.
  template <bool kAll, class Visit>
  VOXSCOPE_HD void around(int x, int y, int z, const Visit& visit) const {
    const u8 key = mask(x, y, z);
    const auto in_slice = [&](int slice, u32 own_pulls, int first_cell) {
      const u32 middle = index_of(x, y, slice);
      const u8* const keys = &mask(x, y, slice);
      VOXSCOPE_UNROLL
      for (int cell = 0; cell < 9; ++cell) {
        const int across = cell % 3 - 1, down = cell / 3 - 1;
        const int pull = own_pulls >> ((across == 0 ? 0 : 4) + (down == 0 ? 0 : 8)) & 15U;
        if (cell < first_cell || pull == 0 || !heights.extent.contains({x + across, y + down, 0})) continue;
        const u32 other = middle + down * stride + across;
        if (heights[other] != 0 && keys[down * static_cast<int>(mask.pitch) + across] == key)
          visit(other, pull);
      }
    };
    if (kAll && z > 0) in_slice(z - 1, pulls >> 16, 0);
    in_slice(z, pulls, kAll ? 0 : 5);
    if (z + 1 < heights.extent.z) in_slice(z + 1, pulls >> 16, 0);
  }

  /// Visits each pair of peaks that meet at a pixel over a saddle that is shallow for either.
  template <class Visit>
  VOXSCOPE_HD void saddles(int x, int y, int z, const Visit& visit) const {
    const u32 own = root_of(index_of(x, y, z));
    around<false>(x, y, z, [&](u32 pixel, int /*pull*/) {
      const u32 other = root_of(pixel);
      const u32 saddle = lesser(heights(x, y, z), heights[pixel]);
      if (other != own && lesser(heights[own], heights[other]) - saddle < dip) visit(own, other, saddle);
    });
  }
};

/// Points each pixel up its steepest slope. On a level it points to an earlier pixel.
struct Climb {
  Basins basins;

  VOXSCOPE_HD void operator()(int x, int y, int z) const {
    const u32 height = basins.heights(x, y, z);
    const u32 pixel = basins.index_of(x, y, z);
    if (height == 0) return;
    u32 parent = pixel;
    int steepest = -1;
    basins.around<true>(x, y, z, [&](u32 other, int pull) {
      const int slope = static_cast<int>(basins.heights[other] - height) * pull;
      if (slope > steepest && (slope > 0 || other < pixel)) steepest = slope, parent = other;
    });
    basins.parents[pixel] = parent;
  }
};

struct ReachPeak {
  Basins basins;
  VOXSCOPE_HD void operator()(int x, int y, int z) const {
    if (basins.heights(x, y, z) != 0) basins.root_of(basins.index_of(x, y, z));
  }
};

/// Lists the pixels that the rounds need: the peaks, and those on shallow saddles.
struct ListRidges {
  Basins basins;
  u32 *list, *count;

  VOXSCOPE_HD void operator()(int x, int y, int z) const {
    if (basins.heights(x, y, z) == 0) return;
    const u32 pixel = basins.index_of(x, y, z);
    bool is_needed = basins.root_of(pixel) == pixel;
    basins.saddles(x, y, z, [&](u32 /*own*/, u32 /*other*/, u32 /*saddle*/) { is_needed = true; });
    if (!is_needed) return;
    basins.claims[pixel] = 0;
    list[atomic_add(count, 1U)] = pixel;
  }
};

struct JoinBasins {
  enum class Step { Claim, Join, MarkFirst };
  Basins basins;
  const u32* list;
  Step step;
  u32* firsts;  ///< A bit for each pixel.

  VOXSCOPE_HD void operator()(u32 entry) const {
    const u32 pixel = list[entry];
    if (step == Step::Claim) {
      const auto at = static_cast<int>(pixel);
      const int row = at / basins.stride, rows = basins.heights.extent.y;
      basins.saddles(at % basins.stride, row % rows, row / rows, [&](u32 own, u32 other, u32 saddle) {
        claim(own, other, saddle);
        claim(other, own, saddle);
      });
    } else if (step == Step::Join) {
      join(pixel);
    } else if (basins.parents[pixel] == pixel) {
      const auto first = static_cast<u32>(~basins.claims[pixel]);
      atomic_or(firsts + first / 32, 1U << first % 32);
    }
  }

  VOXSCOPE_HD void claim(u32 peak, u32 across, u32 saddle) const {
    if (basins.heights[peak] - saddle < basins.dip)
      raise_to(basins.claims + peak, u64{saddle} << 32 | across);
  }

  VOXSCOPE_HD void join(u32 low) const {
    if (basins.claims[low] == 0) return;
    auto high = static_cast<u32>(basins.claims[low]);
    basins.claims[low] = 0;
    while (true) {
      const u32 one = basins.root_of(low);
      const u32 other = basins.root_of(high);
      const bool is_higher = basins.heights[one] > basins.heights[other] ||
                             (basins.heights[one] == basins.heights[other] && one < other);
      low = is_higher ? other : one;
      high = is_higher ? one : other;
      if (low == high || atomic_swap_if(basins.parents + low, low, high) == low) return;
    }
  }
};

struct FindFirstPixel {
  Basins basins;

  VOXSCOPE_HD void operator()(int x, int y, int z) const {
    if (basins.heights(x, y, z) == 0) return;
    const u32 pixel = basins.index_of(x, y, z);
    const u32 root = basins.root_of(pixel);
    const auto is_joined = [&](u32 other) {
      return basins.heights[other] != 0 && basins.root_of(other) == root;
    };
    if ((x > 0 && is_joined(pixel - 1)) || (y > 0 && is_joined(pixel - basins.stride))) return;
    raise_to(basins.claims + root, ~u64{pixel});
  }
};

struct ChooseFirsts {
  const u32* firsts;
  VOXSCOPE_HD u32 operator()(u32 word) const { return firsts[word]; }
};

struct WriteBasins {
  Basins basins;
  Ranks ranks;
  DeviceView<u32> labels;

  VOXSCOPE_HD void operator()(int x, int y, int z) const {
    const u32 pixel = basins.index_of(x, y, z);
    labels(x, y, z) = basins.heights(x, y, z) == 0
                          ? 0
                          : ranks.number_of(static_cast<u32>(~basins.claims[basins.root_of(pixel)]));
  }
};

}  // namespace voxscope
