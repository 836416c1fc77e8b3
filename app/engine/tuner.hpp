#pragma once

#include <filesystem>

#include "app/engine/engine.hpp"
#include "core/results/tuning_report.hpp"

namespace voxscope {

/// Times every offered shape of every kernel that an engine's input and settings use, and checks that
/// each gives the same output. It works on a copy, so that engine may carry on meanwhile.
class Tuner {
 public:
  /// Throws an Error if `engine` has no input yet. 3D views are drawn at `picture`. Shapes only make a
  /// difference on a GPU.
  Tuner(const Engine& engine, Size2 picture);
  ~Tuner();

  /// Tries one shape, which takes a few frames' time. Returns whether there are more.
  bool step();
  const TuningReport& report() const;
  /// Adds the winners to a tuning file. `Engine::reload_tuning` then takes them up.
  void save(const std::filesystem::path& file) const;

 private:
  struct Sweep;
  std::unique_ptr<Sweep> sweep_;
};

}  // namespace voxscope
