#include "app/sources/files/picture_list.hpp"

#include <glob.h>

#include <algorithm>
#include <memory>

#include "app/formats/file_format.hpp"
#include "app/formats/input_file.hpp"
#include "app/formats/tum.hpp"
#include "app/sources/files/name_series.hpp"
#include "app/sources/spec.hpp"
#include "core/base/natural_order.hpp"

namespace voxscope {
namespace {

namespace fs = std::filesystem;

constexpr float kTumUnitsPerMetre = 5000, kKittiUnitsPerMetre = 256;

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

/// The data sets whose depth is not in millimetres are known by their layouts.
float depth_scale_of(const fs::path& file) {
  const auto is_in = [&](const char* name) { return file.string().find(name) != std::string::npos; };
  if (is_tum_folder(file.parent_path().parent_path()) || is_in("/rgbd_dataset_")) return kTumUnitsPerMetre;
  return is_in("/proj_depth/") || is_in("groundtruth_depth") || is_in("velodyne_raw") ? kKittiUnitsPerMetre
                                                                                      : 0;
}

}  // namespace

PictureList list_pictures(const std::string& spec) {
  std::error_code ignored;
  const bool is_folder = fs::is_directory(spec, ignored);
  PictureList list{.files = {spec}};
  if (is_folder || is_pattern(spec)) list = is_folder ? pictures_in(spec) : pictures_matching(spec);
  const fs::path first = fs::absolute(list.files.front()).lexically_normal(), folder = first.parent_path();
  list.depth_scale = depth_scale_of(first);
  if (NameSeries series = series_in(list.files); series.is_unix_time)
    list.clocks_s = std::move(series.times_s);
  // A folder of a TUM recording has its times in the list beside it.
  const fs::path beside = folder.string() + ".txt";
  if (!is_tum_folder(folder.parent_path()) || (beside.stem() != "rgb" && beside.stem() != "depth"))
    return list;
  PictureList listed = read_picture_list(beside);
  if (std::ranges::equal(list.files, listed.files, {}, &fs::path::filename, &fs::path::filename))
    list.clocks_s = std::move(listed.clocks_s);
  return list;
}

PictureList read_picture_list(const fs::path& list) {
  auto [files, clocks_s] = read_tum_list(list);
  return {.files = std::move(files), .clocks_s = std::move(clocks_s), .depth_scale = kTumUnitsPerMetre};
}

}  // namespace voxscope
