#include <fmt/core.h>

#include <limits>
#include <nlohmann/json.hpp>

#include "app/engine/json_file.hpp"
#include "app/sources/spec.hpp"
#include "app/window/session.hpp"
#include "core/camera/depth_input.hpp"

// What the session tells of its source, its engine and itself.

namespace voxscope {

bool Session::offers_depth() const {
  return feed_->frame() && engine_.frames() != nullptr &&
         gives_depth(*engine_.frames(), {.view = View::Depth, .oct = settings().oct});
}

Situation Session::situation() const {
  Situation situation = situation_of(feed_->options().source, true);
  situation.is_live = situation.is_live || feed_->source() == "demo:dancer";  // It stands in for a camera.
  situation.is_still = feed_->status().info.kind == SourceKind::Image;
  situation.is_on_cpu = !engine_.device().is_cuda();
  situation.offers_depth = offers_depth();
  situation.has_depth = situation.offers_depth && (engine_.frames()->depth || engine_.frames()->right);
  return situation;
}

void Session::describe() {
  model_.capture = feed_->status();
  model_.found = engine_.found_settings();
  model_.has_input = feed_->has_input();
  model_.capture.info.has_right =
      model_.capture.info.has_right || settings().file.stereo != StereoLayout::Off;
  model_.offers_depth = offers_depth();
  model_.board = calibration_ ? std::optional(calibration_->guide()) : std::nullopt;
  model_.time_s = feed_->frame() ? feed_->frame()->time_s : 0;
  model_.frame = painter_.shown().id;
  model_.facts = facts_of(settings(), painter_.shown().provenance.get());
  model_.crossings = survey_.follow(painter_.shown(), settings().measure);
  const Volume* volume = feed_->volume();
  model_.volume = volume == nullptr ? ""
                                    : fmt::format("{} × {} × {}, {}", volume->size.x, volume->size.y,
                                                  volume->size.z, name_of(volume->type));
  model_.voxels = volume != nullptr ? volume->header(settings().measure.pixel_size) : Volume{};
  model_.raw = feed_->raw_file();
  model_.is_volume_only = feed_->is_volume_only();
  model_.device = engine_.device().info();
  model_.cpu_reason = engine_.fallback_reason();
  model_.is_saved_world = feed_->is_saved_world();
  model_.can_restore_scan = engine_.scan_set_aside() != nullptr;
  model_.backdrop_colour = colour_named(settings().backdrop);
  model_.is_tuning = tuner_ != nullptr;
  model_.output_folder = outputs_.folder();
  model_.recording = outputs_.recording();
  model_.log = outputs_.log();
  model_.virtual_camera = outputs_.virtual_camera() ? outputs_.virtual_camera()->size() : Size2{};
  if (!model_.host_copy_reason.empty() && !std::exchange(host_copy_reported_, true)) {
    engine_.report(remark("display", "pictures are copied through the host: " + model_.host_copy_reason));
  }
  if (seconds_since(last_figures_) < kFiguresSeconds && !model_.is_paused()) return;
  last_figures_ = Clock::now();
  model_.report = engine_.device().report();
  model_.rates = meter_.rates(last_figures_, 1);
}

std::string Session::title() const {
  const SourceInfo& info = model_.capture.info;
  const std::string file = std::filesystem::path(info.name).filename().string();
  const bool is_path = !is_url(info.name) && info.kind != SourceKind::Camera && !file.empty();
  std::string name = is_path ? file : info.name;
  if (!model_.has_input) {
    name += " (waiting)";
  } else if (model_.capture.state == CaptureState::Paused && info.kind != SourceKind::Image) {
    name += fmt::format(" (paused at frame {})", model_.capture.position);
  }
  return name + " - voxscope";
}

std::string Session::statistics() const {
  const auto rounded = [](double value) { return std::round(value * 100) / 100; };
  const ui::Rates rates = meter_.rates(last_frame_, std::numeric_limits<double>::infinity());
  Json stages = Json::object();
  for (const StageTime& stage : model_.report.stages)
    stages[std::string(stage.stage)] = rounded(stage.time_us);
  return json_text({
      {"backend", model_.device.backend == Backend::Cuda ? "cuda" : "cpu"},
      {"device", model_.device.name},
      {"renderer", model_.renderer},
      {"presentation", model_.interop ? "interop" : "host copy"},
      {"fallback_reason", model_.cpu_reason + model_.host_copy_reason},
      {"window", {window_.size().width, window_.size().height}},
      {"scene", {model_.scene_size.width, model_.scene_size.height}},
      {"render_scale", model_.render_scale},
      {"frames", frames_},
      {"dropped", model_.capture.dropped},
      {"redraws", redraws_},
      {"segments", model_.analysis != nullptr
                       ? model_.analysis->segments.size()
                       : (model_.objects != nullptr ? model_.objects->rows.size() : 0)},
      {"display_fps", rounded(rates.display_fps)},
      {"work_ms", rounded(rates.work_ms)},
      {"swap_ms", rounded(rates.swap_ms)},
      {"latency_ms", rounded(rates.latency_ms)},
      {"stages_us", stages},
      {"device_bytes", model_.report.device_bytes},
  });
}

}  // namespace voxscope
