#include "app/window/engine_inspector.hpp"
#include "gpu/device/buffer.hpp"

#include <algorithm>

namespace voxscope {

template <class... Question>
auto EngineInspector::ask(bool answerable, const Question&... question) {
  try {
    if (answerable && !engine_.is_looking()) return engine_.ask(question...);
  } catch (const std::exception& error) {
    engine_.problems().add(problem_of("inspect", error));
  }
  return decltype(engine_.ask(question...)){};
}

Stamp EngineInspector::frame() {
  constexpr double kInterval = 0.1;
  const Stamp shown = model_.analysis != nullptr ? model_.analysis->stamp : 0;
  if (shown != frame_ && (shown == 0 || model_.is_paused() || seconds_since(renewed_) > kInterval))
    frame_ = shown, renewed_ = Clock::now();
  return frame_;
}

std::optional<PixelProbe> EngineInspector::probe(Vec2i pixel) {
  const bool inside = model_.analysis != nullptr && whole(model_.analysis->size).contains(pixel.x, pixel.y);
  return ask(inside, [&](Pipeline& pipeline) { return std::optional(pipeline.probe(pixel)); });
}

std::vector<Rgba> EngineInspector::colours_in(Rect area) {
  return ask(model_.analysis != nullptr, &Pipeline::colours_in, area).pixels;
}

std::optional<ScenePick> EngineInspector::pick(Vec2f position) {
  return ask(!model_.scene_size.empty(), &Pipeline::pick, position);
}

ui::VoxelProbe EngineInspector::voxel(Vec3i at) {
  const std::shared_ptr<const Volume> volume = engine_.volume();
  if (!volume || !volume->size.contains(at)) return {};
  return {volume->value_at(at), ask(model_.objects != nullptr, [&](Pipeline& pipeline) {
            const DeviceView<const u32> labels = pipeline.device_labels();
            return labels.data != nullptr ? download_one(engine_.device(), labels.row(at.y, at.z) + at.x) : 0;
          })};
}

const std::array<Histogram, 3>& EngineInspector::channel_histograms(ColourSpace space) {
  return channels_.get(frame(), space,
                       [&] { return ask(frame_ != 0, &Pipeline::channel_histograms, space); });
}

const Histogram& EngineInspector::value_histogram() {
  return values_.get(frame(), [&] { return ask(frame_ != 0, &Pipeline::value_histogram); });
}

const OctLine& EngineInspector::oct_line(int line) {
  return line_.get(frame(), line, [&] { return ask(frame_ != 0, &Pipeline::oct_line, line); });
}

const std::vector<float>& EngineInspector::profile(Vec2f from, Vec2f to) {
  return profile_.get(frame(), from, to, [&] { return ask(frame_ != 0, &Pipeline::profile, from, to); });
}

}  // namespace voxscope
