#pragma once

#include "ui/context.hpp"
#include "ui/logic/folder_listing.hpp"

namespace voxscope::ui {

/// Chooses a file to open or to write. It is part of the window, so the picture goes on behind it.
class FileDialog {
 public:
  bool is_open() const { return is_open_; }
  void close() { is_open_ = false; }
  /// Opens if the state wants a file. The choice becomes an action or a setting.
  void draw(Context& context);

 private:
  void open(const FileWish& wish, const Model& model);
  void enter(const std::filesystem::path& folder);
  void draw_places();
  void draw_entries(Context& context, float height);
  void draw_footer(Context& context);
  void accept(Context& context);

  FileWish wish_;
  std::filesystem::path folder_;
  std::vector<FolderEntry> entries_;
  std::string name_, complaint_;
  std::filesystem::path confirmed_;  ///< The existing file that the user has been warned of replacing.
  bool is_open_ = false, focus_name_ = false;
};

}  // namespace voxscope::ui
