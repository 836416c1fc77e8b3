#pragma once

#include "ui/context.hpp"
#include "ui/widgets/theme.hpp"

namespace voxscope::ui {

/// Divides the window among the bars, the views and the panels, and draws them all.
class Layout {
 public:
  void draw(Context& context);

 private:
  void draw_drawer(Context& context, Box& stage);
  void draw_views(Context& context, Box stage);

  float scene_share_ = 0.58F;                            ///< Of the views' width.
  float drawer_share_ = 0.23F, launches_share_ = 0.42F;  ///< Of the window's height.
};

}  // namespace voxscope::ui
