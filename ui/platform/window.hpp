#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/base/error.hpp"
#include "core/base/view.hpp"
#include "ui/platform/screen_keeper.hpp"

struct GLFWwindow;

namespace voxscope::ui {

/// There is a display, but it has no OpenGL 3.3.
class NoOpenGl : public Error {
 public:
  using Error::Error;
};

/// A key or mouse button going down or up, in GLFW's codes, or a letter that a key has typed.
struct Press {
  bool is_key = false;
  int code = 0;
  bool down = false;
  bool shift = false, control = false;
  Vec2f pointer;
  unsigned letter = 0;  ///< In Unicode. If it is set, the key is GLFW_KEY_UNKNOWN.
};

/// In units of layout. A smaller window shows the views alone.
constexpr Size2 kRoomForPanels{640, 360};

/// The index of the monitor that holds most of a window, or 0.
std::size_t monitor_under(Rect window, std::span<const Rect> monitors);

/// A desktop window with a current OpenGL 3.3 context. A process has one at a time.
class Window {
 public:
  /// An empty size is chosen to suit the screen. Throws NoOpenGl, or an Error if there is no display.
  explicit Window(Size2 size = {}, bool visible = true, float scale = 0);
  ~Window();
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;

  GLFWwindow* handle() const { return window_.get(); }
  const std::string& renderer() const { return renderer_; }
  const std::string& gl_version() const { return gl_version_; }
  /// In pixels. Empty while minimised.
  Size2 size() const { return size_; }
  /// Pixels to a unit of layout: the one that was set, as far as the panels then fit, else
  /// $VOXSCOPE_UI_SCALE, else the desktop's.
  float scale() const;
  /// 0 sets none.
  void set_scale(float scale) { chosen_scale_ = scale; }
  bool close_requested() const;
  void set_title(const std::string& title);
  void set_clipboard(const std::string& text);
  bool is_full_screen() const;
  /// It fills the monitor that it is on, and keeps the screen awake meanwhile.
  void toggle_full_screen();
  /// While it is locked, it cannot be closed and takes no dropped files.
  void set_locked(bool locked) { is_locked_ = locked; }

  /// Handles events, first waiting this long at most for one. Returns whether the user did anything.
  bool wait_for_input(double seconds);
  /// Ends a wait. Any thread may call it, with or without a window.
  static void wake();
  /// For one other thread: waits this long at most for a `wake`.
  static void wait_for_wake(double seconds);
  /// The oldest press not yet taken. Taking one a frame keeps their order however slow frames are.
  std::optional<Press> take_press();
  /// The same, left in its place. Null if there is none.
  const Press* next_press() const { return presses_.empty() ? nullptr : &presses_.front(); }
  std::vector<std::string> take_dropped_files();

  /// Waits for OpenGL's work, and returns the errors that it has raised.
  std::vector<Problem> finish();
  /// Whether the drawing so far ends within this time. Unlike `finish`, it cannot wait for ever.
  bool finishes_within(double seconds);
  /// What has been drawn since the last swap.
  HostImage<Rgba> read_pixels() const;
  /// Waits for the screen's refresh, unless frames come faster than that and waiting would drop some.
  void swap(double source_fps);

 private:
  struct Library {
    Library();
    ~Library();
    Library(const Library&) = delete;
    Library& operator=(const Library&) = delete;
  };

  void install_callbacks();
  void measure();
  void add_press(bool is_key, int code, int action, int modifiers);

  Library library_;
  std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> window_;
  std::string renderer_, gl_version_, title_;
  std::deque<Press> presses_;
  std::vector<std::string> dropped_;
  Size2 size_;
  Vec2f pointer_;
  Rect windowed_;
  std::optional<ScreenKeeper> keeper_;
  float chosen_scale_ = 0;
  int refresh_rate_ = 60;
  bool stirred_ = true, synchronised_ = true, is_locked_ = false;
};

}  // namespace voxscope::ui
