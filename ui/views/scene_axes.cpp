#include <fmt/core.h>

#include "ui/views/views.hpp"

namespace voxscope::ui {
namespace {

/// Places points of the scene's box, given as fractions of its sides, in the window.
struct Projector {
  const Model& model;
  Box area;

  std::optional<ImVec2> operator()(Vec3f fractions) const {
    const std::optional<Vec2f> pixel =
        model.scene.camera.project(fractions * model.scene.frame.size.vec().as<float>());
    if (!pixel) return std::nullopt;
    return area.at(pixel->x / model.scene_size.width, pixel->y / model.scene_size.height);
  }
};

struct Axis {
  std::string title;
  std::vector<std::pair<float, std::string>> ticks;
};

/// A point on one of the four edges of the box that run along `axis`.
Vec3f on_edge(int axis, int edge, float along) {
  const auto u = static_cast<float>(edge & 1);
  const auto v = static_cast<float>(edge >> 1);
  return axis == 0 ? Vec3f{along, u, v} : (axis == 1 ? Vec3f{u, along, v} : Vec3f{u, v, along});
}

void draw_axis(const Projector& project, int axis, const Axis& labels) {
  const std::optional<ImVec2> centre = project({0.5F, 0.5F, 0.5F});
  if (!centre) return;
  // Labels go on an edge of the outline, clear of the voxels: the lowest, or the leftmost of upright ones.
  int chosen = -1;
  ImVec2 outwards;
  float farthest = 0;
  for (int edge = 0; edge < 4; ++edge) {
    const std::optional<ImVec2> from = project(on_edge(axis, edge, 0));
    const std::optional<ImVec2> to = project(on_edge(axis, edge, 1));
    if (!from || !to) return;
    const ImVec2 along = *to - *from;
    const float length = std::hypot(along.x, along.y);
    if (length < px(60)) continue;
    ImVec2 normal{-along.y / length, along.x / length};
    if (normal.y < 0.4F * normal.x) normal = normal * -1;
    const float distance = (from->x - centre->x) * normal.x + (from->y - centre->y) * normal.y;
    if (distance <= farthest) continue;
    farthest = distance;
    outwards = normal;
    chosen = edge;
  }
  if (chosen < 0) return;

  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto place = [&](float along) { return *project(on_edge(axis, chosen, along)); };
  const ImVec2 anchor = ImVec2{0.5F, 0.5F} - outwards * 0.5F;
  list.AddLine(place(0), place(1), faded(kLabel, 0.7F), px(1));
  const UsingFont font(Font::Small);
  // The scene's own framing leaves little room round it, so a label at the view's edge moves in.
  const auto write = [&](float along, float gap, const std::string& words, ImU32 colour) {
    const Box& view = project.area;
    const ImVec2 size = size_of(words);
    const ImVec2 at = place(along);
    if (at.x < view.min.x || at.y < view.min.y || at.x > view.max.x || at.y > view.max.y) return;
    const ImVec2 corner = at + outwards * px(gap) - ImVec2{anchor.x * size.x, anchor.y * size.y};
    draw_text({clamped(corner.x, view.min.x + px(4), view.max.x - size.x - px(4)),
               clamped(corner.y, view.min.y + px(2), view.max.y - size.y - px(2))},
              {0, 0}, words, colour);
  };
  for (const auto& [along, label] : labels.ticks) {
    list.AddLine(place(along), place(along) + outwards * px(5), faded(kLabel, 0.7F), px(1));
    // Drawn in from the ends, where another axis has its labels.
    write(0.05F + 0.9F * along, 9, label, kMuted);
  }
  write(0.5F, 12, labels.title, kText);
}

void draw_colour_axes(const Context& context, const Projector& project) {
  const ColourSpace space = context.settings.colours.space;
  for (int axis = 0; axis < 3; ++axis) {
    draw_axis(project, axis,
              {channel_name(space, axis), {{0, "0"}, {1, std::to_string(channel_maximum(space, axis))}}});
  }
  const std::optional<Vec3i>& colour = context.model.picture.highlight.colour;
  if (!colour) return;
  const Vec3f sides{channel_maximum(space, 0) + 1.0F, 256, 256};
  if (const std::optional<ImVec2> place = project((colour->as<float>() + Vec3f{0.5F, 0.5F, 0.5F}) / sides)) {
    ImGui::GetWindowDrawList()->AddCircle(*place, px(9), kBackdrop, 0, px(4));
    ImGui::GetWindowDrawList()->AddCircle(*place, px(9), kText, 0, px(2));
  }
}

/// The crosshair's three lines, and the box of the selected object, which others may hide.
void draw_volume_marks(const Context& context, const Projector& project) {
  const Vec3f size = context.model.voxels.size.vec().as<float>();
  const auto line = [&](Vec3f from, Vec3f to, ImU32 colour) {
    if (const auto start = project(from / size), end = project(to / size); start && end)
      ImGui::GetWindowDrawList()->AddLine(*start, *end, colour, px(1));
  };
  const Objects* objects = context.model.objects;
  const u32 selected = context.state.selected_track;
  const Vec3f centre = context.crosshair().as<float>() + thrice(0.5F);
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3f along = on_edge(axis, 0, 1);
    line(centre - centre * along, centre + (size - centre) * along, faded(kAxisColours.at(axis), 0.85F));
    if (objects == nullptr || selected - 1 >= objects->rows.size()) continue;
    const auto [low, high] = objects->rows[selected - 1].box();
    const auto corner = [first = low.as<float>(), sides = (high - low + thrice(1)).as<float>()](Vec3f part) {
      return first + sides * part;
    };
    for (int edge = 0; edge < 4; ++edge)
      line(corner(on_edge(axis, edge, 0)), corner(on_edge(axis, edge, 1)), faded(kWarning, 0.8F));
  }
}

void draw_time_axis(const Context& context, const Projector& project) {
  const int frames = context.model.scene.frames_along_z;
  const double rate = context.model.capture.info.fps;
  const std::string oldest =
      rate > 0 ? fmt::format("{:.1f} s ago", frames / rate) : fmt::format("{} frames ago", frames);
  draw_axis(project, 2, {"Time", {{0, oldest}, {1, "now"}}});
}

}  // namespace

void draw_scene_axes(const Context& context, Box area) {
  const Projector project{context.model, area};
  if (!context.model.volume.empty() && context.state.show_panels) draw_volume_marks(context, project);
  if (context.view() == View::Colours) draw_colour_axes(context, project);
  if (context.model.scene.frames_along_z > 0) draw_time_axis(context, project);
}

}  // namespace voxscope::ui
