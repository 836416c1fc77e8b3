#pragma once

#include "gpu/segment/foreground/pieces.hpp"

// Moves the cells' outline onto the picture's own edges, at full size.

namespace voxscope::foreground {

inline const NamedKernel kVote{"foreground.vote", "mask", kernels::kTile};

/// The cells round a pixel vote on it, each by how near and how alike it is: joint bilateral
/// upsampling. The result runs from 0 outside to 255 inside.
struct VotePixels {
  Planes<const u8> frame;
  int side;
  DeviceView<const Triple> colours;
  DeviceView<const Zone> zones;
  DeviceView<const u8> votes_before;  ///< Without data at a start.
  DeviceView<u8> votes;

  /// A thread takes the pixels of row `y` in one column of cells.
  VOXSCOPE_HD void operator()(int column, int y) const {
    const Zone zone = zones(column, y / side);
    const int end = lesser((column + 1) * side, votes.extent.x);
    u8* const row = votes.row(y);
    if (!on_edge(zone)) {
      for (int x = column * side; x < end; ++x) row[x] = is_inside(zone) ? 255 : 0;
      return;
    }
    for (int x = column * side; x < end; ++x) {
      const int vote = poll(x, y);
      const int before = votes_before.data != nullptr ? votes_before(x, y) : vote;
      // A close vote leans to the one before, so that noise does not make the outline crawl.
      const int lean = 192 - magnitude(2 * vote - 255) * 3 / 4;
      row[x] = static_cast<u8>(vote + (before - vote) * lean / 256);
    }
  }

  VOXSCOPE_HD int poll(int x, int y) const {
    constexpr int kFine = 8;
    constexpr int kAlike = 12;
    const Vec3i colour = frame(x, y) * kLevel;
    // From the centre of the cell two before the first.
    const Vec2i at{(2 * x + 1) * kFine / (2 * side) + kFine / 2,
                   (2 * y + 1) * kFine / (2 * side) + kFine / 2};
    int inside = 0;
    int all = 0;
    VOXSCOPE_UNROLL
    for (int i = 0; i < 16; ++i) {
      const Vec2i cell{at.x / kFine + i % 4 - 2, at.y / kFine + i / 4 - 2};
      const int near = (2 * kFine - magnitude((cell.x + 1) * kFine - at.x)) *
                       (2 * kFine - magnitude((cell.y + 1) * kFine - at.y));
      const Vec3i gap = *nearest(colours, cell.x, cell.y) - colour;
      const int unlike = kAlike + (magnitude(gap.x) + magnitude(gap.y) + magnitude(gap.z)) / (2 * kLevel);
      const int weight = (near << 18) / (unlike * unlike);
      all += weight;
      if (is_inside(nearest(zones, cell.x, cell.y))) inside += weight;
    }
    return static_cast<int>(static_cast<u32>(inside) * 255 / static_cast<u32>(all));
  }
};

inline const NamedKernel kMask{"foreground.mask", "mask", kernels::kTile};

/// Takes the mean vote round each pixel, which leaves no specks along the outline, and adds the people.
struct WriteMask {
  int side;
  DeviceView<const Zone> zones;
  DeviceView<const u8> votes;
  DeviceView<const u8> people;  ///< Without data if there are none.
  DeviceView<u8> mask;

  VOXSCOPE_HD u8 or_person(bool is_object, int x, int y) const {
    return is_object || (people.data != nullptr && people(x, y) != 0) ? 1 : 0;
  }

  /// A thread takes the pixels of row `y` in one column of cells.
  VOXSCOPE_HD void operator()(int column, int y) const {
    const Zone zone = zones(column, y / side);
    const int first = column * side;
    const int end = lesser(first + side, mask.extent.x);
    u8* const row = mask.row(y);
    if (!on_edge(zone)) {
      for (int x = first; x < end; ++x) row[x] = or_person(is_inside(zone), x, y);
      return;
    }
    const int reach = divide_up(side, 2);
    const auto sum_down = [&](int x) {
      int sum = 0;
      for (int step = -reach; step <= reach; ++step) sum += nearest(votes, x, y + step);
      return sum;
    };
    int sum = 0;
    for (int x = first - reach; x < first + reach; ++x) sum += sum_down(x);
    for (int x = first; x < end; ++x) {
      sum += sum_down(x + reach);
      row[x] = or_person(2 * sum > 255 * (2 * reach + 1) * (2 * reach + 1), x, y);
      sum -= sum_down(x - reach);
    }
  }
};

}  // namespace voxscope::foreground
