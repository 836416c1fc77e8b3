#pragma once

#include <array>

namespace voxscope {

/// Chooses how many samples per pixel a GPU gives a moving scene: as many as the spare time of a frame holds.
class SampleBudget {
 public:
  /// Takes the time of a frame's work at `samples()`, and the source's frames per second, or 0.
  void note(double seconds, double source_fps);
  int samples() const { return kLevels.at(level_); }

 private:
  static constexpr std::array kLevels{1, 2, 3, 4, 6, 8, 12, 16};

  std::size_t level_ = 3;
  std::array<double, 5> times_{};
  std::size_t frames_ = 0;
};

}  // namespace voxscope
