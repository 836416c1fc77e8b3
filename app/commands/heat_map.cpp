#include "app/commands/heat_map.hpp"

#include <fmt/core.h>

#include <array>

namespace voxscope {
namespace {

std::string cell_text(const KernelTuning& tuning, const ShapeTime& cell, bool colour) {
  constexpr std::array kTerminalColours{77, 113, 149, 185, 221, 215, 209, 203};
  if (cell.outcome != ShapeTime::Outcome::Timed)
    return fmt::format("{:>8} ", cell.outcome == ShapeTime::Outcome::OutputDiffers ? "differs" : "-");
  std::string text = fmt::format("{:>8.1f}{}", cell.time_us, cell.shape == tuning.best->shape ? '*' : ' ');
  if (!colour) return text;
  const float excess = clamped(cell.time_us / greater(tuning.best->time_us, 0.1F) - 1, 0.0F, 0.99F);
  return fmt::format("\x1b[30;48;5;{}m{}\x1b[0m",
                     kTerminalColours.at(static_cast<std::size_t>(excess * kTerminalColours.size())), text);
}

}  // namespace

std::string heat_map(const TuningReport& report, bool colour) {
  std::string text = fmt::format("{}, {}x{} frames: median microseconds; * the winner, - cannot launch\n",
                                 report.device, report.frame.width, report.frame.height);
  std::string earlier_shapes;
  for (const KernelTuning& tuning : report.kernels) {
    std::string shapes;
    std::string times;
    for (const ShapeTime& cell : tuning.shapes) {
      shapes += fmt::format("{:>8} ", shape_text(cell.shape));
      times += cell_text(tuning, cell, colour);
    }
    if (shapes != earlier_shapes) text += fmt::format("\n{:<20}{}\n", "", shapes);
    text += fmt::format("{:<20}{}\n", tuning.kernel->name, times);
    earlier_shapes = shapes;
  }
  return text;
}

}  // namespace voxscope
