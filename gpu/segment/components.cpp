#include "gpu/segment/components.hpp"

#include <algorithm>

#include "gpu/segment/bit_links.hpp"
#include "gpu/segment/run_forest.hpp"

namespace voxscope {
namespace {

template <class Rule>
Size2 label_tiles(Device& device, const TileJob& job, const Rule& find_links) {
  const Size3 grid{job.words.across, job.words.down};
  if constexpr (kHasCuda) {
    if (device.is_cuda()) return label_tiles_on_gpu(device, job, find_links);
  }
  if constexpr (!std::is_same_v<Rule, LinksAreFound>) {
    const CpuTimer timer(device, kernels::kLabelLinks);
    each_on_cpu(grid, find_links);
  }
  return label_tiles_on_cpu(device, job);
}

/// A CPU looks each run up once and fills it.
void write_labels_on_cpu(Device& device, const WriteLabels& job) {
  const CpuTimer timer(device, kernels::kLabelWrite);
  parallel_ranges(job.words.down, 8, [&](int begin, int end) {
    u32 recent_parent = ~0U;
    u32 label = 0;
    for (u32 word = begin * job.words.across; word < static_cast<u32>(end * job.words.across); ++word) {
      u32* pixels = job.labels.row(word / job.words.across) + word % job.words.across * kWordPixels;
      const u32 breaks = job.words.starts[word] | ~job.words.members[word];
      if (breaks == 1 && job.words.members[word] == ~0U) {
        std::fill_n(pixels, kWordPixels, job.label_of(word * kWordPixels));
        continue;
      }
      std::fill_n(pixels, kWordPixels, 0);
      u32 run = word * kWordPixels;
      for (u32 starts = job.words.starts[word]; starts != 0; starts &= starts - 1) {
        const int first = lowest_bit(starts);
        const u32 later = breaks >> first >> 1;
        const u32 parent = parent_of(job.forest, run);
        if (std::exchange(recent_parent, parent) != parent) label = job.label_of(run);
        pixels[first] = label;
        if ((later & 1U) == 0)
          std::fill_n(pixels + first, later == 0 ? kWordPixels - first : lowest_bit(later) + 1, label);
        ++run;
      }
    }
  });
}

}  // namespace

Size2 label_tiles_on_cpu(Device& device, const TileJob& job) {
  const CpuTimer timer(device, kernels::kLabelTile);
  const Size2 tile{job.words.across, greater(16, divide_up(job.words.down, 4 * cpu_threads()))};
  const RunForest<false> forest{job.forest.parents, job.forest.words};
  parallel_ranges(divide_up(job.words.down, tile.height), 1, [&](int begin, int end) {
    for (int band = begin; band < end; ++band) {
      const u32 first = band * tile.area();
      const u32 last = lesser<u32>(first + tile.area(), job.words.count());
      const auto for_runs = [&](u32 word, const auto& action) {
        for (int n = 0; n < count_bits(job.words.starts[word]); ++n) action(word * kWordPixels + n);
      };
      for (u32 word = first; word < last; ++word) {
        for_runs(word, [&](u32 run) { *forest.slot(run) = run; });
        const TileEdges edges{word < first + tile.width, false, false};
        join_links(forest, job.words.starts, word, tile.width, edges.within(job.words.links[word]));
      }
      // In raster order a run's parent has been flattened already.
      for (u32 word = first; word < last; ++word) {
        job.tile_roots[word] = 0;
        for_runs(word, [&](u32 run) {
          *forest.slot(run) = parent_of(forest, parent_of(forest, run));
          if (parent_of(forest, run) == run) job.tile_roots[word] |= 1U << (run % kWordPixels);
        });
      }
    }
  });
  return tile;
}

Components::Components(Device& device)
    : device_(device),
      members_(device),
      starts_(device),
      tile_roots_(device),
      parents_(device),
      labels_(device),
      links_(device),
      ranker_(device) {}

Words Components::make_room(Size3 size) {
  const int across = divide_up(size.x, kWordPixels);
  const Size3 count{across * size.y * size.z};
  for (Buffer<u32>* buffer : {&members_, &starts_, &tile_roots_}) buffer->resize(count);
  links_.resize(count);
  parents_.resize(Size3{count.x * kWordPixels});
  return {members_.data(), starts_.data(), links_.data(), across, size.y * size.z};
}

template <class Rule>
Labeling Components::join_and_number(const Words& words, const Rule& find_links, DeviceView<u32> labels,
                                     int connectivity) {
  const Size3 size = labels.extent;
  const RunForest<true> forest{parents_.data(), words.count()};
  const Size2 tile = label_tiles(device_, {words, forest, tile_roots_.data()}, find_links);
  const JoinSeams seams{words, forest, tile};
  for_each(device_, kernels::kLabelSeams, {seams.threads()}, seams);
  for_each(device_, kernels::kLabelSlices, {words.across, size.y, size.z - 1},
           JoinSlices{words, forest, size.y, connectivity});
  const Ranks ranks = ranker_.run(kernels::kLabelRoots, static_cast<int>(words.count()),
                                  ChooseRoots{forest, tile_roots_.data()});

  const WriteLabels write{words, {forest.parents, forest.words}, ranks, labels};
  if (device_.is_cuda()) {
    for_each(device_, kernels::kLabelWrite, {divide_up(size.x, WriteLabels::kSpan), size.y, size.z}, write,
             size.count() * sizeof(u32));
  } else {
    write_labels_on_cpu(device_, write);
  }
  return {labels, ranks.total, ranker_.total()};
}

template <class Rule>
Labeling Components::label(Rule rule) {
  const Size2 size = rule.planes.size();
  rule.words = make_room(extent_of(size));
  labels_.resize(size);
  return join_and_number(rule.words, rule, labels_.view());
}

Labeling Components::of_bits(Size3 size, const std::function<void(const Words&)>& mark, int connectivity,
                             DeviceView<u32> target) {
  const Words words = make_room(size);
  if (target.data == nullptr) {
    labels_.resize(size);
    target = labels_.view();
  }
  mark(words);
  for_each(device_, kernels::kLabelLinks, {words.across, size.y, size.z},
           LinkBits{words, size.y, connectivity > 6}, words.count() * (sizeof(Links) + 2 * sizeof(u32)));
  return join_and_number(words, LinksAreFound{}, target, connectivity);
}

Labeling Components::of_mask(DeviceView<const u8> mask, Rect area, int connectivity) {
  return label(FindLinks<u8>{{{mask, mask, mask}}, 0, true, connectivity == 8, area, {}});
}

template <class T>
Labeling Components::of_regions(Planes<const T> planes, int tolerance, Area area, int connectivity) {
  const auto limited = static_cast<T>(lesser<int>(tolerance, static_cast<T>(~0U)));
  if (area.allowed.data != nullptr)
    return label(FindLinks<T, true>{planes, limited, false, connectivity == 8, area.box, {}, area.allowed});
  return label(FindLinks<T>{planes, limited, false, connectivity == 8, area.box, {}});
}

template Labeling Components::of_regions(Planes<const u8>, int, Area, int);
template Labeling Components::of_regions(Planes<const u16>, int, Area, int);

}  // namespace voxscope
