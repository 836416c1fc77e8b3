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
  template <class... Question>
  auto ask(bool answerable, const Question&... question);
  /// The input of answers that take a pass over the frame. While playing, it changes only some times a
  /// second.
  Stamp frame();

  Engine& engine_;
  const ui::Model& model_;
  Stamp frame_ = 0;
  Clock::time_point renewed_;
  Cached<std::array<Histogram, 3>, Stamp, ColourSpace> channels_;
  Cached<Histogram, Stamp> values_;
  Cached<OctLine, Stamp, int> line_;
  Cached<std::vector<float>, Stamp, Vec2f, Vec2f> profile_;
};

}  // namespace voxscope
