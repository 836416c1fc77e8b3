#include <fmt/core.h>

#include "app/formats/input_file.hpp"
#include "app/formats/world_file.hpp"
#include "app/sources/cameras.hpp"
#include "app/sources/files/image_file.hpp"
#include "app/sources/openers.hpp"
#include "app/sources/spec.hpp"

namespace voxscope {
namespace {

std::unique_ptr<Source> open_by_kind(const std::string& spec, const SourceOptions& options) {
  std::error_code ignored;
  const bool folder = std::filesystem::is_directory(spec, ignored);
  if (options.raw) {
    if (is_demo(spec) || is_camera(spec) || is_gstreamer(spec) || is_url(spec) || folder)
      throw UsageError(
          fmt::format("{}: --raw applies only to a file or to standard input (-)", display_name(spec)));
    return open_raw(spec, options);
  }
  if (spec == "-") throw UsageError("standard input needs --raw WxH:TYPE, as in --raw 1024x1000:u16");
  if (spec == "demo:oct") return open_oct_demo(options);
  if (spec == "demo:room" || spec == "demo:stereo") return open_room_demo(spec, options);
  if (is_demo(spec)) return open_demo(spec, options);
  if (is_camera(spec)) return open_camera(spec, options);
  if (is_gstreamer(spec)) return open_gstreamer(spec, options);
  if (is_url(spec)) return open_video(spec, options);
  if (folder || is_pattern(spec)) return open_pictures(spec, options);

  check_input(std::filesystem::exists(spec, ignored) ? spec : display_name(spec));
  if (!std::filesystem::is_regular_file(spec, ignored))
    throw Error(
        fmt::format("{}: not a regular file; frames from a pipe need --raw WxH:TYPE", display_name(spec)));
  if (is_volume_file(spec))
    throw Error(fmt::format("{}: this is a volume and has no frames; open it in the volume view", spec));
  if (is_world_file(spec)) return open_saved_world(spec, options);
  return is_image_file(spec) ? open_image(spec, options) : open_video(spec, options);
}

std::unique_ptr<Source> following(std::unique_ptr<Source> source, const FileSettings& settings) {
  source->follow(settings);
  return source;
}

/// Depth and masks have a channel, a format and controls of their own.
SourceOptions options_for(SourceRole role, SourceOptions options, const Source& colour) {
  options.file.channel.reset();
  options.camera = {.size = colour.info().size, .rate = options.camera.rate};
  options.role = role;
  options.raw.reset();
  options.packets_seen = nullptr;
  return options;
}

using Opener = std::unique_ptr<Source> (*)(const std::string&, const SourceOptions&);

std::unique_ptr<Source> with_second(std::unique_ptr<Source> colour, SourceRole role, const std::string& spec,
                                    const SourceOptions& options, Opener open = open_by_kind) {
  if (spec.empty()) return colour;
  const SourceOptions own = options_for(role, options, *colour);
  return pair_sources(std::move(colour), following(open(spec, own), own.file), role, options);
}

}  // namespace

std::unique_ptr<Source> open_source(const std::string& spec, const SourceOptions& given) {
  SourceOptions options = given;
  if (!options.depth.empty() && !options.right.empty())
    throw UsageError("--depth and --right each give distances; keep one");
  if (is_camera(spec) && is_camera(options.depth + options.right))
    options.camera.size = shared_camera_size(spec, options);
  const bool is_tum = !options.raw && is_tum_folder(spec);
  const std::filesystem::path folder = spec;
  std::unique_ptr<Source> source = following(
      is_tum ? open_listed(folder / "rgb.txt", options) : open_by_kind(spec, options), options.file);
  source = with_second(std::move(source), SourceRole::Masks, options.masks, options);
  if (is_tum)
    source = with_second(std::move(source), SourceRole::Depth, folder / "depth.txt", options, open_listed);
  if (options.right.empty()) return with_second(std::move(source), SourceRole::Depth, options.depth, options);
  options.packets_seen = nullptr;
  if (std::error_code ignored; std::filesystem::equivalent(spec, options.right, ignored))
    options.role = SourceRole::SecondTrack;
  return pair_sources(std::move(source), following(open_by_kind(options.right, options), options.file),
                      options.role, options);
}

std::string default_source() {
  const std::vector<CameraDevice> cameras = list_cameras();
  for (const CameraDevice& camera : cameras)
    if (camera.problem.empty()) return camera.path;
  return "demo";
}

}  // namespace voxscope
