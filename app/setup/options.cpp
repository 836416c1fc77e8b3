#include "app/setup/options.hpp"

#include "app/calibration/calibration_file.hpp"
#include "app/engine/platform.hpp"
#include "app/formats/file_format.hpp"
#include "app/formats/stack_reader.hpp"
#include "app/formats/world_file.hpp"
#include "app/setup/backdrop.hpp"
#include "app/setup/camera_size.hpp"
#include "app/sources/spec.hpp"

namespace voxscope {

namespace fs = std::filesystem;

bool opens_as_volume(const CommonOptions& options) {
  const fs::path file = options.source;
  // Anything else may be a URL, whose password only the frame sources know to hide.
  if (std::error_code ignored; !fs::exists(file, ignored)) return false;
  const bool stacked =
      options.settings.view == View::Volume && !options.settings.oct.enabled && options.frames == 0;
  const FileFormat format = format_of(file);
  return options.raw.empty() && !fs::is_directory(file) &&
         (format.is_volume() || (stacked && format.is_stack()));
}

std::vector<Problem> volume_notes(const CommonOptions& options) {
  if (!opens_as_volume(options) || !format_of(options.source).is_stack()) return {};
  std::vector<Problem> notes =
      open_stack(options.source, {.channel = options.settings.file.channel, .as_volume = true})
          ->facts()
          .notes;
  for (Problem& note : notes) {
    note.stage = "open";
    note.explanation = options.source + ": " + note.explanation;
  }
  return notes;
}

Situation situation_of(const std::string& source, bool in_window) {
  const bool is_spectra = source.starts_with("demo:oct"), is_dancer = source == "demo:dancer";
  return {.in_window = in_window,
          .is_live = is_camera(source) || is_gstreamer(source),
          .is_ball_demo = is_demo(source) && !is_spectra && !is_dancer && !source.starts_with("demo:room") &&
                          !source.starts_with("demo:stereo"),
          .is_dancer = is_dancer,
          .is_spectra = is_spectra,
          .is_saved_world = is_world_file(source),
          .has_models = installed_models_folder().has_value()};
}

SourceOptions source_options(const CommonOptions& options) {
  SourceOptions source{.depth = options.depth,
                       .right = options.right,
                       .masks = options.masks,
                       .pair_by = options.pair_by,
                       .is_calibrated = !options.settings.depth.calibration_file.empty(),
                       .camera = options.settings.camera,
                       .file = options.settings.file,
                       .skips_unreadable = options.skips_unreadable};
  source.has_places = has_pixel_places(options.settings);
  source.choose_size = [settings = options.settings](const auto& offered, const SourceOptions& now) {
    Settings asked = settings;
    asked.camera = now.camera;  // The window may have changed them since.
    if (now.role == SourceRole::Depth) return depth_size_for(offered, asked);
    return camera_size_for(offered, asked, !now.right.empty(), now.pin);
  };
  if (!options.raw.empty()) source.raw = parse_raw_layout(options.raw);
  return source;
}

EngineOptions engine_options() {
  return {.tuning_file = tuning_file(), .readers = {read_backdrop_picture, read_calibration}};
}

}  // namespace voxscope
