#pragma once

#include <memory>
#include <vector>

#include "ui/actions.hpp"
#include "ui/model.hpp"
#include "ui/platform/surface.hpp"
#include "ui/platform/window.hpp"

namespace voxscope::ui {

/// Everything in the window. It reads a model, edits the settings and asks for the rest.
class Interface {
 public:
  explicit Interface(Window& window);
  ~Interface();
  Interface(const Interface&) = delete;
  Interface& operator=(const Interface&) = delete;

  /// The pictures that the 3D and the 2D view show.
  Surface& scene_surface();
  Surface& picture_surface();

  /// Takes the input and lays out one frame of the window.
  std::vector<Action> lay_out(const Model& model, Inspector& inspector, Settings& settings);
  /// Draws that frame. It changes nothing but the framebuffer.
  void draw() const;
  const ViewRequest& request() const;
  void hide_panels();
  /// Ignores the mouse, and all keys but the souvenir's and the one that unlocks it.
  void lock();
  /// Drops what belonged to the last source: the selection, and the 2D view's zoom.
  void forget_source();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace voxscope::ui
