#include "core/frames/timeline.hpp"

#include <iterator>

namespace voxscope {

Moment Timeline::place(FrameId id, int reach, Stamp unfinished) {
  const bool same_epoch = !standing_.empty() && standing_.back().id.epoch == id.epoch;
  if (same_epoch && furthest_ - id.index > reach) standing_.clear();
  while (!standing_.empty() && standing_.back().id.index >= id.index) standing_.pop_back();
  furthest_ = same_epoch && !standing_.empty() ? greater(furthest_, id.index) : id.index;

  const Stamp stamp = new_stamp();
  standing_.push_back({id, stamp, standing_.empty() ? 0 : standing_.back().stamp,
                       unfinished != 0 ? unfinished : stamp, reach});
  while (std::ssize(standing_) > reach + 2) standing_.pop_front();
  return standing_.back();
}

}  // namespace voxscope
