#include <fmt/core.h>

#include <algorithm>

#include "ui/logic/wording.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/charts.hpp"
#include "ui/widgets/table.hpp"

namespace voxscope::ui {
namespace {

/// Blue for the fastest, through grey, to red at twice its time.
ImU32 heat_colour(float times_best) {
  const float heat = std::clamp(std::log2(times_best), 0.0F, 1.0F);
  const Vec3f colour = heat < 0.3F ? mix({36, 112, 172}, {62, 70, 88}, heat / 0.3F)
                                   : mix({62, 70, 88}, {168, 66, 60}, (heat - 0.3F) / 0.7F);
  return IM_COL32(static_cast<u8>(colour.x), static_cast<u8>(colour.y), static_cast<u8>(colour.z), 255);
}

std::string outcome_text(const ShapeTime& shape, float best_us) {
  switch (shape.outcome) {
    case ShapeTime::Outcome::Waiting: return "not timed yet";
    case ShapeTime::Outcome::Refused: return "cannot launch on this GPU";
    case ShapeTime::Outcome::OutputDiffers: return "gave different output, so it is never used";
    default:
      return fmt::format("{}, {:.2f} times the best. Click to use it.", duration_text(shape.time_us),
                         shape.time_us / best_us);
  }
}

void shape_cell(Context& context, const KernelTuning& tuning, const ShapeTime& shape, float width) {
  const std::string name = shape_text(shape.shape);
  const bool timed = shape.outcome == ShapeTime::Outcome::Timed;
  const float best_us = std::max(tuning.best ? tuning.best->time_us : shape.time_us, 1e-3F);
  if (ImGui::InvisibleButton(name.c_str(), {width, ImGui::GetTextLineHeight() + px(4)}) && timed) {
    context.settings.blocks[std::string(tuning.kernel->name)] = shape.shape;
  }
  const Box box = last_item();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(box.min, box.max, timed ? heat_colour(shape.time_us / best_us) : kPopup, px(3));
  if (tuning.best && tuning.best->shape == shape.shape)
    list.AddRect(box.min, box.max, kText, px(3), 0, px(1));
  const bool wrong = shape.outcome == ShapeTime::Outcome::OutputDiffers;
  if (size_of(name).x <= width)
    draw_text(box.centre(), {0.5F, 0.5F}, name, timed ? kText : (wrong ? kFailure : kMuted));
  tooltip(name + ": " + outcome_text(shape, best_us));
  ImGui::SameLine(0, px(2));
}

}  // namespace

void heat_map(Context& context) {
  const std::optional<TuningReport>& report = context.model.tuning;
  if (!report)
    return note(
        "Tune times every block shape of every kernel on this input, checks that each gives the same output, "
        "and saves the fastest for this GPU and frame size.");
  if (context.model.is_tuning) meter(report->progress, room());
  std::size_t most = 1;
  for (const KernelTuning& tuning : report->kernels) most = std::max(most, tuning.shapes.size());
  constexpr std::array<Column, 3> kColumns{
      {{"Kernel", -124},
       {"Best", -58, true},
       {"Block shapes: blue is the fastest, red takes twice as long", 1}}};
  ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, px(8, 2));
  if (begin_table("heat", kColumns)) {
    for (const KernelTuning& tuning : report->kernels) {
      const IdScope id(tuning.kernel->name);
      cell(tuning.kernel->name);
      number_cell(tuning.best ? duration_text(tuning.best->time_us) : "–");
      ImGui::TableNextColumn();
      const UsingFont font(Font::Small);
      const float width = std::clamp(std::floor(room() / most) - px(2), px(4), px(72));
      for (const ShapeTime& shape : tuning.shapes) shape_cell(context, tuning, shape, width);
    }
    ImGui::EndTable();
  }
  ImGui::PopStyleVar();
}

}  // namespace voxscope::ui
