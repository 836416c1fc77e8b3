#pragma once

#include "app/engine/engine.hpp"
#include "app/window/render_scale.hpp"
#include "app/window/sample_budget.hpp"
#include "core/base/clock.hpp"
#include "ui/interface.hpp"

namespace voxscope {

/// Has the engine draw the two views into the interface's surfaces: the scene coarser while the CPU cannot
/// keep up, and finer while it is still or a GPU has time to spare.
class Painter {
 public:
  struct Occasion {
    bool playing = false;
    Engine* performer = nullptr;  ///< If set, the scene is its own, and the window's engine only measures.
    bool user_busy = false;       ///< Slow refinement would make the widgets lag.
    bool to_host = false;         ///< The scene is wanted on the host.
    bool full_scale = false;
    bool hidden = false;  ///< Only outputs need pictures, and OpenGL is left alone.
    bool sends_hands = false;
  };

  Painter(Engine& engine, ui::Interface& interface) : engine_(engine), interface_(interface) {}
  ~Painter() { release_gl_buffers(); }
  Painter(const Painter&) = delete;
  Painter& operator=(const Painter&) = delete;

  /// Asks for all that is on show, and describes it in the model. Returns whether anything has changed.
  bool paint(const Occasion& occasion, ui::Model& model);
  /// Puts the latest pictures into the surfaces.
  void present();
  /// Empties the views, for want of an input or after a failure.
  void blank(ui::Model& model);
  /// Takes the whole time of the latest frame, swap included, to steer the render scale.
  void note_frame_time(double seconds);

  /// Whether the scene could be better than it is.
  bool can_refine(const ui::Model& model) const;
  /// What is on show.
  const FrameResult& shown() const { return shown_; }
  /// The result whose segments the scene is made of.
  const FrameResult& staged() const { return performer_ != nullptr ? performed_ : shown_; }

 private:
  void release_gl_buffers();
  FrameResult run(Work work);
  DrawTarget target(std::optional<ui::PixelBuffer>& buffer, Size2 size, bool to_host);
  void describe(ui::Model& model) const;

  Engine& engine_;
  ui::Interface& interface_;
  std::optional<ui::PixelBuffer> scene_buffer_, picture_buffer_;
  RenderScale scale_;
  SampleBudget budget_;
  Engine* performer_ = nullptr;
  Engine* holder_ = &engine_;  ///< Of the scene's buffer, which one device at a time may have.
  FrameResult shown_, performed_;
  Stamp scene_on_show_ = 0, picture_on_show_ = 0;
  Size2 full_size_;  ///< Of the scene, once it is refined.
  bool steering_ = false;
  Clock::time_point last_change_;
};

}  // namespace voxscope
