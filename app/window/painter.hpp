#pragma once

#include "app/engine/engine.hpp"
#include "app/window/render_scale.hpp"
#include "core/clock.hpp"
#include "ui/interface.hpp"

namespace voxscope {

/// Has the engine draw the two views into the interface's surfaces: each only when it is out of date, the
/// scene coarser while the CPU cannot keep up, and finer while it is still.
class Painter {
 public:
  struct Occasion {
    bool new_input = false;
    bool playing = false;
    bool user_busy = false;  ///< Slow refinement would make the widgets lag.
    bool to_host = false;    ///< If the main view is drawn, it is wanted on the host.
    bool full_scale = false;
    bool hidden = false;  ///< The window is minimised, so frames are only measured.
  };

  Painter(Engine& engine, ui::Interface& interface) : engine_(engine), interface_(interface) {}
  ~Painter() { engine_.release_gl_buffers(); }
  Painter(const Painter&) = delete;
  Painter& operator=(const Painter&) = delete;

  /// Does whatever is due, and describes the results in the model. Returns whether there was anything.
  bool paint(const Occasion& occasion, ui::Model& model);
  /// Empties the views, for want of an input or after a failure.
  void blank(ui::Model& model);
  /// Makes everything due.
  void invalidate() { stale_ = true; }
  /// Takes the whole time of the latest frame, swap included, to steer the render scale.
  void note_frame_time(double seconds);

  /// Whether the scene could be better than it is.
  bool can_refine(const ui::Model& model) const;
  /// The main view's picture if the latest `paint` brought it to the host, else null.
  const HostImage<Rgba>* main_picture() const { return main_picture_; }

 private:
  DrawTarget target(std::optional<ui::PixelBuffer>& buffer, Size2 size, bool to_host);
  void show(const Work& work, ui::Model& model);

  Engine& engine_;
  ui::Interface& interface_;
  std::optional<ui::PixelBuffer> scene_buffer_, picture_buffer_;
  RenderScale scale_;
  Settings settings_;  ///< With `request_` and `backend_`: what the views were last drawn for.
  ui::ViewRequest request_;
  Backend backend_ = Backend::Cpu;
  Size2 frame_size_;
  bool stale_ = true, steering_ = false;
  Clock::time_point last_change_;
  const HostImage<Rgba>* main_picture_ = nullptr;
};

}  // namespace voxscope
