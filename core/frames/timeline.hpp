#pragma once

#include <deque>

#include "core/base/stamp.hpp"

namespace voxscope {

/// The most frames whose work may be under way at once.
constexpr int kFramesInFlight = 3;

struct FrameId {
  Stamp epoch = 0;  ///< A seek, a loop, a reconnection or another source starts a new one.
  i64 index = 0;    ///< In its source. Dropped frames leave gaps.
  bool operator==(const FrameId&) const = default;
};

/// A frame's place among those that came before it.
struct Moment {
  FrameId id;
  Stamp stamp = 0;       ///< Of this arrival. A frame that comes again has another.
  Stamp previous = 0;    ///< Of the frame that it follows. 0: none.
  Stamp unfinished = 0;  ///< Of the oldest frame whose work may yet be redone, which may be this one.
  int reach = 0;         ///< How many frames the source may step back.
  double time_s = 0;     ///< The frame's own, for timers.
};

/// Decides which frame each new one follows. docs/architecture.md states the rule.
class Timeline {
 public:
  /// `unfinished` is the stamp of the oldest frame in flight, or 0.
  Moment place(FrameId id, int reach = 0, Stamp unfinished = 0);

 private:
  std::deque<Moment> standing_;
  i64 furthest_ = 0;
};

}  // namespace voxscope
