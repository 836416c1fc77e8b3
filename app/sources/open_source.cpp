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

/// A depth source has a channel, a format and controls of its own.
SourceOptions for_depth(SourceOptions options, const Source& colour) {
  options.file.channel.reset();
  options.camera = {.size = colour.info().size, .rate = options.camera.rate};
  options.role = SourceRole::Depth;
  options.raw.reset();
  options.packets_seen = nullptr;
  return options;
}

std::unique_ptr<Source> open_tum_folder(const std::filesystem::path& folder, const SourceOptions& options) {
  auto colour = following(open_listed(folder / "rgb.txt", options), options.file);
  const SourceOptions own = for_depth(options, *colour);
  return pair_with_depth(std::move(colour), following(open_listed(folder / "depth.txt", own), own.file),
                         options);
}

}  // namespace

std::unique_ptr<Source> open_source(const std::string& spec, const SourceOptions& given) {
  SourceOptions options = given;
  if (!options.depth.empty() && !options.right.empty())
    throw UsageError("--depth and --right each give distances; keep one");
  if (is_camera(spec) && is_camera(options.depth + options.right))
    options.camera.size = shared_camera_size(spec, options);
  std::unique_ptr<Source> source = !options.raw && is_tum_folder(spec)
                                       ? open_tum_folder(spec, options)
                                       : following(open_by_kind(spec, options), options.file);
  if (!options.right.empty()) {
    options.packets_seen = nullptr;
    if (std::error_code ignored; std::filesystem::equivalent(spec, options.right, ignored))
      options.role = SourceRole::SecondTrack;
    return pair_eyes(std::move(source), following(open_by_kind(options.right, options), options.file),
                     options);
  }
  if (options.depth.empty()) return source;
  const SourceOptions own = for_depth(options, *source);
  return pair_with_depth(std::move(source), following(open_by_kind(options.depth, own), own.file), options);
}

std::string default_source() {
  const std::vector<CameraDevice> cameras = list_cameras();
  for (const CameraDevice& camera : cameras)
    if (camera.problem.empty()) return camera.path;
  return "demo";
}

}  // namespace voxscope
