#include "app/window/engine_inspector.hpp"
#include "gpu/device/buffer.hpp"

#include <algorithm>

namespace voxscope {

template <class T, class Question>
T EngineInspector::ask(bool answerable, const Question& question) {
  try {
    if (answerable) return engine_.ask(question);
  } catch (const std::exception& error) {
    engine_.problems().add(problem_of("inspect", error));
  }
  return {};
}

template <class T, class Question>
const T& EngineInspector::renewed(Kept<T>& kept, int key, const Question& question) {
  constexpr double kInterval = 0.1;
  const Stamp analysis = model_.analysis != nullptr ? model_.analysis->stamp : 0;
  if (key != kept.key ||
      (kept.analysis != analysis && (model_.is_paused() || seconds_since(kept.time) > kInterval))) {
    kept = {ask<T>(model_.analysis != nullptr, question), key, analysis, Clock::now()};
  }
  return kept.answer;
}

std::optional<PixelProbe> EngineInspector::probe(Vec2i pixel) {
  const bool inside = model_.analysis != nullptr && whole(model_.analysis->size).contains(pixel.x, pixel.y);
  return ask<std::optional<PixelProbe>>(inside, [&](Pipeline& pipeline) { return pipeline.probe(pixel); });
}

std::vector<Rgba> EngineInspector::colours_in(Rect area) {
  return ask<std::vector<Rgba>>(model_.analysis != nullptr,
                                [&](Pipeline& pipeline) { return pipeline.colours_in(area).pixels; });
}

std::optional<ScenePick> EngineInspector::pick(Vec2f position) {
  return ask<std::optional<ScenePick>>(!model_.scene_size.empty(),
                                       [&](Pipeline& pipeline) { return pipeline.pick(position); });
}

ui::VoxelProbe EngineInspector::voxel(Vec3i at) {
  const std::shared_ptr<const Volume> volume = engine_.volume();
  if (!volume || !volume->size.contains(at)) return {};
  return {volume->value_at(at), ask<u32>(model_.objects != nullptr, [&](Pipeline& pipeline) {
            const DeviceView<const u32> labels = pipeline.device_labels();
            return labels.data != nullptr ? download_one(engine_.device(), labels.row(at.y, at.z) + at.x) : 0;
          })};
}

const std::array<Histogram, 3>& EngineInspector::channel_histograms(ColourSpace space) {
  return renewed(channels_, static_cast<int>(space),
                 [&](Pipeline& pipeline) { return pipeline.channel_histograms(space); });
}

const Histogram& EngineInspector::value_histogram() {
  return renewed(values_, 0, [](Pipeline& pipeline) { return pipeline.value_histogram(); });
}

const OctLine& EngineInspector::oct_line(int line) {
  return renewed(line_, line, [&](Pipeline& pipeline) {
    return engine_.settings().oct.enabled ? pipeline.oct_line(line) : OctLine{};
  });
}

const std::vector<float>& EngineInspector::profile(Vec2f from, Vec2f to) {
  if (std::exchange(profile_ends_, {from, to}) != std::pair(from, to)) profile_ = {};
  return renewed(profile_, 0, [&](Pipeline& pipeline) { return pipeline.profile(from, to); });
}

}  // namespace voxscope
