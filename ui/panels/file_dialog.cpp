#include "ui/panels/file_dialog.hpp"

#include <cstdlib>

#include "ui/logic/wording.hpp"
#include "ui/widgets/controls.hpp"

namespace voxscope::ui {
namespace {

namespace fs = std::filesystem;

void deliver(Context& context, const FileWish& wish, const std::string& file) {
  wish.action_for != nullptr ? context.emit(wish.action_for(file)) : context.assign(wish.setting, file);
}

}  // namespace

void FileDialog::open(const FileWish& wish, const Model& model) {
  wish_ = wish;
  is_open_ = true;
  name_ = wish.suggestion != nullptr ? wish.suggestion : "";
  confirmed_.clear();
  enter(folder_.empty() ? model.output_folder : folder_);
}

void FileDialog::enter(const fs::path& folder) {
  folder_ = folder.has_filename() ? folder : folder.parent_path();
  entries_.clear();
  complaint_.clear();
  focus_name_ = true;
  if (wish_.suggestion == nullptr) name_.clear();
  try {
    entries_ = list_folder(folder_, wish_.extension);
  } catch (const Error& error) {
    complaint_ = error.what();
  }
}

void FileDialog::accept(Context& context) {
  const bool wants_folder = wish_.extension == "/";
  fs::path file = resolve_typed(folder_, name_);
  std::error_code error;
  focus_name_ = true;
  if (fs::is_directory(file, error)) {
    name_ = wish_.suggestion != nullptr ? wish_.suggestion : "";
    return enter(file);
  }
  if (wish_.suggestion != nullptr) {
    file = with_extension(file, wish_.extension);
    if (fs::exists(file, error) && std::exchange(confirmed_, file) != file) {
      complaint_ = file.filename().string() + " exists. Save again to replace it.";
      return;
    }
  } else if (wants_folder || (file.is_absolute() && !fs::exists(file, error))) {
    complaint_ = "There is no " + std::string(wants_folder ? "folder " : "file ") + name_ + ".";
    return;
  }
  deliver(context, wish_, file.string());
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
  ImGui::SetNextItemWidth(room());
  if (std::exchange(focus_name_, false)) ImGui::SetKeyboardFocusHere();
  bool accepted = text_input(name_, "A name or a path");
  if (wish_.take_folder != nullptr) {
    if (button(wish_.take_folder, folder_.string())) {
      deliver(context, wish_, folder_.string());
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
  accepted = primary_button(wish_.suggestion != nullptr ? "Save" : "Open", "", px(88)) || accepted;
  if (accepted && is_open() && !name_.empty()) accept(context);
}

void FileDialog::draw(Context& context) {
  if (const auto wanted = std::exchange(context.state.wanted_file, {})) {
    open(*wanted, context.model);
    ImGui::OpenPopup("file");
  }
  if (!begin_dialog("file", px(680, 480))) return;
  if (is_open()) {
    heading(wish_.title);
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
