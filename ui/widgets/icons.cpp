#include "ui/widgets/icons.hpp"

#include <initializer_list>

namespace voxscope::ui {
namespace {

/// Draws on a grid that runs from -8 to 8.
struct Pen {
  ImDrawList& list;
  ImVec2 centre;
  float unit;
  ImU32 colour;

  void trace(std::initializer_list<ImVec2> points) const {
    for (const ImVec2 point : points) list.PathLineTo(centre + point * unit);
  }
  void line(std::initializer_list<ImVec2> points, ImDrawFlags flags = 0) const {
    trace(points);
    list.PathStroke(colour, flags, 1.4F * unit);
  }
  /// The points go clockwise.
  void fill(std::initializer_list<ImVec2> points, float opacity = 1) const {
    trace(points);
    list.PathFillConvex(opacity < 1 ? faded(colour, opacity) : colour);
  }
  void bar(ImVec2 from, ImVec2 to) const {
    list.AddRectFilled(centre + from * unit, centre + to * unit, colour, unit);
  }
  void ring(ImVec2 at, float radius) const {
    list.AddCircle(centre + at * unit, radius * unit, colour, 20, 1.4F * unit);
  }
  void disc(ImVec2 at, float radius) const {
    list.AddCircleFilled(centre + at * unit, radius * unit, colour, 20);
  }
};

void draw_transport_icon(Icon icon, const Pen& pen) {
  switch (icon) {
    case Icon::Play: pen.fill({{-4, -6}, {6, 0}, {-4, 6}}); break;
    case Icon::Pause:
      pen.bar({-5, -6}, {-1, 6});
      pen.bar({1, -6}, {5, 6});
      break;
    case Icon::StepBack:
      pen.bar({-5, -5}, {-3, 5});
      pen.fill({{5, -5}, {5, 5}, {-3, 0}});
      break;
    case Icon::StepOn:
      pen.bar({3, -5}, {5, 5});
      pen.fill({{-5, -5}, {3, 0}, {-5, 5}});
      break;
    case Icon::Loop:
      pen.line({{-6, 1}, {-6, -2}, {-4, -4}, {3, -4}});
      pen.fill({{3, -7}, {7, -4}, {3, -1}});
      pen.line({{6, -1}, {6, 2}, {4, 4}, {-3, 4}});
      pen.fill({{-3, 7}, {-7, 4}, {-3, 1}});
      break;
    case Icon::Record: pen.disc({0, 0}, 5); break;
    case Icon::Stop: pen.bar({-5, -5}, {5, 5}); break;
    default: break;
  }
}

}  // namespace

void draw_icon(Icon icon, ImVec2 centre, ImU32 colour) {
  const Pen pen{*ImGui::GetWindowDrawList(),
                {std::round(centre.x), std::round(centre.y)},
                px(16) / 16,
                ImGui::GetColorU32(colour)};
  switch (icon) {
    case Icon::Logo:
      pen.fill({{0, -10}, {9, -5}, {0, 0}, {-9, -5}});
      pen.fill({{-9, -5}, {0, 0}, {0, 10}, {-9, 5}}, 0.65F);
      pen.fill({{0, 0}, {9, -5}, {9, 5}, {0, 10}}, 0.35F);
      break;
    case Icon::Pointer: pen.line({{-4, -6.5F}, {5.5F, 2}, {0, 2.5F}, {-4, 6.5F}}, ImDrawFlags_Closed); break;
    case Icon::Dropper:
      pen.line({{1, -4}, {-5.5F, 2.5F}, {-6.5F, 6.5F}, {-2.5F, 5.5F}, {4, -1}});
      pen.line({{-1, -6}, {6, 1}});
      pen.disc({4.2F, -4.2F}, 3);
      break;
    case Icon::Region:
      pen.line({{-4.5F, -7.5F}, {-4.5F, 4.5F}, {7.5F, 4.5F}});
      pen.line({{-7.5F, -4.5F}, {4.5F, -4.5F}, {4.5F, 7.5F}});
      break;
    case Icon::Ruler:
      pen.line({{-8, 3}, {3, -8}, {8, -3}, {-3, 8}}, ImDrawFlags_Closed);
      for (const float along : {-2.75F, 0.0F, 2.75F})
        pen.line({{along - 2.5F, -along - 2.5F}, {along - 0.5F, -along - 0.5F}});
      break;
    case Icon::Outline:
      pen.line({{-6, -2}, {-2, -6}, {4, -5}, {6.5F, 1}, {2, 6}, {-4, 5}}, ImDrawFlags_Closed);
      pen.disc({0, 0}, 1.6F);
      break;
    case Icon::Fit:
      for (const ImVec2 corner : {ImVec2{-1, -1}, ImVec2{1, -1}, ImVec2{1, 1}, ImVec2{-1, 1}}) {
        pen.line({{corner.x * 5.5F, corner.y * 2}, corner * 5.5F, {corner.x * 2, corner.y * 5.5F}});
      }
      break;
    case Icon::Camera:
      pen.line({{-7.5F, -3.5F},
                {-4, -3.5F},
                {-2.5F, -5.5F},
                {2.5F, -5.5F},
                {4, -3.5F},
                {7.5F, -3.5F},
                {7.5F, 5.5F},
                {-7.5F, 5.5F}},
               ImDrawFlags_Closed);
      pen.ring({0, 0.7F}, 2.8F);
      break;
    case Icon::Rows:
      for (const float y : {-4.5F, -0.5F, 3.5F}) {
        pen.line({{-7, y}, {-4, y}});
        pen.line({{-2, y}, {7, y}});
      }
      break;
    case Icon::Help:
      pen.ring({0, 0}, 8);
      pen.line({{-2.5F, -2}, {-1.5F, -3.8F}, {1.3F, -3.9F}, {2.5F, -1.8F}, {0, 0.3F}, {0, 1.8F}});
      pen.disc({0, 4}, 1);
      break;
    case Icon::Close:
      pen.line({{-4, -4}, {4, 4}});
      pen.line({{4, -4}, {-4, 4}});
      break;
    case Icon::Folder:
      pen.line({{-6.5F, -5.5F}, {-2, -5.5F}, {0, -3.5F}, {6.5F, -3.5F}, {6.5F, 4.5F}, {-6.5F, 4.5F}},
               ImDrawFlags_Closed);
      break;
    case Icon::File:
      pen.line({{-4.5F, -6.5F}, {1, -6.5F}, {4.5F, -3}, {4.5F, 5.5F}, {-4.5F, 5.5F}}, ImDrawFlags_Closed);
      break;
    case Icon::Up: pen.line({{-4, 2}, {0, -2}, {4, 2}}); break;
    case Icon::Down: pen.line({{-4, -2}, {0, 2}, {4, -2}}); break;
    default: draw_transport_icon(icon, pen);
  }
}

}  // namespace voxscope::ui
