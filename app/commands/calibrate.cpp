#include <fmt/core.h>

#include "app/calibration/board_views.hpp"
#include "app/commands/commands.hpp"
#include "app/commands/playback.hpp"
#include "app/formats/input_file.hpp"
#include "app/formats/output_file.hpp"
#include "app/setup/console.hpp"
#include "app/setup/protection.hpp"

namespace voxscope {

int run_calibrate(const CommonOptions& options, std::string_view board, const std::filesystem::path& output) {
  BoardViews views(parse_board(board));
  if (lower_extension(output) != ".yml" && lower_extension(output) != ".yaml")
    throw UsageError(fmt::format("-o {}: end the name in .yml", output.string()));
  CommonOptions raw = options;
  raw.settings = {.backend = BackendChoice::Cpu,
                  .view = View::Frame,
                  .camera = options.settings.camera,
                  .file = options.settings.file};
  raw.settings.depth = {.intrinsics = Pinhole{}, .baseline = 1};  // So that nothing is said of their lack.
  protect_inputs(raw, output);
  protect_other_kinds(output, OutputKind::CalibrationFile);
  check_output(output);
  Playback playback(raw);
  const SourceInfo& source = *playback.source();
  if (source.endless) playback.hide_progress();
  playback.play({.keep_up = false}, Playback::Pace::Lockstep, [&](const FrameResult& /*result*/) {
    const int before = views.guide().views;
    views.offer(find_board(*playback.engine().frames(), views.board()), source.fps > 0 || source.endless);
    if (source.endless && views.guide().views > before)
      print_message(Severity::Note,
                    fmt::format("view {} is taken; move and tilt the board, or press Ctrl-C", before + 1));
    return !source.endless || !views.is_complete();
  });
  const CalibrationReport report = views.save(output);
  print_result(report.views + report.summary + '\n');
  if (report.is_poor)
    print_message(Severity::Warning,
                  "the error is above a pixel; use a flat board, sharp pictures and more light");
  return 0;
}

}  // namespace voxscope
