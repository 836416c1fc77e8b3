#include <fmt/core.h>

#include "ui/views/views.hpp"
#include "ui/widgets/text.hpp"

namespace voxscope::ui {

void draw_board_guide(const Context& context, Box area) {
  const Model& model = context.model;
  if (!model.board) return;
  const BoardGuide& guide = *model.board;
  const Vec3f frame = extent_of(model.analysis->size).vec().as<float>();
  const auto place = [&](float x, float y) {
    return place_of(model, area, {context.settings.input.mirror ? frame.x - x : x, y});
  };
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const Vec3f cell = frame / extent_of(guide.coverage.size).vec().as<float>();
  for (int y = 0; y < guide.coverage.size.height; ++y) {
    for (int x = 0; x < guide.coverage.size.width; ++x) {
      if (guide.coverage(x, y) == 0)
        list.AddRectFilled(place(x * cell.x, y * cell.y), place((x + 1) * cell.x, (y + 1) * cell.y),
                           faded(kBackdrop, 0.5F));
    }
  }
  const auto corner = [&](std::size_t index) {
    return place(guide.corners[index].x + 0.5F, guide.corners[index].y + 0.5F);
  };
  for (std::size_t index = 0; index < guide.corners.size(); ++index) {
    if (index % guide.corners_across > 0) list.AddLine(corner(index - 1), corner(index), kGood, px(1));
    list.AddCircleFilled(corner(index), px(3), kGood);
  }
  draw_hint(area, fmt::format("{} ({} taken)", guide.advice, guide.views));
}

}  // namespace voxscope::ui
