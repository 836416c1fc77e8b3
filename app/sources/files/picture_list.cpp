#include "app/sources/files/picture_list.hpp"

#include <glob.h>

#include <memory>

#include "app/formats/file_format.hpp"
#include "app/formats/input_file.hpp"
#include "app/sources/spec.hpp"
#include "core/base/natural_order.hpp"

namespace voxscope {
namespace {

namespace fs = std::filesystem;

/// Whether it is no stray file, but a picture that a folder's frames do not include.
bool is_other_picture(const fs::path& file) {
  const std::string extension = lower_extension(file);
  return extension == ".gif" || extension == ".jxl" || extension == ".tga";
}

PictureList pictures_matching(const std::string& pattern) {
  glob_t matches{};
  const std::unique_ptr<glob_t, void (*)(glob_t*)> owner(&matches, globfree);
  glob(pattern.c_str(), GLOB_NOSORT, nullptr, &matches);
  std::vector<std::string> names(matches.gl_pathv, matches.gl_pathv + matches.gl_pathc);
  std::erase_if(names, [](const std::string& name) { return !format_of(name).is_image(); });
  if (names.empty()) throw Error(pattern + ": there is no such file, and no image matches it");
  sort_naturally(names);
  return {.files = {names.begin(), names.end()}};
}

PictureList pictures_in(const fs::path& folder) {
  std::error_code error;
  const fs::directory_iterator entries(folder, error);
  if (error) throw unreadable(folder, error.value());

  std::vector<std::string> names, unnamed;
  PictureList list;
  for (const fs::directory_entry& entry : entries) {
    const std::string name = entry.path().filename();
    // macOS leaves a hidden "._name.png", which is no image, beside each file that it copies.
    if (name.starts_with('.') || entry.is_directory(error)) continue;
    if (format_by_name(name).is_image()) {
      names.push_back(name);
    } else if (format_of(entry).is_image()) {
      unnamed.push_back(name);
    } else if (is_other_picture(name)) {
      list.left_out = name;
    }
  }
  // Beside files that are named as images, one that is not is more likely a backup than a frame.
  if (names.empty()) std::swap(names, unnamed);
  if (!unnamed.empty()) list.left_out = unnamed.front();
  if (names.empty())
    throw Error(folder.string() +
                ": the folder has no images; name one with PNG, JPEG or TIFF files directly in it");
  sort_naturally(names);
  for (const std::string& name : names) list.files.push_back(folder / name);
  return list;
}

}  // namespace

PictureList list_pictures(const std::string& spec) {
  return is_pattern(spec) ? pictures_matching(spec) : pictures_in(spec);
}

}  // namespace voxscope
