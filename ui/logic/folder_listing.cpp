#include "ui/logic/folder_listing.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/base/error.hpp"
#include "core/base/natural_order.hpp"
#include "core/base/text.hpp"

namespace voxscope::ui {
namespace {

namespace fs = std::filesystem;

bool has_extension(const fs::path& file, std::string_view extension) {
  return extension.empty() || lower_case(file.extension().string()) == extension;
}

}  // namespace

std::vector<FolderEntry> list_folder(const fs::path& folder, std::string_view extension) {
  std::vector<FolderEntry> entries;
  std::error_code error;
  for (fs::directory_iterator at(folder, error); !error && at != fs::directory_iterator();
       at.increment(error)) {
    std::error_code unreadable;  // A broken link is listed as an empty file.
    FolderEntry entry{at->path().filename().string(), at->is_directory(unreadable)};
    if (entry.name.starts_with('.') || (!entry.is_folder && !has_extension(at->path(), extension))) continue;
    if (at->is_regular_file(unreadable)) entry.bytes = at->file_size(unreadable);
    entries.push_back(std::move(entry));
  }
  if (error) throw Error("Cannot read this folder: " + error.message());
  std::ranges::sort(entries, [](const FolderEntry& a, const FolderEntry& b) {
    return a.is_folder != b.is_folder ? a.is_folder : naturally_before(a.name, b.name);
  });
  return entries;
}

fs::path resolve_typed(const fs::path& folder, const std::string& typed) {
  if (typed.find("://") != std::string::npos) return typed;
  const char* home = std::getenv("HOME");
  if (home != nullptr && (typed == "~" || typed.starts_with("~/"))) return home + typed.substr(1);
  return (folder / typed).lexically_normal();
}

fs::path with_extension(fs::path file, std::string_view extension) {
  if (!has_extension(file, extension)) file += extension;
  return file;
}

}  // namespace voxscope::ui
