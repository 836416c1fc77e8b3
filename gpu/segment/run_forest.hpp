#pragma once

#include "core/settings/launch_shape.hpp"
#include "gpu/segment/links.hpp"
#include "gpu/segment/ranks.hpp"
#include "gpu/segment/union_find.hpp"

namespace voxscope {

namespace kernels {
/// A labeling tile, in words of 32 pixels and in rows, and the threads that share each word.
inline constexpr std::array<Size3, 8> kLabelTiles{
    {{2, 32, 2}, {2, 32, 4}, {4, 16, 4}, {4, 32, 1}, {4, 32, 2}, {4, 32, 4}, {4, 64, 2}, {8, 32, 2}}};
inline const NamedKernel kLabelTile{"label.tiles", "label", {4, 32, 2}, kLabelTiles};
inline const NamedKernel kLabelSeams{"label.seams", "label", {128}};
inline const NamedKernel kLabelRoots{"label.roots", "label", kLine, kOneLine};
inline const NamedKernel kLabelWrite{"label.write", "label", kTile};
}  // namespace kernels

/// A forest of runs. Node `32 * word + n` is a word's n-th run, so nodes sort in raster order. Parents
/// are stored by n first: most words have few runs, which then lie side by side in memory.
template <bool kIsShared>
struct RunForest {
  static constexpr bool kShared = kIsShared;
  u32* parents;
  u32 words;

  VOXSCOPE_HD u32* slot(u32 node) const {
    return parents + (node % kWordPixels * words + node / kWordPixels);
  }
};

/// The run that a word's pixel belongs to.
VOXSCOPE_HD u32 run_at(u32 word, u32 starts, int pixel) {
  return word * kWordPixels + count_bits(starts << (31 - pixel)) - 1;
}

/// Where a word lies in its tile.
struct TileEdges {
  bool top, left, right;

  /// The links that stay in the tile.
  VOXSCOPE_HD Links within(Links links) const {
    const u32 above = top ? 0 : ~0U;
    return links.among({left ? 0U : 1U, above & (left ? ~1U : ~0U), above, above & (right ? ~0U >> 1 : ~0U)});
  }
};

/// Unites the runs that a word's links join. Words are numbered `across` a row.
template <class Forest>
VOXSCOPE_HD void join_links(const Forest& forest, const u32* starts, u32 word, int across, Links links) {
  const u32 own = starts[word];
  // One loop for all four directions, so that a warp's threads unite together.
  while ((links.left | links.up | links.up_left | links.up_right) != 0) {
    int step = -1;
    u32 row = word - across;
    u32 bits = 0;
    if (links.up != 0) {
      bits = links.up, links.up &= bits - 1, step = 0;
    } else if (links.up_left != 0) {
      bits = links.up_left, links.up_left &= bits - 1;
    } else if (links.up_right != 0) {
      bits = links.up_right, links.up_right &= bits - 1, step = 1;
    } else {
      bits = links.left, links.left = 0, row = word;
    }
    const int pixel = lowest_bit(bits);
    const u32 other = row + ((pixel + step) >> 5);
    unite(forest, run_at(word, own, pixel), run_at(other, starts[other], (pixel + step) & 31));
  }
}

/// What labeling a frame's tiles leaves: every run's parent is its tile's root for it.
struct TileJob {
  Words words;
  RunForest<true> forest;
  u32* tile_roots;  ///< A bit for each of a word's runs that is such a root.
};

/// In place of a rule, where the words have their links already.
struct LinksAreFound {
  VOXSCOPE_HD void operator()(int /*column*/, int /*y*/) const {}
};

/// Returns the size of a tile, in words and rows. It first applies `find_links` to each word.
template <class Rule>
Size2 label_tiles_on_gpu(Device& device, const TileJob& job, const Rule& find_links);

/// Unites across the tiles' edges. Each union is a chain of slow global accesses, so a thread makes
/// just one: first come the pixels under each level seam, then three links a row of each upright one.
struct JoinSeams {
  Words words;
  RunForest<true> forest;
  Size2 tile;

  VOXSCOPE_HD int level_threads() const {
    return (words.down - 1) / tile.height * words.across * kWordPixels;
  }
  int threads() const { return level_threads() + (words.across - 1) / tile.width * 3 * words.down; }

  VOXSCOPE_HD void operator()(int thread) const {
    if (thread < level_threads()) {
      const u32 pixel = 1U << (thread % kWordPixels);
      const int word = thread / kWordPixels;
      return join(word % words.across, (word / words.across + 1) * tile.height, {0, pixel, pixel, pixel});
    }
    const int y = (thread - level_threads()) % words.down;
    const int lane = (thread - level_threads()) / words.down;
    const int column = (lane / 3 + 1) * tile.width;
    const u32 sloping = y % tile.height == 0 ? 0 : 1;
    if (lane % 3 == 2) return join(column - 1, y, {0, 0, 0, sloping << 31});
    join(column, y, lane % 3 == 0 ? Links{1, 0, 0, 0} : Links{0, sloping, 0, 0});
  }

  VOXSCOPE_HD void join(int column, int y, Links wanted) const {
    const u32 word = y * words.across + column;
    join_links(forest, words.starts, word, words.across, words.links[word].among(wanted));
  }
};

/// Points each tile's roots at the frame's, and chooses those.
struct ChooseRoots {
  /// So many climb in step, so that their waits overlap.
  static constexpr int kClimbers = 4;

  RunForest<true> forest;
  const u32* tile_roots;

  /// Of many, most were never linked. This sorts those out with two waits.
  VOXSCOPE_HD u32 linked_among(u32 word, u32 runs) const {
    constexpr int kAtOnce = kWordPixels / 2;
    u32 linked = 0;
    for (int first = 0; first < kWordPixels && runs >> first != 0; first += kAtOnce) {
      const u32* slot = forest.slot(word * kWordPixels + first);
      u32 parents[kAtOnce]{};
      VOXSCOPE_UNROLL
      for (int i = 0; i < kAtOnce; ++i)
        if ((runs >> (first + i) & 1U) != 0) parents[i] = stale_read(slot + i * forest.words);
      VOXSCOPE_UNROLL
      for (int i = 0; i < kAtOnce; ++i)
        linked |= (parents[i] != word * kWordPixels + first + i ? 1U : 0U) << (first + i);
    }
    return linked & runs;
  }

  VOXSCOPE_HD u32 operator()(u32 word) const {
    u32 roots = tile_roots[word];
    for (u32 waiting = count_bits(roots) > kClimbers ? linked_among(word, roots) : roots; waiting != 0;) {
      u32 runs[kClimbers], reached[kClimbers];
      bool climbs[kClimbers];
      VOXSCOPE_UNROLL
      for (int i = 0; i < kClimbers; ++i, waiting &= waiting - 1) {
        climbs[i] = waiting != 0;
        runs[i] = reached[i] = word * kWordPixels + lowest_bit(waiting | 1U << 31);
      }
      for (bool any_climbs = true; any_climbs;) {
        u32 parents[kClimbers];
        VOXSCOPE_UNROLL
        for (int i = 0; i < kClimbers; ++i)
          parents[i] = climbs[i] ? atomic_read(forest.slot(reached[i])) : reached[i];
        any_climbs = false;
        VOXSCOPE_UNROLL
        for (int i = 0; i < kClimbers; ++i) {
          climbs[i] = parents[i] != reached[i];
          if (!climbs[i]) continue;
          // Others that come this way skip ahead, which halves a long chain at each step.
          if (reached[i] != runs[i]) atomic_write(forest.slot(runs[i]), parents[i]);
          reached[i] = parents[i], any_climbs = true;
          roots &= ~(1U << runs[i] % kWordPixels);
        }
      }
    }
    return roots;
  }
};

/// Writes four pixels' labels as one vector.
struct WriteLabels {
  static constexpr int kSpan = 4;
  Words words;
  RunForest<false> forest;
  Ranks ranks;
  DeviceView<u32> labels;

  VOXSCOPE_HD u32 label_of(u32 run) const {
    return ranks.number_of(parent_of(forest, parent_of(forest, run)));
  }

  VOXSCOPE_HD void operator()(int span, int row, int slice) const {
    const int y = slice * labels.extent.y + row;
    const int first = span * kSpan % kWordPixels;
    const u32 word = y * words.across + span * kSpan / kWordPixels;
    const u32 members = words.members[word] >> first;
    const u32 starts = words.starts[word];
    Pack<u32, kSpan> result{};
    if (members % (1U << kSpan) != 0) {
      // With no branch between them the four searches overlap. The background repeats a member's.
      VOXSCOPE_UNROLL
      for (int i = 0; i < kSpan; ++i) {
        const bool is_member = (members >> i & 1U) != 0;
        const u32 label = label_of(run_at(word, starts, first + (is_member ? i : lowest_bit(members))));
        result.at[i] = is_member ? label : 0;
      }
    }
    result.store(labels.row(y) + span * kSpan);
  }
};

}  // namespace voxscope
