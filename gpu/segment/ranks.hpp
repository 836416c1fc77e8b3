#pragma once

#include "gpu/device/buffer.hpp"
#include "gpu/device/capacity.hpp"
#include "gpu/device/for_each.hpp"
#include "gpu/device/intrinsics.hpp"
#include "gpu/device/recycler.hpp"

// Dense numbers for the chosen ones among many items, in their order. A chooser gives the 32 bits
// of one word of items. A .cu file makes the kernel with `template struct RankOnGpu<Chooser>;`.

namespace voxscope {

struct Ranks {
  static constexpr int kGroupWords = 256;

  struct alignas(8) Word {
    u32 chosen;
    u32 before;  ///< Chosen items in the earlier words of its group.
  };

  Word* words;
  u32* groups;  ///< Chosen items in all earlier groups.
  u32* total;
  u32* host_total;

  VOXSCOPE_HD bool is_chosen(u32 item) const { return (words[item / 32].chosen >> (item % 32) & 1U) != 0; }
  /// From 1.
  VOXSCOPE_HD u32 number_of(u32 item) const {
    const Word word = words[item / 32];
    return groups[item / 32 / kGroupWords] + word.before + count_bits(word.chosen << (31 - item % 32));
  }
};

template <class Chooser>
struct RankOnGpu {
  static void run(Device& device, const Kernel& kernel, int words, const Chooser& chooser, Ranks ranks,
                  u32* finished_groups);
};

class Ranker {
 public:
  explicit Ranker(Device& device) : device_(device), words_(device), groups_(device), counters_(device, {2}) {
    counters_.clear();
  }

  template <class Chooser>
  Ranks run(const Kernel& kernel, int words, const Chooser& chooser) {
    const int groups = divide_up(words, Ranks::kGroupWords);
    words_.resize(Size3{words});
    groups_.resize(Size3{groups});
    host_total_ = nullptr;
    host_total_ = host_totals_.take(device_);
    const Ranks ranks{words_.data(), groups_.data(), counters_.data(), host_total_->target()};
    if constexpr (kHasCuda) {
      if (device_.is_cuda()) {
        RankOnGpu<Chooser>::run(device_, kernel, words, chooser, ranks, counters_.data() + 1);
        return ranks;
      }
    }
    const CpuTimer timer(device_, kernel);
    parallel_ranges(groups, 4, [&](int begin, int end) {
      for (int group = begin; group < end; ++group) {
        u32 count = 0;
        for (int word = group * Ranks::kGroupWords; word < lesser(words, (group + 1) * Ranks::kGroupWords);
             ++word) {
          ranks.words[word] = {chooser(word), count};
          count += count_bits(ranks.words[word].chosen);
        }
        ranks.groups[group] = count;
      }
    });
    u32 total = 0;
    for (int group = 0; group < groups; ++group) total += std::exchange(ranks.groups[group], total);
    *ranks.total = *ranks.host_total = total;
    return ranks;
  }

  /// Of the latest run.
  HostCount total() const { return host_total_; }

 private:
  Device& device_;
  Buffer<Ranks::Word> words_;
  Buffer<u32> groups_;
  Buffer<u32> counters_;
  Recycler<Readback<u32>> host_totals_;
  std::shared_ptr<Readback<u32>> host_total_;
};

}  // namespace voxscope
