#include "app/setup/options.hpp"

#include <fnmatch.h>
#include "app/calibration/calibration_file.hpp"
#include "app/engine/platform.hpp"
#include "app/engine/preset.hpp"
#include "app/formats/file_format.hpp"
#include "app/formats/output_file.hpp"
#include "app/formats/stack_reader.hpp"
#include "app/formats/volume_file.hpp"
#include "app/outputs/picture.hpp"
#include "app/setup/backdrop.hpp"
#include "app/setup/face_finder.hpp"
#include "app/sources/spec.hpp"
#include "core/base/text.hpp"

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

SourceOptions source_options(const CommonOptions& options) {
  SourceOptions source{.depth = options.depth,
                       .right = options.right,
                       .camera = options.settings.camera,
                       .file = options.settings.file};
  if (!options.raw.empty()) source.raw = parse_raw_layout(options.raw);
  return source;
}

EngineOptions engine_options(std::function<void(const Problem&)> on_problem) {
  return {.tuning_file = tuning_file(),
          .on_problem = std::move(on_problem),
          .find_faces = make_face_finder(),
          .readers = {read_backdrop_picture, read_calibration}};
}

void protect_inputs(const CommonOptions& options, const fs::path& output) {
  refuse_to_overwrite(options.preset, output);
  Settings settings = options.settings;
  for (const std::string* input : files_in(settings)) refuse_to_overwrite(*input, output);
  std::vector<std::string> sources = options.more_sources;
  sources.insert(sources.end(), {options.source, options.depth, options.right});
  for (std::string& source : sources) {
    if (source == "-") source = "/dev/stdin";
    if (constexpr std::string_view kLocal = "file://"; lower_case(source).starts_with(kLocal))
      source.erase(0, kLocal.size());
    refuse_to_overwrite(source, output);
    // Any picture in a folder is one of its frames.
    if (std::error_code ignored; fs::is_directory(source, ignored) && format_by_name(output).is_image())
      refuse_to_overwrite(source / output.filename(), output);
    if (is_pattern(source) && fnmatch(fs::path(source).filename().c_str(), output.filename().c_str(), 0) == 0)
      refuse_to_overwrite(fs::path(source).parent_path() / output.filename(), output);
    if (!is_tum_folder(source)) continue;
    for (const char* part : {"rgb.txt", "depth.txt", "groundtruth.txt"})
      refuse_to_overwrite(fs::path(source) / part, output);
    for (const char* part : {"rgb", "depth"})
      refuse_to_overwrite(fs::path(source) / part / output.filename(), output);
  }
}

void protect_footage(const fs::path& output) {
  const bool is_footage = is_image_output(output) || is_video_output(output) || is_volume_file(output);
  if (std::error_code ignored; is_footage && fs::exists(output, ignored))
    throw Error(output.string() + ": it would be replaced by text; name a .csv or .json file");
}

}  // namespace voxscope
