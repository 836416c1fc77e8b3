#include "ui/logic/wording.hpp"
#include "ui/views/views.hpp"
#include "ui/widgets/text.hpp"

namespace voxscope::ui {
namespace {

void draw_ruler(const Context& context, Box area) {
  const Model& model = context.model;
  const std::vector<Vec3<double>>& ends = context.state.ruler;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  std::vector<ImVec2> places;
  for (const Vec3<double> end : ends) {
    if (const std::optional<Vec2f> pixel = model.scene.camera.project(model.scene.metric->in_voxels(end)))
      places.push_back(area.at(pixel->x / model.scene_size.width, pixel->y / model.scene_size.height));
  }
  for (const auto& [colour, width] : {std::pair{kBackdrop, px(4)}, {kAccent, px(2)}}) {
    if (places.size() == 2) list.AddLine(places[0], places[1], colour, width);
    for (const ImVec2 place : places) list.AddCircleFilled(place, width + px(2), colour);
  }
  if (places.size() < 2) return;
  draw_tag((places[0] + places[1]) * 0.5F - px(0, 8), {0.5F, 1},
           (model.scene.metric->is_approximate ? "about " : "") +
               distance_text(length((ends[1] - ends[0]).as<float>())));
}

}  // namespace

void draw_metric_marks(const Context& context, Box area) {
  const SceneReport& scene = context.model.scene;
  if (!scene.metric) return;
  draw_ruler(context, area);
  if (context.state.show_panels && scene.metric->grid_m > 0)
    draw_tag(area.at(1, 1) - px(8, 8), {1, 1}, "Grid " + distance_text(scene.metric->grid_m), kLabel);
  if (context.view() != View::World || !scene.world) return;
  if (scene.world->is_lost)
    return draw_hint(area, "Tracking is lost. Point the camera at what has been scanned", kFailure);
  if (scene.world->is_paused) return draw_hint(area, "The scan is paused");
  if (scene.world->is_full)
    draw_hint(area, "The memory budget is reached, so the world grows no further", kWarning);
}

}  // namespace voxscope::ui
