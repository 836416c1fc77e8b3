#include "app/engine/setting_layers.hpp"

#include <fmt/core.h>

#include "gpu/scenes/scenes.hpp"
#include "gpu/segment/modes.hpp"

namespace voxscope {
namespace {

constexpr int kLargestSpeck = 40;  // In pixels. Noise would otherwise hide the objects in a cloud of cubes.
constexpr int kCubesLiveOnCpu = 128;  // Two cores keep up with a camera.

Settings suited_to_source(const Situation& situation, bool has_models) {
  if (situation.is_saved_world) return {.view = View::World, .window = {.drawer = false}};
  Settings suited{.view = situation.is_stack ? View::Volume : View::Relief};
  suited.oct.enabled = situation.is_spectra;
  if (situation.is_dancer) suited.view = View::Figures, suited.segments.mode = SegmentMode::People;
  if (!situation.in_window) return suited;
  if (situation.has_depth) return {.view = View::Points, .side_view = View::Depth};
  if (!situation.is_live && !situation.is_ball_demo && !situation.is_dancer) return suited;
  suited.view = View::Figures;
  suited.side_view = View::Frame;
  suited.input.mirror = situation.is_live && !situation.offers_depth;
  // Without the models, the foreground still shows whoever comes in, and says how to get them.
  const SegmentMode for_camera = has_models ? SegmentMode::People : SegmentMode::Foreground;
  if (!situation.is_dancer) suited.segments.mode = situation.is_live ? for_camera : SegmentMode::Classes;
  // The demo's balls are its only bright and saturated things. Brightness alone would take its lettering too.
  if (situation.is_ball_demo)
    suited.segments.classes = {{"ball", {ColourSpace::Hsv, {0, 110, 115}, {kHues - 1, 255, 255}}}};
  suited.swing = Swing::Sway;
  suited.window.drawer = false;
  return suited;
}

}  // namespace

void SettingLayers::resolve(Settings& settings) {
  for (const Setting& setting : all_settings())
    if (setting.differs(settings, suited_)) chosen_.try_emplace(setting.name, Layer::User);
  // Where auto is the default, it asks for whatever suits.
  std::erase_if(chosen_, [&](const auto& choice) {
    const Setting& setting = setting_named(choice.first);
    return setting.is_default(settings) && setting.texts(settings) == std::vector<std::string>{"auto"};
  });

  suited_ = suited_to_source(situation_, situation_.has_models || !settings.models.empty());
  if (situation_.is_saved_world) chosen_.erase("view");  // It has no frames for any other.
  if (chosen_.contains("view") && std::exchange(suited_.view, settings.view) != settings.view)
    suited_.swing = Swing::Off;
  // What is measured in metres must not come out as its mirror image.
  if (needs_depth(suited_.view)) suited_.input.mirror = false;
  // The mode of the figures has learnt the room and who is in it, so it stays under every other scene.
  has_shown_figures_ = has_shown_figures_ || (suited_.view == View::Figures && !situation_.is_still);
  const auto readable = info_of(has_shown_figures_ ? View::Figures : suited_.view).readable_mode;
  SegmentSettings& segments = suited_.segments;
  if (situation_.in_window && readable && !chosen_.contains("segment") &&
      info_of(segments.mode).covers_frame) {
    segments.mode =
        situation_.is_still && info_of(*readable).has_history ? SegmentMode::Threshold : *readable;
    segments.min_area = kLargestSpeck;
  }
  if (situation_.is_on_cpu && situation_.is_live && suited_.view == View::Figures)
    suited_.cubes = kCubesLiveOnCpu;

  for (const Setting& setting : all_settings())
    if (!chosen_.contains(setting.name)) setting.copy(suited_, settings);
}

void SettingLayers::suit(Settings& settings, const Situation& situation) {
  situation_ = situation;
  has_shown_figures_ = false;
  // Every saved preset says whether it was made for spectra.
  if (const auto oct = chosen_.find("oct");
      situation.is_spectra && oct != chosen_.end() && oct->second == Layer::Preset)
    hand_back(settings, setting_named("oct"));
  resolve(settings);
}

void SettingLayers::take_preset(Settings& settings, const Preset& preset) {
  for (const Setting* setting : preset.named) {
    setting->copy(preset, settings);
    chosen_[setting->name] = Layer::Preset;
  }
  resolve(settings);
}

void SettingLayers::take_flags(Settings& settings, const GivenSettings& given) {
  const Setting* insisting = nullptr;
  std::optional<SegmentMode> hinted;
  for (const auto& [name, texts] : given) {
    const Setting& setting = setting_named(name);
    try {
      setting.assign(settings, texts);
    } catch (const Error& error) {
      throw UsageError(fmt::format("--{} {}", name, error.what()));
    }
    chosen_[setting.name] = Layer::User;
    if (!setting.mode || given.contains("segment")) continue;
    if (!setting.is_default(settings)) hinted = setting.mode;
    if (!setting.has(Role::kSetsMode)) continue;
    if (insisting != nullptr && insisting->mode != setting.mode)
      throw UsageError(
          fmt::format("--{} and --{} belong to different modes; add --segment", insisting->name, name));
    insisting = &setting;
  }
  const auto mode = chosen_.find("segment");
  const bool yields = mode == chosen_.end() ||
                      (mode->second == Layer::Preset && info_of(settings.segments.mode).covers_frame);
  if (const auto meant = insisting != nullptr ? insisting->mode : hinted;
      meant && (insisting != nullptr || yields)) {
    settings.segments.mode = *meant;
    chosen_["segment"] = Layer::User;
  }
  resolve(settings);
}

void SettingLayers::take_edits(Settings& settings) {
  // A mode that was chosen for another scene does not stop this one from being read.
  if (situation_.in_window && settings.view != suited_.view && info_of(settings.view).readable_mode &&
      info_of(settings.segments.mode).covers_frame)
    hand_back(settings, setting_named("segment"));
  resolve(settings);
}

void SettingLayers::hand_back(Settings& settings, const Setting& setting) {
  chosen_.erase(setting.name);
  setting.copy(suited_, settings);
}

bool SettingLayers::is_chosen(const Settings& settings, const Setting& setting) const {
  return chosen_.contains(setting.name) || setting.differs(settings, suited_);
}

}  // namespace voxscope
