#include "ui/panels/file_dialog.hpp"

#include <cstdlib>

#include "ui/logic/wording.hpp"
#include "ui/widgets/controls.hpp"

namespace voxscope::ui {
namespace {

namespace fs = std::filesystem;
using Kind = Action::Kind;

struct Wish {
  const char* title;
  std::string_view extension;  ///< Empty: any file.
  const char* suggestion;      ///< A name to save under. Null: an existing file is opened.
  const char* take_folder;     ///< The button that takes the folder itself, if there is one.
};

const Wish& wish_of(FilePurpose purpose) {
  // In the order of FilePurpose.
  static constexpr auto kWishes = std::to_array<Wish>({
      {"Open a video, an image, a folder of images or a volume", "", nullptr, "Open this folder"},
      {"Load a preset", ".json", nullptr, nullptr},
      {"Save the settings as a preset", ".json", "preset.json", nullptr},
      {"Export the scene as voxels", ".vox", "scene.vox", nullptr},
      {"Export the scene as a volume", ".nrrd", "scene.nrrd", nullptr},
      {"Choose the folder for snapshots, recordings and logs", "/", nullptr, "Use this folder"},
      {"Open a background spectrum", "", nullptr, nullptr},
      {"Save the frame's mean spectrum as the background", ".csv", "background.csv", nullptr},
      {"Open a resampling curve", "", nullptr, nullptr},
      {"Open a dispersion curve", "", nullptr, nullptr},
      {"Export a mesh or the points, as .ply or .stl", "", "scan.ply", nullptr},
      {"Export the distances or the disparities", ".pfm", "depth.pfm", nullptr},
      {"Export the camera's path", ".txt", "trajectory.txt", nullptr},
      {"Open the depth images or video", "", nullptr, "Open this folder"},
      {"Open the right eye's images or video", "", nullptr, "Open this folder"},
      {"Open a calibration", "", nullptr, nullptr},
      {"Save the calibration", ".yml", "camera.yml", nullptr},
      {"Open known poses", "", nullptr, nullptr},
      {"Open a picture or a video of the empty scene", "", nullptr, nullptr},
      {"Export the table of objects", ".csv", "objects.csv", nullptr},
      {"Export the objects' labels", ".nrrd", "labels.nrrd", nullptr},
  });
  return kWishes.at(static_cast<std::size_t>(purpose));
}

void deliver(Context& context, FilePurpose purpose, const std::string& file) {
  OctSettings& oct = context.settings.oct;
  switch (purpose) {
    case FilePurpose::Source: context.emit(Kind::Open, file); break;
    case FilePurpose::LoadPreset: context.emit(Kind::LoadPreset, file); break;
    case FilePurpose::SavePreset: context.emit(Kind::SavePreset, file); break;
    case FilePurpose::ExportPath: context.emit(Kind::ExportPath, file); break;
    case FilePurpose::DepthSource: context.emit(Kind::OpenDepth, file); break;
    case FilePurpose::RightSource: context.emit(Kind::OpenRight, file); break;
    case FilePurpose::Calibration: context.settings.depth.calibration_file = file; break;
    case FilePurpose::SaveCalibration: context.emit(Kind::SaveCalibration, file); break;
    case FilePurpose::Poses: context.settings.world.poses_file = file; break;
    case FilePurpose::Reference: context.settings.segments.reference = file; break;
    case FilePurpose::ExportObjects:
    case FilePurpose::ExportLabels: context.emit(Kind::ExportObjects, file); break;
    case FilePurpose::ExportMesh:
    case FilePurpose::ExportDepth:
    case FilePurpose::ExportVox:
    case FilePurpose::ExportNrrd: context.emit(Kind::Export, file); break;
    case FilePurpose::OutputFolder: context.emit(Kind::SetOutputFolder, file); break;
    case FilePurpose::RecordBackground: context.emit(Kind::RecordBackground, file); break;
    case FilePurpose::Background: oct.background_file = file; break;
    case FilePurpose::Resample: oct.resample_file = file; break;
    case FilePurpose::Dispersion: oct.dispersion_file = file; break;
  }
}

}  // namespace

void FileDialog::open(FilePurpose purpose, const Model& model) {
  purpose_ = purpose;
  const char* suggestion = wish_of(purpose).suggestion;
  name_ = suggestion != nullptr ? suggestion : "";
  confirmed_.clear();
  enter(folder_.empty() ? model.output_folder : folder_);
}

void FileDialog::enter(const fs::path& folder) {
  folder_ = folder.has_filename() ? folder : folder.parent_path();
  entries_.clear();
  complaint_.clear();
  focus_name_ = true;
  if (wish_of(*purpose_).suggestion == nullptr) name_.clear();
  try {
    entries_ = list_folder(folder_, wish_of(*purpose_).extension);
  } catch (const Error& error) {
    complaint_ = error.what();
  }
}

void FileDialog::accept(Context& context) {
  const Wish& wish = wish_of(*purpose_);
  fs::path file = resolve_typed(folder_, name_);
  std::error_code error;
  focus_name_ = true;
  if (fs::is_directory(file, error)) {
    name_ = wish.suggestion != nullptr ? wish.suggestion : "";
    return enter(file);
  }
  if (wish.suggestion != nullptr) {
    file = with_extension(file, wish.extension);
    if (fs::exists(file, error) && std::exchange(confirmed_, file) != file) {
      complaint_ = file.filename().string() + " exists. Save again to replace it.";
      return;
    }
  } else if (*purpose_ == FilePurpose::OutputFolder || (file.is_absolute() && !fs::exists(file, error))) {
    complaint_ = "There is no " + std::string(*purpose_ == FilePurpose::OutputFolder ? "folder " : "file ") +
                 name_ + ".";
    return;
  }
  deliver(context, *purpose_, file.string());
  close();
}

void FileDialog::draw_places() {
  if (const EnabledIf enabled(folder_.has_relative_path()); tool_button(Icon::Up, "", "The folder above."))
    enter(folder_.parent_path());
  ImGui::SameLine(0, 0);
  const char* home = std::getenv("HOME");
  if (tool_button(Icon::None, "Home", "Your home folder.") && home != nullptr) enter(home);
  ImGui::SameLine();
  ImGui::AlignTextToFramePadding();
  text(elided(folder_.string(), room()), kMuted);
}

void FileDialog::draw_entries(Context& context, float height) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImGui::GetWindowDrawList()->AddRectFilled(corner, corner + ImVec2{room(), height}, kPanel, px(6));
  ImGui::SetCursorScreenPos(corner + px(8, 4));
  ImGui::BeginChild(ImGui::GetID(folder_.c_str()), {room() - px(8), height - px(8)});
  ImGui::Dummy({});
  std::optional<FolderEntry> clicked;
  bool twice = false;
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(entries_.size()));
  while (clipper.Step()) {
    for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
      const FolderEntry& entry = entries_[index];
      const std::string size = entry.is_folder ? "" : bytes_text(static_cast<double>(entry.bytes)) + " ";
      list_item(entry.name, entry.name == name_, size, entry.is_folder ? Icon::Folder : Icon::File,
                entry.is_folder ? kAccent : kMuted);
      if (!ImGui::IsItemClicked()) continue;
      clicked = entry;
      twice = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
    }
  }
  if (entries_.empty()) text("Nothing suitable here.", kMuted);
  ImGui::EndChild();
  ImGui::SetCursorScreenPos(corner + ImVec2{0, height + px(8)});
  if (!clicked) return;
  name_ = clicked->name;
  if (twice) accept(context);
}

void FileDialog::draw_footer(Context& context) {
  const Wish wish = wish_of(*purpose_);
  ImGui::SetNextItemWidth(room());
  if (std::exchange(focus_name_, false)) ImGui::SetKeyboardFocusHere();
  bool accepted = text_input(name_, "A name or a path");
  if (wish.take_folder != nullptr) {
    if (button(wish.take_folder, folder_.string())) {
      deliver(context, *purpose_, folder_.string());
      close();
    }
    ImGui::SameLine();
  }
  const float buttons = 2 * px(88) + ImGui::GetStyle().ItemSpacing.x;
  ImGui::AlignTextToFramePadding();
  text(elided(complaint_, room() - buttons - px(12)), kWarning);
  align_right(buttons);
  if (button("Cancel", "", px(88))) close();
  ImGui::SameLine();
  const EnabledIf enabled(!name_.empty());
  accepted = primary_button(wish.suggestion != nullptr ? "Save" : "Open", "", px(88)) || accepted;
  if (accepted && is_open() && !name_.empty()) accept(context);
}

void FileDialog::draw(Context& context) {
  if (const std::optional<FilePurpose> wanted = std::exchange(context.state.wanted_file, {})) {
    open(*wanted, context.model);
    ImGui::OpenPopup("file");
  }
  if (!begin_dialog("file", px(680, 480))) return;
  if (is_open()) {
    heading(wish_of(*purpose_).title);
    draw_places();
    draw_entries(context, ImGui::GetContentRegionAvail().y - 2 * ImGui::GetFrameHeightWithSpacing() - px(4));
    if (is_open())
      draw_footer(context);
    else
      ImGui::Dummy({});
  }
  if (!is_open()) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace voxscope::ui
