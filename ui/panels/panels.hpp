#pragma once

#include "ui/context.hpp"
#include "ui/widgets/controls.hpp"

// Each fills the current pane.

namespace voxscope::ui {

/// Divides the window among the bars, the views and the panels, and draws them all.
void draw_layout(Context& context);

void top_bar(Context& context);
void transport_bar(Context& context);
/// The drawer's tabs, and the state of the machine at a glance.
void status_bar(Context& context);
/// Under the figures: the looks, the rain and the souvenir.
void look_bar(Context& context);
/// Asks for the size and type of a file without a header.
void raw_dialog(Context& context);

// The side panels.
void source_panel(Context& context);
void segments_panel(Context& context);
void scene_panel(Context& context);
void oct_panel(Context& context);

// The drawer's panels.
void segment_table(Context& context);
void fps_panel(Context& context);
void launches_panel(Context& context);
void errors_panel(Context& context);
void plot_panel(Context& context);

// Parts of the above.
void backdrop_rows(Context& context);
void look_row(Context& context);
void camera_section(Context& context);
void classes_section(Context& context);
void depth_section(Context& context);
void measure_section(Context& context);
void places_section(Context& context);
void scan_section(Context& context);
void volume_section(Context& context);
void objects_section(Context& context);
void object_table(Context& context);
/// The connectivities that suit the source.
void connectivity_row(Context& context);
void heat_map(Context& context);

}  // namespace voxscope::ui
