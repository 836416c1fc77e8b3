#include "gpu/segment/components.hpp"

#include <algorithm>

#include "gpu/segment/bit_links.hpp"
#include "gpu/segment/run_forest.hpp"

namespace voxscope {
namespace {

/// A band's rows are in one core's cache from their links to their roots.
template <class Rule>
void label_band(const TileJob& job, Rule find_links, int top, int bottom) {
  const RunForest<false> forest{job.forest.parents, job.forest.words};
  const int across = job.words.across;
  const auto for_runs = [&](u32 word, const auto& action) {
    for (int n = 0, runs = count_bits(job.words.starts[word]); n < runs; ++n) action(word * kWordPixels + n);
  };
  for (int y = top; y < bottom; ++y) {
    for (int column = 0; column < across; ++column) {
      const u32 word = y * across + column;
      find_links(column, y);
      for_runs(word, [&](u32 run) { *forest.slot(run) = run; });
      Links links = TileEdges{y == top, false, false}.within(job.words.links[word]);
      for (; links.up != 0; links.up &= links.up - 1) {
        const int pixel = lowest_bit(links.up);
        const u32 run = run_at(word, job.words.starts[word], pixel);
        const u32 above = run_at(word - across, job.words.starts[word - across], pixel);
        // Most runs have one link, which needs no search.
        if (parent_of(forest, run) == run) {
          *forest.slot(run) = parent_of(forest, above);
        } else {
          unite(forest, run, above);
        }
      }
      join_links(forest, job.words.starts, word, across, links);
    }
  }
  // In raster order a run's parent has been flattened already.
  for (u32 word = top * across; word < static_cast<u32>(bottom * across); ++word) {
    u32 roots = 0;
    for_runs(word, [&](u32 run) {
      const u32 root = *forest.slot(run) = parent_of(forest, parent_of(forest, run));
      roots |= (root == run ? 1U : 0U) << (run % kWordPixels);
    });
    job.tile_roots[word] = roots;
  }
}

template <class Rule>
void join_on_cpu(Device& device, const TileJob& job, const Rule& find_links) {
  const int down = job.words.down, rows = greater(16, divide_up(down, 4 * cpu_threads()));
  {
    const CpuTimer timer(device, kernels::kLabelTile);
    parallel_ranges(divide_up(down, rows), 1, [&](int begin, int end) {
      for (int band = begin; band < end; ++band)
        label_band(job, find_links, band * rows, lesser(down, (band + 1) * rows));
    });
  }
  const CpuTimer timer(device, kernels::kLabelSeams);
  const JoinSeams seams{job.words, job.forest};
  parallel_ranges((down - 1) / rows, 1, [&](int begin, int end) {
    for (int seam = begin; seam < end; ++seam)
      for (int column = 0; column < job.words.across; ++column)
        seams.join(column, (seam + 1) * rows, {0, ~0U, ~0U, ~0U});
  });
}

/// Unites all the runs that links join.
template <class Rule>
void join_runs(Device& device, const TileJob& job, const Rule& find_links) {
  if constexpr (kHasCuda) {
    if (device.is_cuda()) {
      const JoinSeams seams{job.words, job.forest, label_tiles_on_gpu(device, job, find_links)};
      return for_each(device, kernels::kLabelSeams, {seams.threads()}, seams);
    }
  }
  join_on_cpu(device, job, find_links);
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
  join_runs(device_, {words, forest, tile_roots_.data()}, find_links);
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
