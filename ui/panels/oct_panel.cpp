#include <algorithm>

#include "ui/panels/panels.hpp"
#include "ui/widgets/charts.hpp"
#include "ui/widgets/setting_rows.hpp"

namespace voxscope::ui {
namespace {

void line_plots(Context& context) {
  const int last = std::max(context.model.analysis->size.width - 1, 0);
  int& line = context.state.oct_line;
  line = line < 0 ? last / 2 : std::min(line, last);
  row_label("Line", "The spectrum to plot. A click on the 2D view chooses one too.");
  slider(line, {0, last});
  const OctLine& plots = context.inspector.oct_line(line);
  plot(plots.spectrum, {room(), px(84)}, "in the spectrum");
  plot(plots.depth_db, {room(), px(84)}, "dB in depth");
}

}  // namespace

void oct_panel(Context& context) {
  const OctSettings& oct = context.settings.oct;
  if (!context.model.volume.empty())
    return note("OCT reconstructs frames of spectra. This source is a volume.");
  setting_row(context, "oct");
  if (!oct.enabled) {
    note(
        "For a line camera's raw spectra: each row of a frame becomes a column of a depth image, which every "
        "view then works on.");
    if (button("Open the OCT phantom", "A generated sample with known layers.", room()))
      context.emit(action::Open{"demo:oct"});
    return;
  }
  if (context.model.analysis != nullptr) line_plots(context);

  setting_row(context, "pixel-size");
  note("For true proportions, give the steps between lines, depths and B-scans, as in 12x3.5x24um.");

  heading("Background");
  {
    const EnabledIf enabled(oct.background_file.empty());
    setting_row(context, "dc");
    if (oct.dc == DcRemoval::Rolling) setting_row(context, "rolling-width");
  }
  file_row(context, "background", "Open a background spectrum");
  if (const EnabledIf enabled(context.model.analysis != nullptr); button(
          "Record the background…",
          "Block the sample arm, then save the frame's mean spectrum and subtract it from now on.", room())) {
    context.state.wanted_file = {"Save the frame's mean spectrum as the background",
                                 to<action::RecordBackground>, ".csv", "background.csv"};
  }
  heading("Resampling");
  file_row(context, "resample", "Open a resampling curve");
  if (oct.resample_file.empty()) setting_row(context, "resample-cubic");
  setting_row(context, "interpolation");
  heading("Dispersion");
  file_row(context, "dispersion", "Open a dispersion curve");
  if (oct.dispersion_file.empty()) setting_row(context, "dispersion-cubic");
  setting_row(context, "dispersion-sign");
  heading("Transform");
  setting_rows(context, {"window", "db-range"});
}

}  // namespace voxscope::ui
