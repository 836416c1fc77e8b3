#pragma once

#include "gpu/labeling/sums.hpp"
#include "gpu/labeling/union_find.hpp"

// One round of merging: every segment joins the larger neighbour that adds the least squared error
// to the poster (Ward's cost), if that is under the round's limit. Choosing only among larger
// neighbours keeps two large segments from being joined through a speck between them.

namespace voxscope {

/// Row i belongs to label i + 1.
struct MergeTables {
  static constexpr bool kShared = true;
  static constexpr u64 kNoChoice = ~u64{0};

  /// What the neighbours of a row need to know, in one load.
  struct alignas(16) Look {
    u32 root;
    u32 area;
    u32 colour;  ///< The mean in quarter levels, 10 bits a channel.
  };

  ColourSums* sums;
  u32* parents;
  Look* looks;
  u64* choices;  ///< Cost, then row: the least is the cheapest, with ties to the lower label.
  RowCount count;

  VOXSCOPE_HD u32* slot(u32 row) const { return parents + row; }
};

struct PrepareLooks {
  MergeTables tables;
  WhiteLevel white;
  bool first_round;

  VOXSCOPE_HD void operator()(u32 row) const {
    if (first_round) tables.parents[row] = row;
    const u32 root = tables.parents[row];
    const ColourSums sums = tables.sums[root];
    const float scale = 1020 / (static_cast<float>(sums.area) * static_cast<float>(white.value()));
    const auto mean = [scale](u64 sum) {
      return static_cast<u32>(rintf(lesser(static_cast<float>(sum) * scale, 1020)));
    };
    tables.looks[row] = {root, static_cast<u32>(sums.area),
                         mean(sums.red) | mean(sums.green) << 10 | mean(sums.blue) << 20};
    tables.choices[row] = MergeTables::kNoChoice;
  }
};

struct ChooseNeighbour {
  /// Contrast past this counts no more, so that even a vivid speck is absorbed.
  static constexpr int kMostContrast = 3 * (4 * 40) * (4 * 40);

  MergeTables tables;
  DeviceView<const u32> labels;
  float limit;

  VOXSCOPE_HD void operator()(int x, int y) const {
    const u32 label = labels(x, y);
    const u32 right = labels(lesser(x + 1, labels.extent.x - 1), y);
    const u32 below = labels(x, lesser(y + 1, labels.extent.y - 1));
    if (label == 0 || (right == label && below == label) || tables.count.overflowed()) return;
    const MergeTables::Look own = tables.looks[label - 1];
    if (right != label && right != 0) offer(own, tables.looks[right - 1]);
    if (below != label && below != right && below != 0) offer(own, tables.looks[below - 1]);
  }

  VOXSCOPE_HD void offer(MergeTables::Look a, MergeTables::Look b) const {
    if (a.root == b.root) return;
    int contrast = 0;
    VOXSCOPE_UNROLL
    for (int shift = 0; shift < 30; shift += 10) {
      const int gap =
          static_cast<int>(a.colour >> shift & 1023U) - static_cast<int>(b.colour >> shift & 1023U);
      contrast += gap * gap;
    }
    // No product feeds a sum, so fused multiply-adds cannot make the backends differ.
    const float weight =
        static_cast<float>(a.area) * static_cast<float>(b.area) / static_cast<float>(a.area + b.area);
    if (weight * static_cast<float>(lesser(contrast, kMostContrast)) > limit) return;

    const bool a_is_larger = a.area != b.area ? a.area > b.area : a.root < b.root;
    const u64 choice =
        u64{bits_as<u32>(weight * static_cast<float>(contrast))} << 32 | (a_is_larger ? a.root : b.root);
    u64* best = tables.choices + (a_is_larger ? b.root : a.root);
    if (choice < atomic_read(best)) atomic_min(best, choice);
  }
};

struct JoinChosen {
  MergeTables tables;

  VOXSCOPE_HD void operator()(u32 row) const {
    if (tables.choices[row] != MergeTables::kNoChoice)
      unite(tables, row, static_cast<u32>(tables.choices[row]));
  }
};

struct GatherSums {
  MergeTables tables;

  VOXSCOPE_HD void operator()(u32 row) const {
    const bool was_root = tables.looks[row].root == row;
    const u32 root = flatten(tables, row);
    if (was_root && root != row) tables.sums[root].add_atomically(tables.sums[row]);
  }
};

struct IsRoot {
  const u32* parents;

  VOXSCOPE_HD bool operator()(u32 row) const { return parents[row] == row; }
};

}  // namespace voxscope
