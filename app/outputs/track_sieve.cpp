#include "app/outputs/track_sieve.hpp"

#include <algorithm>
#include <utility>

namespace voxscope {

std::vector<FrameRows> TrackSieve::add(FrameRows rows) {
  FrameRows& frame = held_.emplace_back(std::move(rows));
  if (least_length_ == 1) return decided();
  const Tracks& tracks = *frame.tracks;
  auto earlier = std::exchange(short_, {});
  for (const u32 number : tracks.unseen) short_.insert(earlier.extract(number));
  frame.left_out.resize(tracks.numbers.size());
  for (std::size_t index = 0; index < tracks.numbers.size(); ++index) {
    auto& own = earlier[tracks.numbers[index]];
    own.emplace_back(&frame, index);
    const bool is_short = tracks.lengths[index] < least_length_;
    for (const auto& [held, row] : own) held->left_out[row] = is_short;
    if (is_short) short_.insert(earlier.extract(tracks.numbers[index]));
  }
  return decided();
}

std::vector<FrameRows> TrackSieve::finish() {
  short_.clear();
  return decided();
}

std::vector<FrameRows> TrackSieve::decided() {
  const auto is_awaited = [&](const auto& track) { return track.second.front().first == &held_.front(); };
  std::vector<FrameRows> frames;
  for (; !held_.empty() && std::ranges::none_of(short_, is_awaited); held_.pop_front())
    frames.push_back(std::move(held_.front()));
  return frames;
}

}  // namespace voxscope
