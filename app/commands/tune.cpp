#include <fmt/core.h>

#include "app/commands/commands.hpp"
#include "app/commands/heat_map.hpp"
#include "app/commands/playback.hpp"
#include "app/engine/platform.hpp"
#include "app/engine/tuner.hpp"
#include "app/setup/console.hpp"

namespace voxscope {

int run_tune(const CommonOptions& options, std::optional<Size2> size) {
  // A few frames, so that a camera has settled.
  constexpr i64 kFrames = 10;
  if (options.settings.backend == BackendChoice::Cpu)
    throw UsageError("--backend cpu: tune times launch shapes, which only a GPU has");
  CommonOptions input = options;
  input.settings.backend = BackendChoice::Cuda;
  if (input.source.empty()) input.source = default_source();
  if (input.frames == 0 && !opens_as_volume(input)) input.frames = kFrames;

  Playback playback(input);
  if (playback.source())
    playback.play({.keep_up = false}, Playback::Pace::Overlapped, [](const FrameResult&) { return true; });
  if (!playback.engine().device().is_cuda())
    throw Error("tuning stopped: " + playback.engine().fallback_reason());
  Tuner tuner(playback.engine(), size.value_or(kDefaultPictureSize));
  {
    ProgressBar progress("percent");
    while (tuner.step()) {
      if (interrupted()) throw Error("tuning was stopped, and nothing is saved");
      progress.show(static_cast<i64>(tuner.report().progress * 100), 100);
    }
  }
  print_result(heat_map(tuner.report(), stdout_is_terminal()));
  tuner.save(tuning_file());
  print_message(Severity::Note, "the winners are saved in " + tuning_file().string());

  int status = 0;
  for (const KernelTuning& tuning : tuner.report().kernels) {
    for (const ShapeTime& cell : tuning.shapes) {
      if (cell.outcome != ShapeTime::Outcome::OutputDiffers) continue;
      print_message(Severity::Failure,
                    fmt::format("{}={} changes the output and is not used; please report this",
                                tuning.kernel->name, shape_text(cell.shape)));
      status = 1;
    }
  }
  return status;
}

}  // namespace voxscope
