#include <fmt/core.h>

#include <algorithm>

#include "app/commands/commands.hpp"
#include "app/commands/playback.hpp"
#include "app/engine/platform.hpp"
#include "app/formats/input_file.hpp"
#include "app/formats/nrrd.hpp"
#include "app/formats/volume_file.hpp"
#include "app/outputs/scene_export.hpp"

namespace voxscope {
namespace {

namespace fs = std::filesystem;

/// Each frame goes straight to the file, so the stack may be longer than any scene holds.
void export_every_frame(Playback& playback, const fs::path& output) {
  NrrdWriter writer(output);
  const auto append = [&](const Volume& slice) { writer.append(slice); };
  playback.play_and_save(output, [&] { playback.play_as_slices(append); }, [&] { writer.commit(); });
}

}  // namespace

int run_export(const CommonOptions& options, const fs::path& output) {
  if (output.empty() && !options.trajectory.empty()) {
    Playback playback(options);
    playback.end_endless_source();
    playback.play_and_save(options.trajectory, [&] { playback.play_to_last_view(); }, [] {});
    return 0;
  }
  if (!is_scene_output(output)) {
    throw UsageError(fmt::format(
        "-o {}: end the name in .vox for a voxel editor, .nrrd for the values, .ply or .stl for a mesh, "
        "or .pfm for distances",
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
  playback.end_endless_source();
  if (playback.source() && view == View::Volume && is_nrrd_file(output)) {
    export_every_frame(playback, output);
    return 0;
  }
  playback.play_and_save(
      output, [&] { playback.play_to_last_view(); }, [&] { prepare_export(playback.engine(), output)(); });
  return 0;
}

}  // namespace voxscope
