#include "app/window/statistics.hpp"

#include <nlohmann/json.hpp>

#include "app/engine/json_file.hpp"

namespace voxscope {
namespace {

double rounded(double value) { return std::round(value * 100) / 100; }

}  // namespace

std::string statistics_text(const ui::Model& model, const ui::Rates& rates, Size2 window, i64 frames,
                            i64 redraws) {
  Json stages = Json::object();
  for (const StageTime& stage : model.report.stages)
    stages[std::string(stage.stage)] = rounded(stage.time_us);
  return json_text({
      {"backend", model.device.backend == Backend::Cuda ? "cuda" : "cpu"},
      {"device", model.device.name},
      {"renderer", model.renderer},
      {"presentation", model.interop ? "interop" : "host copy"},
      {"fallback_reason", model.cpu_reason + model.host_copy_reason},
      {"window", {window.width, window.height}},
      {"scene", {model.scene_size.width, model.scene_size.height}},
      {"render_scale", model.render_scale},
      {"frames", frames},
      {"dropped", model.capture.dropped},
      {"redraws", redraws},
      {"segments", model.analysis != nullptr ? model.analysis->segments.size()
                                             : (model.objects != nullptr ? model.objects->rows.size() : 0)},
      {"display_fps", rounded(rates.display_fps)},
      {"work_ms", rounded(rates.work_ms)},
      {"swap_ms", rounded(rates.swap_ms)},
      {"latency_ms", rounded(rates.latency_ms)},
      {"stages_us", stages},
      {"device_bytes", model.report.device_bytes},
  });
}

}  // namespace voxscope
