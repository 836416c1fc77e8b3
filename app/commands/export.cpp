#include <fmt/core.h>

#include <algorithm>

#include "app/commands/commands.hpp"
#include "app/commands/playback.hpp"
#include "app/engine/platform.hpp"
#include "app/export/scene_export.hpp"
#include "app/formats/input_file.hpp"
#include "app/formats/nrrd.hpp"
#include "app/formats/volume_file.hpp"
#include "app/formats/world_file.hpp"
#include "app/setup/protection.hpp"

namespace voxscope {
namespace {

namespace fs = std::filesystem;

/// The frames bypass the scene's stack, so there may be more than it holds.
void export_every_frame(Playback& playback, const fs::path& output) {
  if (is_nrrd_file(output)) {
    NrrdWriter writer(output);
    const auto append = [&](const Volume& slice) { writer.append(slice); };
    return playback.play_and_save(output, [&] { playback.play_as_slices(append); }, [&] { writer.commit(); });
  }
  const auto stack = std::make_shared<Volume>();
  const auto save = [&] {
    playback.engine().load(stack);
    prepare_export(playback.engine(), output)();
  };
  playback.play_and_save(output, [&] { playback.play_into(*stack); }, save);
}

}  // namespace

int run_export(const CommonOptions& options, const fs::path& output, bool has_stack_flag) {
  if (output.empty() && !options.trajectory.empty()) {
    Playback playback(options);
    playback.end_endless_source();
    playback.play_and_save(options.trajectory, [&] { playback.play_to_last_view(); }, [] {});
    return 0;
  }
  if (!is_scene_output(output)) {
    throw UsageError(
        fmt::format("-o {}: end the name in .vox for a voxel editor, .nrrd for the values, .glb, .ply or "
                    ".stl for a mesh, "
                    ".pfm for distances, or .vxworld for a scan",
                    output.empty() ? "is required" : output.string()));
  }
  protect_inputs(options, output);
  if (opens_as_volume(options) && is_nrrd_file(output)) {
    const Volume volume = read_volume(options.source, options.settings.file.channel)
                              .with_sides(options.settings.measure.pixel_size);
    catch_interruptions();
    write_nrrd(output, volume);
    return 0;
  }
  CommonOptions chosen = options;
  View& view = chosen.settings.view;
  // The values of an OCT recording are its depth images, whichever view a preset showed them in.
  if (options.settings.oct.enabled && is_nrrd_file(output)) view = View::Volume;
  if (!is_3d(view) && lower_extension(output) != ".pfm")
    throw UsageError("--view: a 2D view has no voxels; give a 3D one, such as relief");
  check_output(output);

  Playback playback(chosen);
  if (lower_extension(output) == kWorldExtension) playback.keep_scan_in(output);
  playback.end_endless_source();
  const bool is_stack_chosen = has_stack_flag || options.settings.volume.stack != VolumeSettings{}.stack;
  if (playback.source() && view == View::Volume && (is_nrrd_file(output) || !is_stack_chosen)) {
    export_every_frame(playback, output);
    return 0;
  }
  playback.play_and_save(
      output, [&] { playback.play_to_last_view(); }, [&] { prepare_export(playback.engine(), output)(); });
  return 0;
}

}  // namespace voxscope
