#include "app/setup/scan_start.hpp"

#include "app/formats/output_file.hpp"
#include "app/formats/world_file.hpp"
#include "app/setup/protection.hpp"
#include "core/camera/depth_input.hpp"

namespace voxscope {

void start_scan(Engine& engine, const CommonOptions& options) {
  if (!options.trajectory.empty()) {
    protect_inputs(options, options.trajectory);
    protect_other_kinds(options.trajectory, OutputKind::Trajectory);
    check_output(options.trajectory);
    engine.scan(ScanOrder::Start);
  }
  const bool is_saved = is_world_file(options.source);
  if (is_saved && !options.resume.empty())
    throw UsageError("--resume goes on from one saved world with new frames; it cannot join two");
  if (is_saved || !options.resume.empty())
    engine.resume(read_world(is_saved ? options.source : options.resume));
}

void check_scannable(const Engine& engine, const CommonOptions& options) {
  if ((options.trajectory.empty() && options.resume.empty()) || is_world_file(options.source)) return;
  if (engine.frames() == nullptr || !gives_depth(*engine.frames(), engine.settings())) {
    throw Error(std::string(options.resume.empty() ? "--trajectory" : "--resume") +
                " needs distances; add --depth SOURCE, --stereo or --right SOURCE");
  }
}

}  // namespace voxscope
