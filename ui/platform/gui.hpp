#pragma once

#include <optional>

#include "ui/platform/window.hpp"

namespace voxscope::ui {

/// Dear ImGui, attached to a window.
class Gui {
 public:
  /// `headline` has the letters that Font::Headline needs beyond ASCII.
  Gui(Window& window, std::string_view headline);
  ~Gui();
  Gui(const Gui&) = delete;
  Gui& operator=(const Gui&) = delete;

  /// Whether the window's scale has changed since the fonts were made. Then make a new Gui.
  bool is_stale() const { return window_.scale() != scale_; }
  /// Starts a frame, and returns the key that was pressed for it, unless that went into a text field.
  std::optional<Press> begin_frame();
  /// Draws what ImGui::Render has ended, over what the framebuffer holds.
  static void draw();

 private:
  void replay(const std::vector<Press>& presses);

  Window& window_;
  float scale_;
  std::vector<int> tapped_keys_;
  unsigned held_buttons_ = 0;
};

}  // namespace voxscope::ui
