#include "core/frames/slices.hpp"
#include "ui/logic/wording.hpp"
#include "ui/views/views.hpp"
#include "ui/widgets/controls.hpp"
#include "ui/widgets/text.hpp"

#include <fmt/core.h>

#include <cmath>

namespace voxscope::ui {
namespace {

void slice_header(Context& context, Box box) {
  if (titled_header("slice header", box, "Slices", "Scroll to step, Ctrl+scroll to zoom",
                    !context.state.framing.fits(), "Show the whole slices (R)."))
    context.state.framing = {};
}

void draw_crosshair(const Context& context, const SliceLayout& layout, Box area) {
  constexpr std::array kNames{"YZ", "XZ", "XY"};
  const Vec3f size = layout.size.vec().as<float>();
  const Vec3f centre = context.crosshair().as<float>() + thrice(0.5F);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (int slice = 0; slice < 3; ++slice) {
    const auto place = [&](Vec3f point) {
      return place_of(context.model, area, layout.place_of(slice, point));
    };
    const ImVec2 first = place({}), last = place(size), middle = place(centre);
    const Box box{{first.x, std::min(first.y, last.y)}, {last.x, std::max(first.y, last.y)}};
    list.AddRect(box.min, box.max, slice == context.state.slice ? kRaised : kLine);
    // Each line stops short of the voxel, so that it can be seen.
    const ImU32 across = faded(kAxisColours.at(slice == 0 ? 2 : 0), 0.75F),
                down = faded(kAxisColours.at(slice == 1 ? 2 : 1), 0.75F);
    const float gap = px(5);
    list.AddLine({box.min.x, middle.y}, {std::max(box.min.x, middle.x - gap), middle.y}, across);
    list.AddLine({std::min(box.max.x, middle.x + gap), middle.y}, {box.max.x, middle.y}, across);
    list.AddLine({middle.x, box.min.y}, {middle.x, std::max(box.min.y, middle.y - gap)}, down);
    list.AddLine({middle.x, std::min(box.max.y, middle.y + gap)}, {middle.x, box.max.y}, down);

    const std::string name =
        fmt::format("{}  {} {}", kNames.at(slice), "xyz"[slice], context.crosshair()[slice]);
    // The name goes in the slice's corner, or beside a thin slice.
    if (slice == 1 && box.height() < px(60)) {
      draw_tag(box.at(0, 0) + px(4, -4), {0, 1}, name, kLabel);
    } else if (slice == 0 && box.width() < px(100)) {
      draw_tag(box.min + px(-4, 4), {1, 0}, name, kLabel);
    } else {
      draw_tag(box.min + px(4, 4), {0, 0}, name, kLabel);
    }
  }
}

void use_pointer(Context& context, const SliceLayout& layout, const Gesture& gesture, Box area) {
  const Model& model = context.model;
  // A drag stays with the slice that it began in.
  const int slice = layout.slice_at(to_frame(model.picture, gesture.held ? gesture.start : gesture.position));
  if (slice < 0 || !(gesture.hovered || gesture.held)) return;
  context.state.slice = slice;
  if (const float wheel = ImGui::GetIO().MouseWheel; wheel != 0 && !ImGui::GetIO().KeyCtrl)
    context.step(static_cast<int>(std::copysign(std::ceil(std::abs(wheel)), wheel)));

  const Vec3i voxel = layout.voxel_at(slice, to_frame(model.picture, gesture.position), context.crosshair());
  const VoxelProbe probe = context.inspector.voxel(voxel);
  if (gesture.held && gesture.left) context.state.crosshair = voxel;
  if (gesture.clicked()) context.select_track(probe.object);
  const bool is_spaced = model.voxels.position_of({}) || model.voxels.spacing != thrice(1.0F);
  const auto position =
      is_spaced ? std::optional(model.voxels.real_position(voxel.as<double>())) : std::nullopt;
  draw_tag(
      area.at(0, 1) + px(8, 4), {0, 0},
      fmt::format("{}\nvalue {}{}", voxel_text(voxel, position, model.voxels.unit),
                  model.voxels.type == VoxelType::F32 ? fmt::format("{}", static_cast<float>(probe.value))
                                                      : fmt::format("{}", probe.value),
                  probe.object != 0 ? fmt::format("   object {}", probe.object) : ""));
}

}  // namespace

void slice_view(Context& context, Box area) {
  slice_header(context, view_header(area));
  ImGui::GetBackgroundDrawList()->AddRectFilled(area.at(0, 1) - px(0, 48), area.max, kBackdrop);
  const Box readout = area.cut_bottom(px(48));
  const Pane pane("slices", {area.min, readout.max}, {});
  const SliceLayout layout(context.model.voxels);
  PictureFraming& framing = context.state.framing;
  framing.set_stretch(1);
  const Gesture gesture = gesture_in(area);
  const Size2 view = area.pixels().size();
  if (gesture.zoom != 1 && ImGui::GetIO().KeyCtrl)
    framing.zoom(gesture.zoom, gesture.position, layout.extent(), view);
  if (!gesture.left) framing.pan(gesture.moved, layout.extent(), view);
  if (context.model.failure.empty()) {
    ImGui::PushClipRect(area.min, area.max, true);
    draw_crosshair(context, layout, area);
    ImGui::PopClipRect();
    use_pointer(context, layout, gesture, area);
  }
  context.request.picture_area = area.pixels();
  context.request.framing = framing;
}

}  // namespace voxscope::ui
