#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "app/engine/preset.hpp"

namespace voxscope {

/// The values of the settings' flags, by setting, in the order typed.
using GivenSettings = std::map<std::string, std::vector<std::string>, std::less<>>;

/// What is known of the source, and of who looks at it.
struct Situation {
  bool in_window = false;  ///< Only the window chooses what is worth seeing.
  bool is_live = false;
  bool is_ball_demo = false;
  bool is_dancer = false;  ///< It knows its people.
  bool is_spectra = false;
  bool is_stack = false;  ///< Its pages are slices.
  bool is_still = false;
  bool is_saved_world = false;
  bool has_depth = false;     ///< In an image of its own, or from a second eye.
  bool offers_depth = false;  ///< Likewise, or its frames could be distances themselves.
  bool has_models = false;    ///< The person models are installed.
  bool is_on_cpu = false;
};

/// Resolves each setting from the highest of four layers: its default, what suits the source and the scene, a
/// preset, and the user. The values stay with the caller, who hands them to every call. One that has changed
/// since the last call is the user's.
class SettingLayers {
 public:
  void suit(Settings& settings, const Situation& situation);
  /// Takes the settings that `preset` names.
  void take_preset(Settings& settings, const Preset& preset);
  /// Takes flags, and the segment mode that they stand for. Throws a UsageError.
  void take_flags(Settings& settings, const GivenSettings& given);
  /// Takes what the user has changed, and suits the rest to the scene that is now on show.
  void take_edits(Settings& settings);
  /// Forgets that a preset or the user has chosen this one.
  void hand_back(Settings& settings, const Setting& setting);

  bool is_chosen(const Settings& settings, const Setting& setting) const;

 private:
  enum class Layer { Preset, User };

  void resolve(Settings& settings);

  Situation situation_;
  bool has_shown_figures_ = false;
  Settings suited_;  ///< The two lower layers, for the view that is on show.
  std::map<std::string_view, Layer> chosen_;
};

}  // namespace voxscope
