#include "app/common/idle_settings.hpp"

#include <algorithm>

#include "app/sources/spec.hpp"
#include "core/text.hpp"

namespace voxscope {
namespace {

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

std::optional<std::string> why_mode_ignores(std::string_view name, SegmentMode mode) {
  if (is_among(name, {"tolerance", "smooth", "steady", "merge"}) && mode != SegmentMode::Regions)
    return "without --segment regions";
  if (name == "range" && mode != SegmentMode::Threshold) return "without --segment threshold";
  if (name == "class" && mode != SegmentMode::Classes) return "without --segment classes";
  if (is_among(name, {"motion-threshold", "learning-rate"}) && mode != SegmentMode::Motion)
    return "without --segment motion";
  if (is_among(name, {"open", "close"}) && mode == SegmentMode::Regions) return "with --segment regions";
  return std::nullopt;
}

std::optional<std::string> why_view_ignores(const Setting& setting, const Settings& settings) {
  // A scene's settings are the group that has its view's name.
  const std::string scene = lower_case(setting.group);
  if (is_among(scene, {"relief", "colours", "trails", "volume"}) &&
      scene != setting_named("view").texts(settings)[0])
    return "without --view " + scene;
  if (is_among(setting.group, {"Light", "Viewpoint"}) && !is_3d(settings.view)) return "on a 2D view";
  if (setting.name == "outlines" && is_3d(settings.view)) return "on a 3D view";
  return std::nullopt;
}

}  // namespace

std::optional<std::string> why_idle(const Setting& setting, const CommonOptions& options, Product product) {
  const std::string_view group = setting.group;
  const std::string_view name = setting.name;
  Settings settings = options.settings;
  if (is_among(name, {"side-view", "loop"})) return "outside the window";
  if (group == "Camera" && !is_camera(options.source)) return "without a camera";
  if (group == "OCT" && name != "oct" && !settings.oct.enabled) return "without --oct";

  const bool is_for_segments = is_among(group, {"Segments", "Clean-up", "Tracks"});
  const bool is_for_frame_views = name == "outlines" || is_among(group, {"Relief", "Colours", "Trails"});
  const bool is_for_pictures = is_for_frame_views || is_among(group, {"Volume", "Light", "Viewpoint"});
  if (product == Product::Table && (is_for_pictures || name == "view")) return "on the table";
  if (product != Product::Table && opens_as_volume(options)) {
    if (is_for_segments || is_for_frame_views || name == "stack" || is_among(group, {"Input", "OCT"}))
      return "on a volume that is read whole";
    settings.view = View::Volume;
  }
  // Of a source without an end, --stack still says how many frames are taken.
  if (product == Product::Values && (settings.view == View::Volume || settings.oct.enabled)) {
    const bool is_idle = (is_for_pictures || is_for_segments) && name != "stack";
    return is_idle ? std::optional<std::string>("on the values, which are written as they are")
                   : std::nullopt;
  }
  return is_for_pictures ? why_view_ignores(setting, settings)
                         : why_mode_ignores(name, settings.segments.mode);
}

Settings without_idle(const CommonOptions& options, Product product) {
  Settings settings = options.settings;
  for (const Setting& setting : all_settings())
    if (why_idle(setting, options, product)) setting.reset(settings);
  return settings;
}

}  // namespace voxscope
