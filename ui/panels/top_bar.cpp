#include <fmt/core.h>

#include <algorithm>

#include "core/settings/setting_table.hpp"
#include "ui/logic/wording.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/setting_rows.hpp"

namespace voxscope::ui {
namespace {

/// Opens a menu under the last item if that was `pressed`. If it returns true, call ImGui::EndPopup.
bool begin_menu(const char* name, bool pressed, float width, float side = 0) {
  if (pressed) ImGui::OpenPopup(name);
  if (!ImGui::IsPopupOpen(name)) return false;
  ImGui::SetNextWindowPos(last_item().at(side, 1) + px(0, 4), ImGuiCond_Always, {side, 0});
  ImGui::SetNextWindowSize({px(width), 0});
  ImGui::SetNextWindowSizeConstraints({}, ImGui::GetIO().DisplaySize - px(0, 52));
  return ImGui::BeginPopup(name);
}

void file_menu(Context& context) {
  if (list_item("Open…", false, "Ctrl+O")) context.state.wanted_file = wish::kSource;
  ImGui::Separator();
  if (!context.model.recent_sources.empty()) {
    note("Recent");
    for (const std::string& source : context.model.recent_sources) {
      if (list_item(source, false)) context.emit(action::Open{source});
    }
    ImGui::Separator();
  }
  if (list_item("Continue a scan…", false, ".vxworld"))
    context.state.wanted_file = {"Scan further from a saved world", to<action::ContinueScan>, ".vxworld"};
  constexpr std::size_t kMostScans = 4;
  const std::span kept(context.model.kept_scans);
  for (const std::filesystem::path& scan : kept.first(lesser(kept.size(), kMostScans))) {
    if (list_item(scan.stem().string(), false)) context.emit(action::ContinueScan{scan});
    tooltip(scan.string());
  }
  ImGui::Separator();
  if (list_item("Folder for snapshots and recordings…", false))
    context.state.wanted_file = {"Choose the folder for snapshots, recordings and logs",
                                 to<action::SetOutputFolder>, "/", nullptr, "Use this folder"};
  tooltip(context.model.output_folder.string());
  ImGui::Separator();
  if (list_item("Quit", false, "Ctrl+Q")) context.emit(action::Quit{});
}

/// A list of the usual values of a setting that takes others too.
void usual_values(Context& context, std::string_view name,
                  std::initializer_list<std::pair<std::string, std::string_view>> values) {
  const std::string present = setting_named(name).texts(context.settings).at(0);
  const auto* const chosen =
      std::ranges::find(values, present, [](const auto& value) { return value.first; });
  const IdScope id(name);
  setting_label(context, name);
  if (!begin_dropdown(chosen != values.end() ? chosen->second : present)) return;
  for (const auto& [text, label] : values)
    if (list_item(label, text == present)) context.assign(name, text);
  ImGui::EndCombo();
}

void settings_menu(Context& context) {
  SettingsHistory& history = context.state.history;
  if (const EnabledIf enabled(history.can_undo()); list_item("Undo", false, "Ctrl+Z"))
    history.undo(context.settings);
  if (const EnabledIf enabled(history.can_redo()); list_item("Redo", false, "Ctrl+Y"))
    history.redo(context.settings);
  if (list_item("Restore the defaults", false)) context.emit(action::RestoreDefaults{});
  ImGui::Separator();
  usual_values(context, "ui-scale",
               {{"0", "As the desktop"},
                {"0.75", "75%"},
                {"1", "100%"},
                {"1.25", "125%"},
                {"1.5", "150%"},
                {"2", "200%"},
                {"3", "300%"}});
  ImGui::Separator();
  if (list_item("Load a preset…", false))
    context.state.wanted_file = {"Load a preset", to<action::LoadPreset>, ".json"};
  if (list_item("Save as a preset…", false, "Ctrl+S")) context.state.wanted_file = wish::kSavePreset;
  if (context.model.presets.empty()) return;
  ImGui::Separator();
  note("Presets");
  for (const std::filesystem::path& preset : context.model.presets) {
    const IdScope id(preset.string());
    if (list_item(preset.stem().string(), false)) context.emit(action::LoadPreset{preset});
    tooltip(preset.string());
  }
}

void export_menu(Context& context) {
  const auto offer = [&](bool applies, const char* label, const char* extension, const FileWish& wish) {
    if (applies && list_item(label, false, extension)) context.state.wanted_file = wish;
  };
  const Model& model = context.model;
  offer(model.objects != nullptr, "Table of objects…", ".csv",
        {"Export the table of objects", to<action::ExportObjects>, ".csv", "objects.csv"});
  offer(model.objects != nullptr, "Objects as labels…", ".nrrd",
        {"Export the objects' labels", to<action::ExportObjects>, ".nrrd", "labels.nrrd"});
  offer(model.scene.world.has_value(), "Scan, to continue later…", ".vxworld",
        {"Save the scan", to<action::ExportScene>, ".vxworld", "scan.vxworld"});
  offer(model.scene.world.has_value(), "Camera path…", ".txt",
        {"Export the camera's path", to<action::ExportPath>, ".txt", "trajectory.txt"});
  offer(model.analysis != nullptr && model.analysis->has_depth,
        context.flat_view() == View::Disparity ? "Disparities…" : "Distances…", ".pfm",
        {"Export the distances or the disparities", to<action::ExportScene>, ".pfm", "depth.pfm"});
  {
    const EnabledIf enabled(context.model.has_input && is_3d(context.view()));
    if (list_item("Scene as a mesh…", false, ".glb")) context.state.wanted_file = wish::kMesh;
    tooltip(".glb for Blender or a browser, .ply for MeshLab, or .stl for a printer.");
    if (list_item("Scene as voxels…", false, ".vox")) context.state.wanted_file = wish::kVox;
    tooltip("The 3D scene's solid voxels and their colours, for MagicaVoxel and other editors.");
    if (list_item("Scene as a volume…", false, ".nrrd")) context.state.wanted_file = wish::kNrrd;
    tooltip("The 3D scene's values, for 3D Slicer or Fiji.");
  }
  ImGui::Separator();
  if (list_item("Copy the table", false, "T")) context.emit(action::CopyTable{});
  if (list_item("Copy the command line", false, "Ctrl+C")) context.emit(action::CopyCommandLine{});
  tooltip("The `voxscope analyze` command that measures this source with these settings.");
  const SegmentMode mode = context.settings.segments.mode;
  const EnabledIf enabled(mode == SegmentMode::Classes || mode == SegmentMode::Threshold);
  for (const bool as_python : {true, false}) {
    if (list_item(as_python ? "Copy as OpenCV Python" : "Copy as OpenCV C++", false))
      context.emit(action::CopyCode{as_python});
    tooltip("Code that selects the same pixels as the threshold or the colour classes.");
  }
}

void virtual_camera_row(Context& context) {
  const Size2 present = context.model.virtual_camera;
  const auto label = [](Size2 size) { return size.empty() ? "Off" : size_text(size); };
  const IdScope id("virtual camera");
  row_label("Virtual camera", "Send the main view to OBS, a browser or a video call, through v4l2loopback.");
  if (!begin_dropdown(label(present))) return;
  for (const Size2 size : {Size2{}, {640, 480}, {1280, 720}, {1920, 1080}})
    if (list_item(label(size), size == present)) context.emit(action::SetVirtualCamera{size});
  ImGui::EndCombo();
}

void view_chooser(Context& context) {
  const std::vector<View> scenes = context.model.views(true, context.view());
  std::vector<std::string> labels = view_labels(scenes);
  labels.emplace_back("2D only");
  float width = 0;
  for (const std::string& label : labels) width += size_of(label).x + px(28);
  width = std::min(width, room() - px(150));
  ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), std::round((ImGui::GetWindowWidth() - width) / 2)));
  ImGui::SetNextItemWidth(width);
  auto index = static_cast<int>(std::ranges::find(scenes, context.view()) - scenes.begin());
  const EnabledIf enabled(!context.model.is_volume_only && !context.model.is_saved_world);
  if (chooser(labels, index)) context.show(index == std::ssize(scenes) ? context.flat_view() : scenes[index]);
  tooltip(context.model.is_volume_only
              ? "A volume file always shows as a volume."
              : fmt::format("The scene to show (keys 1 to {}), or the 2D view alone ({}).", scenes.size(),
                            kScenes + 1));
}

void output_buttons(Context& context, bool labelled) {
  const Model& model = context.model;
  const std::string snapshot = labelled ? "Snapshot" : "";
  const std::string record =
      model.recording ? clock_text(model.recording->seconds) : (labelled ? "Record" : "");
  const std::string log = model.log ? clock_text(model.log->seconds) : (labelled ? "Log" : "");
  align_right(tool_button_width(Icon::Camera, snapshot) + tool_button_width(Icon::Record, record) +
              tool_button_width(Icon::Rows, log) + tool_button_width(Icon::Help, "") + 3 * px(2));
  if (tool_button(Icon::Camera, snapshot, "Save the main view as a PNG file (P)."))
    context.emit(action::Snapshot{});
  ImGui::SameLine(0, px(2));
  if (model.recording) {
    if (tool_button(Icon::Stop, record, "Stop recording to " + model.recording->file + " (Ctrl+R).",
                    kFailure))
      context.emit(action::Record{.raw = false});
  } else if (begin_menu("record", tool_button(Icon::Record, record, "Record a video."), 290, 1)) {
    if (list_item("Record the main view", false, "Ctrl+R")) context.emit(action::Record{.raw = false});
    usual_values(context, "record-size",
                 {{"1280x720", "1280 × 720"},
                  {"1920x1080", "1920 × 1080"},
                  {"3840x2160", "3840 × 2160"},
                  {"1080x1920", "1080 × 1920"},
                  {"auto", "As on screen"}});
    ImGui::Separator();
    if (const EnabledIf enabled(model.volume.empty());
        list_item("Record the raw source", false, "Ctrl+Shift+R"))
      context.emit(action::Record{.raw = true});
    ImGui::Separator();
    virtual_camera_row(context);
    ImGui::EndPopup();
  }
  ImGui::SameLine(0, px(2));
  const std::string help = model.log ? "Stop logging to " + model.log->file + " (Ctrl+L)."
                                     : "Log every frame's segments to a CSV file (Ctrl+L).";
  if (tool_button(Icon::Rows, log, help, model.log ? kFailure : 0)) context.emit(action::ToggleLog{});
  ImGui::SameLine(0, px(2));
  if (tool_button(Icon::Help, "", "Keys and mouse (F1).")) context.state.show_keys = true;
}

}  // namespace

void top_bar(Context& context) {
  const bool roomy = ImGui::GetWindowWidth() >= px(1100);
  ImGui::Dummy({px(roomy ? 116 : 32), ImGui::GetFrameHeight()});
  draw_icon(Icon::Logo, last_item().at(0, 0.5F) + px(12, 0), kAccent);
  if (roomy) {
    const UsingFont font(Font::Bold);
    draw_text(last_item().at(0, 0.5F) + px(30, 0), {0, 0.5F}, "voxscope", kText);
  }
  for (const auto& [name, menu] :
       {std::pair{"File", &file_menu}, {"Settings", &settings_menu}, {"Export", &export_menu}}) {
    ImGui::SameLine(0, 0);
    const IdScope id(name);
    if (!begin_menu("menu", tool_button(Icon::None, name, ""), 300)) continue;
    menu(context);
    ImGui::EndPopup();
  }
  ImGui::SameLine();
  view_chooser(context);
  output_buttons(context, roomy);
}

}  // namespace voxscope::ui
