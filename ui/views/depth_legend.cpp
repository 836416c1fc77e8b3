#include "ui/logic/wording.hpp"
#include "ui/views/views.hpp"

namespace voxscope::ui {

void draw_depth_legend(const DepthLegend& legend, Box area) {
  const UsingFont font(Font::Small);
  const Box plate{area.at(1, 0) + px(-228, 8), area.at(1, 0) + px(-8, 48)};
  if (plate.min.x < area.min.x) return;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(plate.min, plate.max, faded(kBackdrop, 0.78F), px(4));
  const Box strip{plate.min + px(8, 8), plate.at(1, 0) + px(-8, 18)};
  const auto steps = static_cast<float>(legend.colours.size() - 1);
  for (std::size_t index = 1; index < legend.colours.size(); ++index) {
    const ImU32 from = ink(legend.colours.at(index - 1)), to = ink(legend.colours.at(index));
    const auto step = static_cast<float>(index);
    list.AddRectFilledMultiColor(strip.at((step - 1) / steps, 0), strip.at(step / steps, 1), from, to, to,
                                 from);
  }
  for (const float share : {0.0F, 0.5F, 1.0F}) {
    const float metres = std::lerp(legend.metres.low, legend.metres.high, share);
    // Three digits are all that the colours can tell.
    draw_text(strip.at(share, 1) + px(0, 3), {share, 0},
              distance_text(metres < 1 ? metres : std::round(metres * 100) / 100), kText);
  }
}

}  // namespace voxscope::ui
