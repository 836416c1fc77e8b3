#pragma once

#include <algorithm>
#include <list>

#include "core/frames/timeline.hpp"

namespace voxscope {

/// The most that one History spends on stepping back.
constexpr std::size_t kHistoryBytes = std::size_t{256} << 20;

/// State that outlives a frame. Each frame reads the state of the one that it follows and writes its own, so
/// redoing a frame or stepping back to it changes nothing.
///
/// `State` has `bytes()`. `Key` is what two frames must share for one to continue from the other.
template <class State, class Key>
class History {
 public:
  struct Step {
    const State* before;   ///< Null at a start.
    State& now;            ///< To be written whole. It may hold an old state, whose memory can serve again.
    i64 elapsed;           ///< Frames since `before`: more than 1 across a gap.
    const State* earlier;  ///< Like `before`, but of any epoch or key.
  };

  /// A new state is made from `arguments`.
  template <class... Arguments>
  Step step(const Moment& moment, const Key& key, Arguments&... arguments) {
    Entries dropped = drop_unreachable(moment);
    auto now = find(moment.stamp);
    if (now == entries_.end()) {
      if (dropped.empty()) dropped.push_back({State(arguments...), key});
      now = dropped.begin();
      entries_.splice(entries_.end(), dropped, now);
    }
    now->key = key, now->id = moment.id, now->stamp = moment.stamp;

    const auto earlier = find(moment.previous);
    if (earlier == entries_.end()) return {nullptr, now->state, 1, nullptr};
    const bool continues = earlier->id.epoch == moment.id.epoch && earlier->key == key;
    return {continues ? &earlier->state : nullptr, now->state, moment.id.index - earlier->id.index,
            &earlier->state};
  }

 private:
  struct Entry {
    State state;
    Key key;
    FrameId id;
    Stamp stamp = 0;
  };
  using Entries = std::list<Entry>;

  auto find(Stamp stamp) { return std::ranges::find(entries_, stamp, &Entry::stamp); }

  /// Takes out the states that no frame can follow any more.
  Entries drop_unreachable(const Moment& moment) {
    Entries dropped;
    std::size_t bytes = 0;
    int finished = 0;
    for (auto next = entries_.end(); next != entries_.begin();) {
      const auto entry = std::prev(next);
      bool stands = entry->id.index < moment.id.index || entry->stamp >= moment.stamp;
      if (stands && entry->stamp < moment.unfinished) {
        bytes += entry->state.bytes();
        ++finished;
        stands = finished == 1 || (finished <= moment.reach + 1 && bytes <= kHistoryBytes);
      }
      if (stands) {
        next = entry;
      } else {
        dropped.splice(dropped.end(), entries_, entry);
      }
    }
    return dropped;
  }

  Entries entries_;  ///< Oldest first.
};

}  // namespace voxscope
