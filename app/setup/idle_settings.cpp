#include "app/setup/idle_settings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/sources/spec.hpp"
#include "gpu/scenes/scenes.hpp"
#include "gpu/segment/modes.hpp"

namespace voxscope {
namespace {

/// The choices of `chooser`, "view" or "segment", that name `setting` among their own.
template <class Info>
std::vector<std::string> readers_of(const Setting& setting, std::span<const Info> infos,
                                    std::string_view chooser) {
  std::vector<std::string> readers;
  for (std::size_t index = 0; index < infos.size(); ++index)
    if (infos[index].reads(setting.name)) readers.emplace_back(setting_named(chooser).choices[index]);
  return readers;
}

/// Why the present choice of `chooser` ignores a setting that others read.
std::optional<std::string> why_unread(const std::vector<std::string>& readers, std::string_view chooser,
                                      const Settings& settings) {
  const std::string chosen = setting_named(chooser).texts(settings)[0];
  if (readers.empty() || std::ranges::count(readers, chosen) > 0) return std::nullopt;
  return readers.size() == 1 ? fmt::format("without --{} {}", chooser, readers[0])
                             : fmt::format("with --{} {}", chooser, chosen);
}

}  // namespace

std::optional<std::string> why_idle(const Setting& setting, const CommonOptions& options, Product product) {
  using enum Role;
  Settings settings = options.settings;
  const bool is_table = product == Product::Table;
  const bool is_whole = !is_table && opens_as_volume(options);
  const bool counts = settings.volume.has_objects && (is_table || (is_whole && product == Product::View));
  if (is_whole) settings.view = View::Volume;
  const bool is_stacked = settings.view == View::Volume || settings.oct.enabled;
  const std::vector<std::string> scenes = readers_of(setting, all_scenes(), "view");
  const bool draws = setting.has(kAnyScene) || setting.has(kFlatPictures) || !scenes.empty();

  if (setting.has(kWindow)) return "outside the window";
  if (setting.has(kCamera) && !is_camera(options.source)) return "without a camera";
  if (setting.has(kFiles) && (is_camera(options.source) || is_demo(options.source)))
    return "on a camera or a demo";
  if (setting.has(kSpectra) && !settings.oct.enabled) return "without --oct";
  if (setting.has(kScan) && !options.trajectory.empty()) return std::nullopt;
  if (setting.has(kProportions) && (is_table || is_stacked)) return std::nullopt;
  if (setting.has(kObjects) && counts) return std::nullopt;
  if (setting.has(kCounting) && !is_table) return "except on a volume that is read whole, and on analyze";
  if (setting.has(kSegments) && counts) return "on a volume's objects";
  if (is_table && (draws || setting.has(kPictures))) return "on the table";
  if (setting.has(kTables) && !is_table) return "except on tables";
  const bool is_for_other_views =
      draws && !setting.has(kAnyScene) && !info_of(View::Volume).reads(setting.name);
  if (is_whole && (setting.has(kFrames) || setting.has(kSegments) || is_for_other_views))
    return "on a volume that is read whole";
  if (product == Product::Values && is_stacked) {
    if (setting.has(kFrames) || !(draws || setting.has(kSegments))) return std::nullopt;
    return "on the values, which are written as they are";
  }
  if (setting.has(kAnyScene) && !is_3d(settings.view)) return "on a 2D view";
  if (setting.has(kFlatPictures) && is_3d(settings.view)) return "on a 3D view";
  if (draws) return why_unread(scenes, "view", settings);
  const std::vector<std::string> modes = readers_of(setting, all_modes(), "segment");
  if (!options.masks.empty() &&
      (!modes.empty() || setting.name == "segment" || setting.name == "connectivity"))
    return "with --masks";
  return why_unread(modes, "segment", settings);
}

Settings without_idle(const CommonOptions& options, Product product) {
  Settings settings = options.settings;
  for (const Setting& setting : all_settings())
    if (why_idle(setting, options, product)) setting.reset(settings);
  return settings;
}

}  // namespace voxscope
