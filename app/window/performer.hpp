#pragma once

#include "app/engine/engine.hpp"
#include "app/sources/capture.hpp"

namespace voxscope {

/// The generated dancer. It has an engine of its own, since the window's must go on watching for people.
class Performer {
 public:
  /// It takes its look from `watching`, and reports its problems there.
  explicit Performer(Engine& watching);

  /// Gives its engine the next step of the dance, if that is due. Returns whether it was.
  bool advance();
  void rest() { capture_.set_paused(true); }
  /// Null until the first step.
  Engine* engine() { return engine_.frames() != nullptr ? &engine_ : nullptr; }

 private:
  Engine& watching_;
  Engine engine_;
  Capture capture_;
  FrameId next_{new_stamp(), 0};
  i64 last_step_ = -1;
};

}  // namespace voxscope
