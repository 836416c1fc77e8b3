#pragma once

#include <algorithm>
#include <optional>
#include <string_view>
#include <vector>

#include "core/settings/settings.hpp"

namespace voxscope {

/// What a scene and a segment mode have in common. Each is declared beside its code, and panels, commands and
/// the engine learn of it only through this.
struct Descriptor {
  std::vector<std::string_view> settings;  ///< Those that only some read, in the order that a panel shows.
  std::string_view empty_cause;            ///< Why it may show nothing. Empty: because nothing is selected.
  std::string_view empty_remedy;

  bool reads(std::string_view setting) const { return std::ranges::count(settings, setting) > 0; }
};

struct SceneInfo : Descriptor {
  std::string_view introduction;
  bool needs_tracks = false;
  /// For a scene with a slice for each frame, how many it holds. Else null.
  int (*frames_held)(const Settings&) = nullptr;
  /// For a scene of separate objects: the mode that the window takes in place of one that covers the frame.
  std::optional<SegmentMode> readable_mode{};
  bool has_front = false;  ///< It is meant to be seen from one side, so it sways where others turn.

  /// What `asked` means for this scene: never Auto.
  Swing swing_for(Swing asked) const {
    return asked != Swing::Auto ? asked : (has_front ? Swing::Sway : Swing::Turn);
  }
};

struct ModeInfo : Descriptor {
  bool has_history = false;     ///< Its result depends on earlier frames, so it must see every one.
  bool has_background = false;  ///< The user can reset it.
  bool seeks_people = false;    ///< It finds more with the person models.
  bool is_of_people = false;    ///< Each segment is a person, so it needs those models.
  float thickness = 100;        ///< In percent: how far the figures scene inflates its segments.
  bool covers_frame = false;    ///< Every pixel is in a segment.
};

}  // namespace voxscope
