#include <fmt/core.h>

#include "ui/logic/wording.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/controls.hpp"
#include "ui/widgets/setting_rows.hpp"
#include "ui/widgets/text.hpp"

namespace voxscope::ui {
namespace {

void second_source_row(Context& context, const char* label, bool is_open, const char* title,
                       Action (*open)(const std::string&)) {
  const IdScope id(label);
  row_label(label, "A second source: camera:N, a video, a folder or an image.");
  ImGui::SetNextItemWidth(room() - px(34));
  if (const auto typed = text_entry(is_open ? context.model.second_source : "", "camera:N"))
    context.emit(open(*typed));
  ImGui::SameLine(0, px(4));
  if (tool_button(Icon::Folder, "", "Choose a file or a folder."))
    context.state.wanted_file = {.title = title, .action_for = open, .take_folder = "Open this folder"};
}

void calibration_rows(Context& context) {
  const std::optional<BoardGuide>& guide = context.model.board;
  if (!guide) {
    file_row(context, "calibration", "Open a calibration");
    const IdScope id("board");
    row_label("Chessboard", "Its inner corners, and a square's side.");
    text_input(context.state.board, "9x6:25mm");
    if (button("Calibrate", "Show the board in many places and tilts. A view is taken whenever it is still.",
               room())) {
      context.emit(action::Calibrate{context.state.board});
      context.show(View::Frame);
    }
    return;
  }
  fact("Views taken", std::to_string(guide->views));
  const float width = shared_width(2);
  if (const EnabledIf enabled(guide->has_enough);
      primary_button("Save…", "Calibrate from these views, and use the result.", width))
    context.state.wanted_file = {"Save the calibration", to<action::SaveCalibration>, ".yml", "camera.yml"};
  ImGui::SameLine();
  if (button("Cancel", "Drop these views.", width)) context.emit(action::CancelCalibration{});
}

}  // namespace

void depth_section(Context& context) {
  const Model& model = context.model;
  const SourceInfo& info = model.capture.info;
  if (!folding_heading("Depth and calibration", model.offers_depth || model.board)) return;
  const bool is_split = context.settings.file.stereo != StereoLayout::Off;
  const bool is_single = !info.has_depth && !info.has_right;
  if (is_single || is_split) setting_row(context, "stereo");
  if (!is_split && (is_single || !model.second_source.empty())) {
    second_source_row(context, "Right eye", info.has_right, "Open the right eye's images or video",
                      to<action::OpenRight>);
    second_source_row(context, "Depth", !info.has_right, "Open the depth images or video",
                      to<action::OpenDepth>);
  }
  if (info.has_right) {
    setting_rows(context, {"swap-eyes", "disparities", "baseline"});
  } else if (model.offers_depth) {
    setting_row(context, "depth-scale");
  }
  if (model.offers_depth) setting_row(context, "depth-range");
  setting_row(context, "intrinsics");
  if (context.settings.depth.intrinsics || !context.settings.depth.calibration_file.empty())
    setting_row(context, "cropped");
  calibration_rows(context);
}

void scan_section(Context& context) {
  const SceneReport& scene = context.model.scene;
  if (!scene.metric) return;
  if (scene.metric->is_approximate)
    note("Sizes are approximate until the camera is calibrated, in the Source panel.", kWarning);
  fact("Voxel", distance_text(scene.metric->voxel_m));
  if (context.view() != View::World || !scene.world) return;
  const WorldReport& world = *scene.world;
  if (context.settings.voxel_size.value_or(scene.metric->voxel_m) != scene.metric->voxel_m)
    note("Reset the world to use the new voxel size.", kWarning);
  fact("Fused", fmt::format("{} frames, {} MB", world.fused_frames, world.bytes >> 20));
  if (context.model.is_saved_world)
    return note("To scan further, open the camera or the recording, and then go back to this scan here.");
  const float width = shared_width(3);
  if (button(world.is_paused ? "Resume" : "Pause",
             "While paused, the camera is followed and nothing is added.", width))
    context.emit(action::OrderScan{world.is_paused ? ScanOrder::Resume : ScanOrder::Pause});
  ImGui::SameLine();
  if (button("Reset", "Set this scan aside, and start another from this frame.", width))
    context.emit(action::OrderScan{ScanOrder::Reset});
  ImGui::SameLine();
  if (button("Export…", "Save the world as a mesh.", width)) context.state.wanted_file = wish::kMesh;
  if (context.model.can_restore_scan &&
      button("Back to the scan before",
             "Undo a reset, or go on with the scan of the source before. This one is set aside.", room()))
    context.emit(action::OrderScan{ScanOrder::Restore});
}

}  // namespace voxscope::ui
