#pragma once

#include "gpu/segment/run_forest.hpp"

namespace voxscope {

// Labeling a binary volume. Its slices are labeled as one tall picture whose links stop at each slice's top,
// and then joined to the slices before them.

namespace kernels {
inline const NamedKernel kLabelSlices{"label.slices", "label", {16, 8}};
}

/// A word's members, and those of the words one pixel to its left and to its right. Zeros unless `exists`.
struct ShiftedBits {
  u32 left = 0, centre = 0, right = 0;

  VOXSCOPE_HD ShiftedBits(const Words& words, u32 word, int column, bool exists = true) {
    if (!exists) return;
    centre = words.members[word];
    left = centre << 1 | (column > 0 ? words.members[word - 1] >> 31 : 0);
    right = centre >> 1 | (column + 1 < words.across ? words.members[word + 1] << 31 : 0);
  }
};

/// Finds a word's runs and its links within the slice.
struct LinkBits {
  Words words;
  int height;
  bool diagonals;

  VOXSCOPE_HD void operator()(int column, int y, int z) const {
    const u32 word = (z * height + y) * words.across + column;
    const ShiftedBits own(words, word, column);
    const ShiftedBits above(words, word - words.across, column, y > 0);
    const u32 left = own.centre & own.left;
    const u32 up = own.centre & above.centre;
    const u32 slopes = diagonals ? own.centre & ~up : 0;
    words.starts[word] = own.centre & (~left | 1U);
    words.links[word] = {left & 1U, slopes & above.left & ~own.left, up & ~(own.left & above.left),
                         slopes & above.right & ~own.right};
  }
};

/// Unites a word's runs with those of the slice before, less the unions that others imply.
struct JoinSlices {
  Words words;
  RunForest<true> forest;
  int height;
  int connectivity;

  VOXSCOPE_HD void operator()(int column, int y, int z) const {
    const u32 slice = height * words.across;
    const u32 word = (z + 1) * slice + y * words.across + column;
    if (words.members[word] == 0) return;
    const ShiftedBits own(words, word, column);
    const ShiftedBits behind(words, word - slice, column);
    const u32 both_above =
        y > 0 ? words.members[word - words.across] & words.members[word - slice - words.across] : 0;
    join(word, word - slice, 0, own.centre & behind.centre & ~(own.left & behind.left) & ~both_above);

    // Two voxels that meet at a slant are joined through a third if either has one straight across.
    const u32 bare = connectivity > 6 ? own.centre & ~behind.centre : 0;
    for (int down = -1; down <= 1 && bare != 0; ++down) {
      if (y + down < 0 || y + down >= height) continue;
      const u32 row = word + down * words.across;
      const ShiftedBits near(words, row, column);
      const ShiftedBits far(words, row - slice, column);
      join(word, row - slice, 0, bare & far.centre & ~near.centre);
      if (down != 0 && connectivity < 26) continue;
      join(word, row - slice, -1, bare & far.left & ~near.left);
      join(word, row - slice, 1, bare & far.right & ~near.right);
    }
  }

  VOXSCOPE_HD void join(u32 word, u32 partner, int step, u32 pixels) const {
    for (; pixels != 0; pixels &= pixels - 1) {
      const int pixel = lowest_bit(pixels);
      const u32 other = partner + ((pixel + step) >> 5);
      unite(forest, run_at(word, words.starts[word], pixel),
            run_at(other, words.starts[other], (pixel + step) & 31));
    }
  }
};

}  // namespace voxscope
