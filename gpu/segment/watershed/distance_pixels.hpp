#pragma once

#include "gpu/device/for_each.hpp"
#include "gpu/segment/links.hpp"

namespace voxscope {

// The exact Euclidean distance from each pixel to the background, first along its row and then across the
// rows. As in SciPy, what lies beyond the edges is not background.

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

  VOXSCOPE_HD void operator()(int word, int y) const {
    const int x = word * kWordPixels;
    const u32 zeros = alike(Pack<u8, kWordPixels>::load(mask.row(y) + x), {}, u8{0});
    gaps(word, y) = y >= area.top && y < area.bottom() ? zeros & columns_in(area, x) : 0;
  }
};

struct RowDistances {
  static constexpr int kSpan = 8;
  DeviceView<const u32> gaps;
  DeviceView<u16> distances;

  VOXSCOPE_HD void operator()(int span, int y) const {
    const u32* row = gaps.row(y);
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
    found.store(distances.row(y) + span * kSpan);
  }
};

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
