#include "app/setup/idle_settings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/sources/spec.hpp"
#include "gpu/scenes/scenes.hpp"
#include "gpu/segment/modes.hpp"

namespace voxscope {
namespace {

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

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
  const std::string_view group = setting.group;
  const std::string_view name = setting.name;
  Settings settings = options.settings;
  if (is_among(name, {"side-view", "loop"}) || group == "Window") return "outside the window";
  if (group == "Camera" && !is_camera(options.source)) return "without a camera";
  if (is_among(name, {"fps", "decode"}) && (is_camera(options.source) || is_demo(options.source)))
    return "on a camera or a demo";
  if (group == "OCT" && name != "oct" && !settings.oct.enabled) return "without --oct";

  if (group == "Points and world" && !options.trajectory.empty()) return std::nullopt;
  if (name == "pixel-size" && (product == Product::Table || settings.view == View::Volume ||
                               settings.oct.enabled || opens_as_volume(options)))
    return std::nullopt;
  if (name == "3d" && product == Product::Table) return std::nullopt;
  if (settings.volume.has_objects &&
      (product == Product::Table || (product == Product::View && opens_as_volume(options)))) {
    if (is_among(name, {"3d", "range", "dark", "connectivity", "min-area", "max-area", "drop-border",
                        "volume-threshold"}))
      return std::nullopt;
    if (is_among(group, {"Segments", "Clean-up", "Tracks", "Measure"})) return "on a volume's objects";
  }
  if (name == "3d") return "except on a volume that is read whole, and on analyze";
  const bool is_for_segments = is_among(group, {"Segments", "Clean-up", "Tracks", "Measure"});
  const std::vector<std::string> scenes = readers_of(setting, all_scenes(), "view");
  const bool is_for_any_scene = is_among(group, {"Light", "Viewpoint"});
  const bool is_for_pictures = name == "outlines" || !scenes.empty() || is_for_any_scene;
  const bool is_for_frame_views = is_for_pictures && !is_for_any_scene && !info_of(View::Volume).reads(name);
  if (product == Product::Table && (is_for_pictures || name == "view")) return "on the table";
  if (product != Product::Table && (group == "Measure" || name == "min-track-length"))
    return "except on tables";
  if (product != Product::Table && opens_as_volume(options)) {
    if (is_for_segments || is_for_frame_views || is_among(name, {"stack", "fps"}) ||
        is_among(group, {"Input", "OCT"}))
      return "on a volume that is read whole";
    settings.view = View::Volume;
  }
  // Of a source without an end, --stack still says how many frames are taken.
  if (product == Product::Values && (settings.view == View::Volume || settings.oct.enabled)) {
    const bool is_idle = (is_for_pictures || is_for_segments) && name != "stack";
    return is_idle ? std::optional<std::string>("on the values, which are written as they are")
                   : std::nullopt;
  }
  if (is_for_any_scene && !is_3d(settings.view)) return "on a 2D view";
  if (name == "outlines" && is_3d(settings.view)) return "on a 3D view";
  return is_for_pictures ? why_unread(scenes, "view", settings)
                         : why_unread(readers_of(setting, all_modes(), "segment"), "segment", settings);
}

Settings without_idle(const CommonOptions& options, Product product) {
  Settings settings = options.settings;
  for (const Setting& setting : all_settings())
    if (why_idle(setting, options, product)) setting.reset(settings);
  return settings;
}

}  // namespace voxscope
