#include <fmt/core.h>

#include "ui/panels/panels.hpp"
#include "ui/widgets/setting_rows.hpp"

namespace voxscope::ui {
namespace {

void introduce(std::string_view words) {
  note(words);
  ImGui::Dummy({});
}

}  // namespace

void scene_panel(Context& context) {
  const View view = context.view();
  if (!is_3d(view)) return note("Choose Relief, Colours, Trails or Volume in the top bar to see a scene.");
  heading(choice_labels("view").at(static_cast<std::size_t>(view)));
  if (view == View::Relief) {
    introduce("Every pixel of the frame as a column of voxels.");
    setting_rows(context, {"height", "relief-colour", "relief-depth", "soften"});
  } else if (view == View::Colours) {
    introduce(
        "The frame's colours as a 3D histogram, with the selected ones lit. Point at a voxel to see its "
        "pixels, or at a pixel to see its voxel.");
    setting_rows(context, {"space", "bins", "min-count", "persistence"});
  } else if (view == View::Trails) {
    introduce(
        "The latest frames stacked in time, so that each object draws a tube. Choose what counts as an "
        "object in the Segments panel.");
    setting_rows(context, {"trail-length", "trail-colour"});
  } else {
    volume_section(context);
  }

  heading("Light");
  setting_rows(context, {"shadows", "occlusion", "sun-azimuth", "sun-elevation"});

  const SceneReport& scene = context.model.scene;
  if (context.model.scene_size.empty()) return;
  heading("Octree");
  fact("Voxels", fmt::format("{} × {} × {}", scene.frame.size.x, scene.frame.size.y, scene.frame.size.z));
  fact("Occupied leaves", std::to_string(scene.leaves));
  fact("Rays a pixel", std::to_string(scene.samples));
  if (scene.reduction > 1)
    note(fmt::format("Memory is short, so the scene is {} times coarser than its input.", scene.reduction),
         kWarning);
}

}  // namespace voxscope::ui
