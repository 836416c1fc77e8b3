#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace voxscope::ui {

struct FolderEntry {
  std::string name;
  bool is_folder = false;
  std::uintmax_t bytes = 0;
};

/// Folders, then files whose names end in `extension` in any case, each in natural order and without
/// hidden ones. Throws an Error if the folder cannot be read.
std::vector<FolderEntry> list_folder(const std::filesystem::path& folder, std::string_view extension);

/// What a typed name means in `folder`: `~` is the home folder, and a URL stays as it is.
std::filesystem::path resolve_typed(const std::filesystem::path& folder, const std::string& typed);

/// `file` with `extension` added unless it has it already, in any case.
std::filesystem::path with_extension(std::filesystem::path file, std::string_view extension);

}  // namespace voxscope::ui
