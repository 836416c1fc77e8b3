#pragma once

#include <functional>
#include <vector>

#include "ui/file_wish.hpp"
#include "ui/logic/colour_picking.hpp"
#include "ui/logic/column_series.hpp"
#include "ui/logic/picture_framing.hpp"
#include "ui/logic/place_editing.hpp"
#include "ui/logic/settings_history.hpp"
#include "ui/model.hpp"

namespace voxscope::ui {

enum class Tool { Select, PickColour, Region, Ruler, Arena, Zone, Line };
enum class SidePanel { Source, Segments, Scene, Oct };
enum class DrawerPanel { Table, Fps, Launches, Errors, Plot };

/// What the interface remembers between frames and shares between its parts. None of it affects results.
struct State {
  SidePanel side_panel = SidePanel::Scene;
  DrawerPanel drawer_panel = DrawerPanel::Table;
  bool show_panels = true, show_keys = false, show_heat_map = false;
  float scene_share = 0.58F;                           ///< Of the views' width.
  float drawer_share = 0.23F, launches_share = 0.42F;  ///< Of the window's height.
  bool show_numbers = true, show_paths = true;
  bool is_locked = false;  ///< Against visitors' keys and clicks.
  Tool tool = Tool::Select;
  PictureFraming framing;
  std::optional<std::pair<View, Swing>> steered;  ///< What was on show when the user took the camera.
  SettingsHistory history;
  u32 selected_track = 0;          ///< Or an object of a volume.
  Stamp objects = 0;               ///< Those that it is one of.
  std::optional<Vec3i> crosshair;  ///< At first, the middle of the volume.
  int slice = 2;                   ///< The axis that the keys step along.
  bool reveal_selection = false;   ///< The table should scroll to the selected row.
  int active_class = 0;
  SpaceMemory spaces;
  int oct_line = -1;    ///< The spectrum that is plotted. At first, the middle one.
  std::string address;  ///< A source as it is being typed.
  std::string shape_refusal;
  std::string board = "9x6:25mm";
  std::vector<Vec3<double>> ruler;                       ///< Up to two points of a scene, in metres.
  std::optional<std::pair<Vec2f, Vec2f>> picture_ruler;  ///< Its ends in the frame.
  Place::Kind place_shape = Place::Kind::Circle;         ///< Of the next arena or zone.
  Place polygon;                                         ///< The corners so far of one that is being drawn.
  std::optional<PlaceGrip> grip;
  PlotChoice plot;
  std::optional<FileWish> wanted_file;
  std::optional<RawLayout> raw_layout;  ///< While it is being asked for.
  bool has_asked_layout = false;
};

/// What each part of the interface is handed, once a frame.
struct Context {
  const Model& model;
  Inspector& inspector;
  Settings& settings;
  State& state;
  std::vector<Action> actions{};
  ViewRequest request{};

  void emit(Action action) { actions.push_back(std::move(action)); }
  /// Runs `change`. If that throws an Error, it shows why and returns false.
  bool attempt(const std::function<void()>& change);
  /// Sets a setting as its flag would, or says why not. An empty text gives its default.
  void assign(std::string_view setting, const std::string& text);
  View view() const { return model.view(settings); }
  /// The 2D view: the main one, or the one beside the scene.
  View& flat_view() { return is_3d(settings.view) ? settings.side_view : settings.view; }

  /// Changes the main view. Each scene starts from its own framing.
  void show(View next);
  /// Stops the camera where its sway or turn has carried it, for the user to move.
  void take_camera();
  /// Returns to the scene's own framing, and lets it sway or turn again.
  void reset_camera();
  void select_track(u32 track);
  /// Selects the segment with this label, or nothing for 0.
  void select_segment(u32 label);

  /// The voxel of a volume that its slices pass through.
  Vec3i crosshair() const;
  /// Moves on by frames, or by a volume's slices.
  void step(int count);
  void ask_for_layout();
  /// Opens the drawer on a panel, or closes it if that panel is on show.
  void toggle_drawer(DrawerPanel panel);
  /// Takes the colour tool, and shows the frame's own colours to pick from.
  void start_picking();
  /// Makes or changes a class from the frame's colours in `area`.
  void pick_colour(Rect area, PickMode mode);
  void remove_active_class();
  /// Starts or stops tuning, with the heat map on show.
  void toggle_tuning();
};

}  // namespace voxscope::ui
