#include <fmt/core.h>

#include <algorithm>

#include "core/settings/setting_table.hpp"
#include "ui/logic/control_names.hpp"
#include "ui/logic/wording.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/setting_rows.hpp"

namespace voxscope::ui {
namespace {

void source_list(Context& context) {
  const Model& model = context.model;
  if (ImGui::IsWindowAppearing()) context.emit(action::ListCameras{});
  note("Cameras");
  if (!model.cameras || model.cameras->empty()) text(model.cameras ? "None found" : "Looking…", kMuted);
  for (const CameraDevice& camera : model.cameras.value_or(std::vector<CameraDevice>{})) {
    const IdScope id(camera.number);
    if (list_item(camera.name, false, camera.path)) context.emit(action::Open{camera.path});
    if (!camera.problem.empty()) note(naming_controls(camera.problem), kWarning);
  }
  ImGui::Separator();
  note("Generated");
  if (list_item("Dancer", false, "demo:dancer")) context.emit(action::Open{"demo:dancer"});
  if (list_item("Moving balls", false, "demo")) context.emit(action::Open{"demo"});
  if (list_item("Room with depth", false, "demo:room")) context.emit(action::Open{"demo:room"});
  if (list_item("Room in stereo", false, "demo:stereo")) context.emit(action::Open{"demo:stereo"});
  if (list_item("OCT phantom", false, "demo:oct")) context.emit(action::Open{"demo:oct"});
  if (model.recent_sources.empty()) return;
  ImGui::Separator();
  note("Recent");
  for (const std::string& source : model.recent_sources) {
    if (list_item(source, false)) context.emit(action::Open{source});
  }
}

void source_facts(const Model& model) {
  const SourceInfo& info = model.capture.info;
  if (!model.capture.message.empty()) note(naming_controls(model.capture.message), kFailure);
  if (!model.volume.empty()) fact("Volume", model.volume);

  if (const Vec3f side = model.voxels.spacing; model.voxels.position_of({}) || side != thrice(1.0F))
    fact("Voxel",
         fmt::format("{:.4g} × {:.4g} × {:.4g} {}", side.x, side.y, side.z, unit_text(model.voxels.unit)));
  if (!model.volume.empty() || info.size.empty()) return;
  fact("Kind", capitalised(name_of(info.kind)));
  fact("Frame", fmt::format("{}, {}", size_text(info.size), name_of(info.format)));
  if (const auto& side = info.spacing)
    fact("Pixel", fmt::format("{:.4g} × {:.4g} {}", side->x, side->y, unit_text(info.unit)));
  if (info.fps > 0) fact("Rate", fmt::format("{:.4g} fps", info.fps));
  if (info.interval_s > 0) fact("Interval", fmt::format("{:.4g} s", info.interval_s));
  if (info.frames) fact("Frames", std::to_string(*info.frames));
}

/// Shown for a file with channels, and while one is chosen, so that a wrong choice can be undone.
void channel_row(Context& context) {
  const SourceInfo& info = context.model.capture.info;
  std::optional<int>& channel = context.settings.file.channel;
  if (!channel && (info.channels == 1 || info.endless)) return;
  std::vector<std::string> labels{"Auto"};
  for (int number = 1; number <= std::max(info.channels, channel.value_or(0)); ++number)
    labels.push_back(std::to_string(number));
  setting_label(context, "channel");
  const IdScope id("channel");
  if (int index = channel.value_or(0); chooser(labels, index))
    channel = index > 0 ? std::optional(index) : std::nullopt;
}

}  // namespace

void source_panel(Context& context) {
  const Model& model = context.model;
  const SourceInfo& info = model.capture.info;
  heading("Source");
  ImGui::SetNextItemWidth(room() - px(34));
  if (begin_dropdown(info.name)) {
    source_list(context);
    ImGui::EndCombo();
  }
  ImGui::SameLine(0, px(4));
  if (tool_button(Icon::Folder, "", "Open a file or a folder (Ctrl+O), or drop one on the window."))
    context.state.wanted_file = wish::kSource;
  std::string& address = context.state.address;
  ImGui::SetNextItemWidth(room());
  if (text_input(address, "rtsp://, http://, camera:N or a path") && !address.empty())
    context.emit(action::Open{std::exchange(address, {})});
  source_facts(model);
  if (model.raw && button("Size and type…", "Say how the file, which has no header, is read.", room()))
    context.ask_for_layout();
  if (!model.volume.empty()) setting_row(context, "pixel-size");
  channel_row(context);

  if (model.volume.empty()) {
    if (info.kind == SourceKind::Camera) camera_section(context);
    heading("Input");
    setting_row(context, "mirror");
    if (info.seekable && info.frames > 1) setting_row(context, "fps");
    if (is_float(info.format)) {
      setting_row(context, "float-range");
      if (!context.settings.input.float_range)
        note("Now " + setting_named("float-range").texts(model.found).at(0));
      if (button("Fit the range to this frame", "Shows its least value as black and its greatest as white.",
                 room()))
        context.emit(action::FitFloatRange{});
    }
    if (!is_eight_bit(info.format)) setting_row(context, "white-level");
    depth_section(context);
  }

  heading("Processing");
  setting_row(context, "backend");
  if (info.kind == SourceKind::Video && model.device.backend == Backend::Cuda) setting_row(context, "decode");
  fact("Device", model.device.name);
  if (!model.cpu_reason.empty()) note(model.cpu_reason, kWarning);
  fact("Display", model.renderer);
  fact("Pictures", model.interop ? "CUDA-GL interop" : "Through host memory");
  if (!model.host_copy_reason.empty()) note(model.host_copy_reason, kWarning);
}

}  // namespace voxscope::ui
