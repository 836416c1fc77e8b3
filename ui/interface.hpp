#pragma once

#include <vector>

#include "core/base/clock.hpp"
#include "ui/panels/file_dialog.hpp"
#include "ui/platform/gui.hpp"
#include "ui/platform/surface.hpp"

namespace voxscope::ui {

/// Everything in the window. It reads a model, edits the settings and asks for the rest.
class Interface {
 public:
  explicit Interface(Window& window) : window_(window) {}

  /// The pictures that the 3D and the 2D view show.
  Surface& scene_surface() { return scene_; }
  Surface& picture_surface() { return picture_; }

  /// Takes the input and lays out one frame of the window.
  std::vector<Action> lay_out(const Model& model, Inspector& inspector, Settings& settings);
  /// Draws that frame. It changes nothing but the framebuffer.
  void draw() const;
  const ViewRequest& request() const { return request_; }
  void hide_panels() { state_.show_panels = false; }
  /// Ignores the mouse, and all keys but the souvenir's and the one that unlocks it.
  void lock() { state_.is_locked = true; }
  /// Drops what belonged to the last source: the selection, and the 2D view's zoom.
  void forget_source();

 private:
  /// Over a view that fills the screen, it shows only while it is in use.
  void hide_pointer_at_rest(const Model& model);
  void take_key(Context& context, const Press& key);

  Window& window_;
  std::optional<Gui> gui_;
  Surface scene_, picture_;
  State state_;
  FileDialog dialog_;
  ViewRequest request_;
  Clock::time_point pointer_moved_;
};

}  // namespace voxscope::ui
