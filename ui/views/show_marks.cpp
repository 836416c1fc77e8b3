#include <algorithm>

#include "ui/views/views.hpp"

// What a show tells its visitors. It is read from across a room, so it grows with the view.

namespace voxscope::ui {
namespace {

/// Centred on `middle`, in letters `height` high or as high as fits the `area`.
void draw_headline(Box area, ImVec2 middle, float height, std::string_view words, Font kind) {
  const UsingFont font(kind);
  const ImVec2 own = size_of(words);
  const float scale = std::min(height / ImGui::GetFontSize(), 0.9F * area.width() / std::max(own.x, 1.0F));
  const float letters = scale * ImGui::GetFontSize();
  const ImVec2 half = own * (scale / 2);
  const ImVec2 margin{std::max(0.55F * letters, 0.62F * letters - half.x), 0.2F * letters};
  const bool is_round = kind == Font::Numeral;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  if (is_round) {
    list.AddCircleFilled(middle, 0.62F * letters, faded(kBackdrop, 0.62F));
  } else {
    list.AddRectFilled(middle - half - margin, middle + half + margin, faded(kBackdrop, 0.72F),
                       0.7F * letters);
  }
  list.AddText(ImGui::GetFont(), letters, middle - half, kText, &words.front(), &words.back() + 1);
}

}  // namespace

void draw_show_marks(const Context& context, Box area) {
  const Model& model = context.model;
  const float height = area.height();
  const auto announce = [&](std::string_view words) {
    if (!words.empty()) draw_headline(area, area.at(0.5F, 0.085F), 0.07F * height, words, Font::Headline);
  };
  if (model.countdown) {
    announce(model.countdown->caption);
    // Off to the side, since the visitor is posing in the middle.
    if (model.countdown->seconds > 0)
      draw_headline(area, area.at(1, 0.5F) - ImVec2{0.24F * height, 0}, 0.26F * height,
                    std::to_string(model.countdown->seconds), Font::Numeral);
  } else if (model.is_show && (model.awaits_camera || model.has_lost_source())) {
    draw_headline(area, area.at(0.5F, 0.05F), 0.032F * height, "Waiting for the camera", Font::Headline);
  } else if (model.is_dancing) {
    announce(model.invitation);
  }
}

}  // namespace voxscope::ui
