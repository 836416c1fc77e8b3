#pragma once

#include "core/base/geometry.hpp"

namespace voxscope {

/// Chooses the resolution at which the CPU backend draws a moving scene, to hold 20 frames a second.
class RenderScale {
 public:
  static constexpr float kLeast = 0.25F;

  /// Takes the whole time of a frame that was drawn at `value()`.
  void note(double seconds);
  float value() const { return value_; }
  Size2 applied_to(Size2 view) const;

 private:
  float value_ = 0.5F;
  double total_ = 0;
  int frames_ = 0;
};

}  // namespace voxscope
