#pragma once

#include "app/engine/engine.hpp"
#include "core/base/clock.hpp"
#include "ui/model.hpp"

namespace voxscope {

/// Answers the panels' questions from the engine. It never throws, since it is asked in the middle of a
/// frame of widgets: a failure goes to the log and the answer is empty.
class EngineInspector : public ui::Inspector {
 public:
  EngineInspector(Engine& engine, const ui::Model& model) : engine_(engine), model_(model) {}

  std::optional<PixelProbe> probe(Vec2i pixel) override;
  std::vector<Rgba> colours_in(Rect area) override;
  std::optional<ScenePick> pick(Vec2f position) override;
  ui::VoxelProbe voxel(Vec3i at) override;
  const std::array<Histogram, 3>& channel_histograms(ColourSpace space) override;
  const Histogram& value_histogram() override;
  const OctLine& oct_line(int line) override;
  const std::vector<float>& profile(Vec2f from, Vec2f to) override;

 private:
  /// An answer that takes a pass over the frame, so is renewed only some times a second while playing.
  template <class T>
  struct Kept {
    T answer{};
    int key = -1;
    Stamp analysis = 0;
    Clock::time_point time;
  };

  template <class T, class Question>
  T ask(bool answerable, const Question& question);
  template <class T, class Question>
  const T& renewed(Kept<T>& kept, int key, const Question& question);

  Engine& engine_;
  const ui::Model& model_;
  Kept<std::array<Histogram, 3>> channels_;
  Kept<Histogram> values_;
  Kept<OctLine> line_;
  Kept<std::vector<float>> profile_;
  std::pair<Vec2f, Vec2f> profile_ends_;
};

}  // namespace voxscope
