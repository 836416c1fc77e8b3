#include <fmt/core.h>

#include "ui/panels/panels.hpp"
#include "ui/widgets/setting_rows.hpp"

namespace voxscope::ui {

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
    for (const std::string_view name : info.settings)
      name == "poses" ? file_row(context, name, "Open known poses") : setting_row(context, name);
    scan_section(context);
  }
  heading("Viewpoint");
  setting_row(context, "orbit");

  heading("Light");
  setting_rows(context, {"shadows", "occlusion", "sun-azimuth", "sun-elevation", "backdrop"});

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
