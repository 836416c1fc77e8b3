#include <fmt/core.h>

#include "ui/panels/panels.hpp"
#include "ui/widgets/setting_rows.hpp"

namespace voxscope::ui {
namespace {

void statistics(const SceneReport& scene) {
  fact("Voxels", fmt::format("{} × {} × {}", scene.frame.size.x, scene.frame.size.y, scene.frame.size.z));
  fact("Octree leaves", std::to_string(scene.leaves));
  fact("Samples per pixel", std::to_string(scene.samples));
}

}  // namespace

void scene_panel(Context& context) {
  const View view = context.view();
  if (!is_3d(view)) return note("Choose a scene in the top bar to see its settings.");
  heading(choice_labels("view").at(static_cast<std::size_t>(view)));
  if (view == View::Volume) {
    volume_section(context);
  } else {
    const SceneInfo& info = context.model.info_of(view);
    note(info.introduction);
    ImGui::Dummy({});
    for (const std::string_view name : info.settings) {
      if (name == "rain") continue;  // It is under the view.
      name == "poses" ? file_row(context, name, "Open known poses") : setting_row(context, name);
    }
    scan_section(context);
  }
  heading("Look");
  if (view != View::Volume || context.settings.volume.mode == VolumeMode::Surface) {
    if (view != View::Figures) look_row(context);  // Theirs is under the view.
    setting_rows(context, {"material", "palette"});
  }
  backdrop_rows(context);
  setting_row(context, "orbit");
  if (folding_heading("Light", false))
    setting_rows(context, {"shadows", "occlusion", "sun-azimuth", "sun-elevation"});
  if (context.model.scene.reduction > 1) {
    note(fmt::format("Memory is short, so the scene is {} times coarser than its input.",
                     context.model.scene.reduction),
         kWarning);
  }
  if (!context.model.scene_size.empty() && folding_heading("Statistics", false))
    statistics(context.model.scene);
}

}  // namespace voxscope::ui
