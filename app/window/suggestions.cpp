#include "app/window/suggestions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "app/sources/spec.hpp"
#include "app/window/recent.hpp"
#include "core/base/error.hpp"
#include "core/settings/setting_table.hpp"
#include "gpu/scenes/scenes.hpp"
#include "gpu/segment/modes.hpp"

namespace voxscope {
namespace {

constexpr const char* kList = "suggested";
constexpr int kLargestSpeck = 40;  // In pixels. Noise would otherwise hide the objects in a cloud of cubes.

std::vector<std::string> value_of(std::string_view name, const Settings& settings) {
  return setting_named(name).texts(settings);
}

std::string entry_of(std::string_view name, const Settings& settings) {
  return fmt::format("{}={}", name, fmt::join(value_of(name, settings), " "));
}

Settings first_screen(const std::string& source) {
  Settings settings;
  const bool is_live = is_camera(source) || is_gstreamer(source);
  if (!is_live &&
      (!is_demo(source) || source == "demo:oct" || source == "demo:room" || source == "demo:stereo"))
    return settings;
  settings.view = View::Figures;
  settings.side_view = View::Frame;
  settings.input.mirror = is_live;
  settings.segments.mode = is_live ? SegmentMode::Foreground : SegmentMode::Classes;
  // The demo's balls are its only bright and saturated things. Brightness alone would take its lettering too.
  if (!is_live)
    settings.segments.classes = {{"ball", {ColourSpace::Hsv, {0, 110, 115}, {kHues - 1, 255, 255}}}};
  settings.swing = Swing::Sway;
  settings.window.drawer = false;
  return settings;
}

}  // namespace

Suggestions::Suggestions() {
  for (const std::string_view name :
       {"view", "side-view", "segment", "class", "min-area", "mirror", "orbit", "drawer"})
    own_[name] = value_of(name, {});
}

void Suggestions::restore(Settings& last) {
  std::vector<std::string> kept;
  try {
    kept = read_recent(recent_file(), kList);
  } catch (const Error&) {
    own_.clear();  // The window reports the damage when it lists the recent sources.
  }
  std::erase_if(own_,
                [&](const auto& own) { return std::ranges::count(kept, entry_of(own.first, last)) == 0; });
  for (const auto& [name, value] : own_) setting_named(name).reset(last);
}

void Suggestions::keep(const Settings& settings) const {
  std::vector<std::string> entries;
  for (const auto& [name, value] : own_)
    if (value_of(name, settings) == value) entries.push_back(entry_of(name, settings));
  write_recent(recent_file(), kList, entries);
}

void Suggestions::leave_alone(std::string_view name) { own_.erase(name); }

void Suggestions::leave_all_alone(const Settings& settings) {
  own_.clear();
  view_ = settings.view;
}

void Suggestions::open(Settings& settings, const std::string& source, bool is_still, bool has_depth) {
  for_source_ = has_depth ? Settings{.view = View::Points, .side_view = View::Depth} : first_screen(source);
  is_still_ = is_still;
  apply(settings);
}

void Suggestions::follow(Settings& settings) {
  if (!view_ || view_ == settings.view) return;
  // A mode that was chosen for another scene does not stop this one from being read.
  if (info_of(settings.view).readable_mode && info_of(settings.segments.mode).covers_frame)
    own_["segment"] = value_of("segment", settings);
  apply(settings);
}

void Suggestions::apply(Settings& settings) {
  std::erase_if(own_, [&](const auto& own) { return value_of(own.first, settings) != own.second; });
  Settings wanted = for_source_;
  if (!own_.contains("view")) wanted.view = settings.view;
  if (wanted.view != for_source_.view) wanted.swing = Swing::Off;
  const std::optional<SegmentMode> readable = info_of(wanted.view).readable_mode;
  if (readable && own_.contains("segment") && info_of(wanted.segments.mode).covers_frame) {
    wanted.segments.mode = is_still_ && info_of(*readable).has_history ? SegmentMode::Threshold : *readable;
    wanted.segments.min_area = kLargestSpeck;
  }
  for (auto& [name, value] : own_) {
    value = value_of(name, wanted);
    setting_named(name).assign(settings, value);
  }
  view_ = settings.view;
}

}  // namespace voxscope
