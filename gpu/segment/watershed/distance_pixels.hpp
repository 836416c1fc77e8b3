#pragma once

#include "gpu/device/for_each.hpp"
#include "gpu/segment/links.hpp"

namespace voxscope {

// The exact Euclidean distance from each pixel to the background, first along its row and then across the
// rows and the slices. As in SciPy, what lies beyond the edges is not background.

namespace kernels {
inline const NamedKernel kDistanceRows{"distance.rows", "basins", {32, 4}};
inline const NamedKernel kDistanceColumns{"distance.columns", "basins", kTile};
}  // namespace kernels

/// Further than any frame is wide, and small enough that two squares add up in 32 bits.
constexpr int kNoBackground = 1 << 15;
constexpr int kBandRows = 16;
/// Distances are heights in these steps a pixel.
constexpr int kHeightOne = 64;

/// A bit for each background pixel.
struct FindGaps {
  DeviceView<const u8> mask;
  Rect area;
  DeviceView<u32> gaps;

  VOXSCOPE_HD void operator()(int word, int y, int z) const {
    const int x = word * kWordPixels;
    const u32 zeros = alike(Pack<u8, kWordPixels>::load(mask.row(y, z) + x), {}, u8{0});
    gaps(word, y, z) = y >= area.top && y < area.bottom() ? zeros & columns_in(area, x) : 0;
  }
};

struct RowDistances {
  static constexpr int kSpan = 8;
  DeviceView<const u32> gaps;
  DeviceView<u16> distances;

  VOXSCOPE_HD void operator()(int span, int y, int z) const {
    const u32* row = gaps.row(y, z);
    const int word = span * kSpan / kWordPixels;
    int left = word - 1;
    int right = word + 1;
    while (left >= 0 && row[left] == 0) --left;
    while (right < gaps.extent.x && row[right] == 0) ++right;
    // The nearest gaps in other words, as columns of this one.
    const int before = left < 0 ? -kNoBackground : (left - word) * kWordPixels + highest_bit(row[left]);
    const int after =
        right == gaps.extent.x ? 2 * kNoBackground : (right - word) * kWordPixels + lowest_bit(row[right]);
    Pack<u16, kSpan> found;
    VOXSCOPE_UNROLL
    for (int i = 0; i < kSpan; ++i) {
      const int x = span * kSpan % kWordPixels + i;
      const u32 behind = row[word] << (31 - x);
      const u32 ahead = row[word] >> x;
      found.at[i] = lesser(kNoBackground, lesser(behind != 0 ? 31 - highest_bit(behind) : x - before,
                                                 ahead != 0 ? lowest_bit(ahead) : after - x));
    }
    found.store(distances.row(y, z) + span * kSpan);
  }
};

/// Joins the distances along one more axis, in time that is linear in the line's length: each voxel is a
/// parabola, and their lower envelope is the answer (Meijster, Roerdink and Hesselink, 2000).
struct LowerEnvelope {
  DeviceView<const u16> along_rows;  ///< For the pass along y.
  DeviceView<const u32> squares;     ///< For the pass along z. Otherwise without data.
  DeviceView<u32> to, stack;
  Rect area;
  Vec3i steps;        ///< A voxel's sides.
  float height_step;  ///< Of one unit of those. 0: the result stays squared.

  VOXSCOPE_HD void operator()(int x, int other) const {
    const bool is_across = squares.data != nullptr;
    const auto at = [&](const auto& grid, int place) -> auto& {
      return is_across ? grid(x, other, place) : grid(x, place, other);
    };
    const i64 step = is_across ? steps.z : steps.y;
    const auto parabola = [&](int site, i64 place) {
      const i64 along = is_across ? 0 : i64{at(along_rows, site)} * steps.x;
      const i64 least = is_across ? i64{at(squares, site)} : lesser<i64>(along * along, INT32_MAX);
      return least + (place - site) * (place - site) * step * step;
    };
    // An entry of the stack is a site, and the first place at which it is the nearest.
    const int length = is_across ? to.extent.z : to.extent.y;
    int top = -1, site = 0, start = 0;
    const auto pop = [&] {
      if (--top >= 0) site = at(stack, top) >> 16, start = at(stack, top) & 0xFFFFU;
    };
    for (int next = 0; next < length; ++next) {
      while (top >= 0 && parabola(site, start) > parabola(next, start)) pop();
      const i64 from =
          top < 0 ? 0 : 1 + (parabola(next, 0) - parabola(site, 0)) / (2 * step * step * (next - site));
      if (from >= length) continue;
      site = next, start = static_cast<int>(from);
      at(stack, ++top) = static_cast<u32>(site) << 16 | start;
    }
    for (int place = length - 1; place >= 0; --place) {
      const auto square = static_cast<u32>(is_across || area.contains(x, place) ? parabola(site, place) : 0);
      at(to, place) =
          height_step > 0 ? static_cast<u32>(sqrtf(static_cast<float>(square)) * height_step) : square;
      if (place == start) pop();
    }
  }
};

// One picture has too few columns to keep a GPU busy with envelopes, so there each pixel searches its column.

/// The least row distance in a band of each column, by which a search passes over the band.
struct BandMinima {
  DeviceView<const u16> distances;
  DeviceView<u16> minima;

  VOXSCOPE_HD void operator()(int x, int band) const {
    u16 least = kNoBackground;
    VOXSCOPE_UNROLL
    for (int row = 0; row < kBandRows; ++row)
      least = lesser(least, distances(x, lesser(band * kBandRows + row, distances.extent.y - 1)));
    minima(x, band) = least;
  }
};

struct ColumnSearch {
  DeviceView<const u16> distances, minima;
  Rect area;
  DeviceView<u32> heights;

  VOXSCOPE_HD static u32 squared(int across, int down) { return across * across + down * down; }

  VOXSCOPE_HD void operator()(int x, int y) const {
    u32 best = area.contains(x, y) ? squared(distances(x, y), 0) : 0;
    if (best > 1) {
      // A bound from the bands alone comes first, so that few need their rows read.
      over_bands(y, best, [&](int band, int nearest) {
        best = lesser(best, squared(minima(x, band), nearest + kBandRows - 1));
      });
      over_bands(y, best, [&](int band, int nearest) {
        if (squared(minima(x, band), nearest) >= best) return;
        VOXSCOPE_UNROLL
        for (int i = 0; i < kBandRows; ++i) {
          const int row = lesser(band * kBandRows + i, distances.extent.y - 1);
          best = lesser(best, squared(distances(x, row), row - y));
        }
      });
    }
    heights(x, y) = static_cast<u32>(sqrtf(static_cast<float>(best)) * kHeightOne);
  }

  /// Visits bands outwards with the rows to their nearest edge, for as long as one could beat `best`.
  template <class Visit>
  VOXSCOPE_HD void over_bands(int y, const u32& best, const Visit& visit) const {
    const int own = y / kBandRows;
    visit(own, 0);
    for (int step = 1;; ++step) {
      const int up = y + 1 - (own - step + 1) * kBandRows;
      const int down = (own + step) * kBandRows - y;
      const bool goes_up = step <= own && squared(0, up) < best;
      const bool goes_down = own + step < minima.extent.y && squared(0, down) < best;
      if (!goes_up && !goes_down) return;
      if (goes_up) visit(own - step, up);
      if (goes_down) visit(own + step, down);
    }
  }
};

}  // namespace voxscope
