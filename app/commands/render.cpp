#include <fmt/core.h>

#include "app/commands/commands.hpp"
#include "app/commands/playback.hpp"
#include "app/engine/platform.hpp"
#include "app/formats/output_file.hpp"
#include "app/outputs/video_writer.hpp"
#include "app/setup/console.hpp"
#include "app/setup/protection.hpp"
#include "gpu/scenes/scenes.hpp"

namespace voxscope {
namespace {

namespace fs = std::filesystem;

Swing swing_of(const Engine& engine) {
  const View view = engine.volume() ? View::Volume : engine.settings().view;
  return is_3d(view) ? info_of(view).swing_for(engine.settings().swing) : Swing::Off;
}

struct Rendered {
  HostImage<Rgba> picture;
  bool shows_a_voxel = false;
};

/// The finished picture of the current frame or volume.
Rendered rendered(Engine& engine, Size2 size, int cpu_samples, float yaw = 0) {
  const Settings& settings = engine.settings();
  if (!is_3d(settings.view))
    return {engine.ask(&Pipeline::full_picture, PictureRequest().of(settings.view, settings))};
  const FrameResult result = engine.refine({.scene_target = {size}, .yaw = yaw}, cpu_samples);
  return {*result.scene_picture.pixels, result.scene.leaves > 0 && result.scene.in_sight};
}

void explain_if_empty(Engine& engine, Size2 size) {
  if (!is_3d(engine.settings().view)) return;
  const SceneReport scene = engine.run({.scene_target = {size}, .refine = false}).scene;
  if (scene.leaves == 0) {
    print_message(Severity::Warning, "the scene is empty; check the thresholds and the segment settings");
  } else if (!scene.in_sight) {
    print_message(Severity::Warning, "no voxel is in sight; check --pan, --zoom and the clip planes");
  }
}

void render_still(Playback& playback, const fs::path& output, Size2 size) {
  check_output(output);
  playback.end_endless_source();
  const auto save = [&] {
    const HostImage<Rgba> picture = rendered(playback.engine(), size, kStillSamples).picture;
    write_image(output, {picture.pixels.data(), picture.size});
  };
  playback.play_and_save(output, [&] { playback.play_to_last_view(); }, save);
}

/// Returns whether any frame showed a voxel.
bool render_frames(Playback& playback, const fs::path& output, Size2 size) {
  VideoWriter video(output, playback.source()->fps);
  Engine& engine = playback.engine();
  bool has_shown = false;
  playback.play({}, Playback::Pace::Lockstep, [&](const FrameResult& result) {
    const double time_s = play_time_s(*playback.source(), result.id.index, result.time_s);
    const auto [picture, shows_a_voxel] = rendered(engine, size, 1, yaw_after(swing_of(engine), time_s));
    video.write({picture.pixels.data(), picture.size}, time_s);
    has_shown = has_shown || shows_a_voxel;
    return true;
  });
  video.finish();
  return has_shown;
}

/// A volume or a single picture does not move, so its video is one sway or one turn, which loops.
void render_swing(Engine& engine, const fs::path& output, Size2 size, i64 frames) {
  constexpr i64 kFramesInAQuickTurn = 120;
  const bool is_asked = swing_of(engine) != Swing::Off;
  const Swing swing = is_asked ? swing_of(engine) : Swing::Turn;
  if (frames == 0) frames = is_asked ? std::lround(period_of(swing) * kNominalRate) : kFramesInAQuickTurn;
  VideoWriter video(output, 0);
  ProgressBar progress("frames");
  for (i64 frame = 0; frame < frames && (frame == 0 || !interrupted()); ++frame) {
    const double seconds = period_of(swing) * static_cast<double>(frame) / static_cast<double>(frames);
    const HostImage<Rgba> picture = rendered(engine, size, 1, yaw_after(swing, seconds)).picture;
    video.write({picture.pixels.data(), picture.size});
    progress.show(frame + 1, frames);
  }
  video.finish();
}

}  // namespace

int run_render(const CommonOptions& options, const fs::path& output, std::optional<Size2> size) {
  if (!is_image_output(output) && !is_video_output(output)) {
    throw UsageError(
        fmt::format("-o {}: end the name in .png, .jpg or .tif for the last frame, or .mp4, .mkv, .webm or "
                    ".gif for every frame",
                    output.string()));
  }
  protect_inputs(options, output);
  if (!is_3d(options.settings.view)) {
    if (opens_as_volume(options))
      throw UsageError(options.source + ": a volume has no 2D view; give --view volume");
    if (size) print_message(Severity::Note, "--size is for 3D views; a 2D view has the frame's size");
  }

  Playback playback(options);
  const Size2 picture = size.value_or(kDefaultPictureSize);
  if (is_image_output(output)) {
    render_still(playback, output, picture);
  } else if (!playback.source()) {
    render_swing(playback.engine(), output, picture, options.frames);
  } else if (playback.source()->kind == SourceKind::Image && swing_of(playback.engine()) != Swing::Off) {
    playback.play_to_last_view();
    render_swing(playback.engine(), output, picture, options.frames);
  } else if (render_frames(playback, output, picture)) {
    return 0;
  }
  explain_if_empty(playback.engine(), picture);
  return 0;
}

}  // namespace voxscope
