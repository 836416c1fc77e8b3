#include "ui/platform/window.hpp"

#include <GL/glew.h>
#include <GLFW/glfw3.h>
#include <fmt/core.h>

#include <algorithm>
#include <condition_variable>
#include <cstdlib>
#include <mutex>
#include <utility>

namespace voxscope::ui {
namespace {

constexpr Size2 kPreferredSize{1440, 860};
constexpr Size2 kLeastSize{900, 540};

// A capture thread may start before GLFW does, and outlive it.
std::mutex library_mutex;
bool library_ready = false;
bool is_event_posted = false;  // One is enough, and they would pile up while the screen holds the window.
bool is_woken = false;
std::condition_variable woken;

std::string glfw_error() {
  const char* text = nullptr;
  glfwGetError(&text);
  return text != nullptr ? text : "no reason given";
}

std::string gl_string(GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); }

Window& owner_of(GLFWwindow* window) { return *static_cast<Window*>(glfwGetWindowUserPointer(window)); }

Size2 size_for_screen(float scale) {
  Size2 size{static_cast<int>(kPreferredSize.width * scale), static_cast<int>(kPreferredSize.height * scale)};
  Size2 room;
  if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room.width, &room.height);
  }
  return room.empty() ? size : Size2{std::min(size.width, room.width), std::min(size.height, room.height)};
}

GLFWmonitor* monitor_showing(Rect window) {
  int count = 0;
  GLFWmonitor** const monitors = glfwGetMonitors(&count);
  std::vector<Rect> areas(count);
  for (int index = 0; index < count; ++index) {
    glfwGetMonitorPos(monitors[index], &areas[index].left, &areas[index].top);
    if (const GLFWvidmode* mode = glfwGetVideoMode(monitors[index]))
      areas[index].width = mode->width, areas[index].height = mode->height;
  }
  return count > 0 ? monitors[monitor_under(window, areas)] : nullptr;
}

Problem gl_problem(GLenum error) {
  Problem problem{
      .stage = "display",
      .call = "OpenGL",
      .name = fmt::format("GL error {:#06x}", error),
      .explanation = "The graphics driver refused a drawing call, so part of the window may be wrong.",
      .remedy = "Update the graphics driver; if it persists, report it with `voxscope doctor`."};
  switch (error) {
    case GL_INVALID_ENUM: problem.name = "GL_INVALID_ENUM"; break;
    case GL_INVALID_VALUE: problem.name = "GL_INVALID_VALUE"; break;
    case GL_INVALID_OPERATION: problem.name = "GL_INVALID_OPERATION"; break;
    case GL_INVALID_FRAMEBUFFER_OPERATION: problem.name = "GL_INVALID_FRAMEBUFFER_OPERATION"; break;
    case GL_OUT_OF_MEMORY:
      problem.name = "GL_OUT_OF_MEMORY";
      problem.explanation = "The graphics driver ran out of memory.";
      problem.remedy = "Make the window smaller, or close other programs that use the GPU.";
      break;
    default: break;
  }
  return problem;
}

}  // namespace

std::size_t monitor_under(Rect window, std::span<const Rect> monitors) {
  const auto overlap = [&](Rect monitor) { return intersection(window, monitor).size().area(); };
  return std::ranges::max_element(monitors, {}, overlap) - monitors.begin();
}

Window::Library::Library() {
  if (glfwInit() == GLFW_FALSE) {
    throw Error(
        fmt::format("cannot open a window: there is no display ({}). `voxscope render SOURCE -o picture.png` "
                    "draws without one",
                    glfw_error()));
  }
  const std::scoped_lock lock(library_mutex);
  library_ready = true;
}

Window::Library::~Library() {
  const std::scoped_lock lock(library_mutex);
  library_ready = false;
  glfwTerminate();
}

Window::Window(Size2 size, bool visible, float scale) : window_(nullptr, glfwDestroyWindow) {
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);  // A show goes on while another screen has the focus.
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "voxscope");
  glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "voxscope");
  window_.reset(glfwCreateWindow(kLeastSize.width, kLeastSize.height, "voxscope", nullptr, nullptr));
  if (!window_) throw NoOpenGl(fmt::format("OpenGL 3.3 is not available ({})", glfw_error()));

  glfwMakeContextCurrent(handle());
  glewExperimental = GL_TRUE;
  // Under Wayland GLEW loads everything and then complains that there is no GLX.
  if (const GLenum status = glewInit(); status != GLEW_OK && status != GLEW_ERROR_NO_GLX_DISPLAY) {
    throw NoOpenGl(fmt::format("OpenGL 3.3 could not be loaded (GLEW error {})", status));
  }
  glGetError();  // GLEW asks a core profile for the old extension string.
  renderer_ = gl_string(GL_RENDERER);
  gl_version_ = gl_string(GL_VERSION);
  glfwSwapInterval(1);
  if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
    if (const GLFWvidmode* mode = glfwGetVideoMode(monitor))
      refresh_rate_ = greater(mode->refreshRate, refresh_rate_);
  }
  install_callbacks();
  measure();

  // Where the desktop scales windows itself, their sizes are in its units rather than pixels.
  const float units =
      (scale > 0 ? scale : this->scale()) * kLeastSize.width / static_cast<float>(greater(size_.width, 1));
  if (size.empty()) size = size_for_screen(units);
  glfwSetWindowSizeLimits(handle(), std::min(size.width, static_cast<int>(kLeastSize.width * units)),
                          std::min(size.height, static_cast<int>(kLeastSize.height * units)), GLFW_DONT_CARE,
                          GLFW_DONT_CARE);
  glfwSetWindowSize(handle(), size.width, size.height);
  set_scale(scale);
  if (visible) glfwShowWindow(handle());
  measure();
}

Window::~Window() = default;

void Window::install_callbacks() {
  glfwSetWindowUserPointer(handle(), this);
  const auto stir = [](GLFWwindow* window, auto...) { owner_of(window).stirred_ = true; };
  glfwSetScrollCallback(handle(), stir);
  glfwSetCursorEnterCallback(handle(), stir);
  glfwSetWindowFocusCallback(handle(), stir);
  glfwSetWindowIconifyCallback(handle(), stir);
  glfwSetWindowRefreshCallback(handle(), stir);
  glfwSetFramebufferSizeCallback(handle(), stir);
  glfwSetWindowContentScaleCallback(handle(), stir);
  glfwSetCursorPosCallback(handle(), [](GLFWwindow* window, double x, double y) {
    owner_of(window).pointer_ = {static_cast<float>(x), static_cast<float>(y)};
    owner_of(window).stirred_ = true;
  });
  glfwSetKeyCallback(handle(), [](GLFWwindow* window, int key, int, int action, int modifiers) {
    owner_of(window).add_press(true, key, action, modifiers);
  });
  glfwSetCharCallback(handle(), [](GLFWwindow* window, unsigned letter) {
    owner_of(window).presses_.push_back({.is_key = true, .code = GLFW_KEY_UNKNOWN, .letter = letter});
  });
  glfwSetMouseButtonCallback(handle(), [](GLFWwindow* window, int button, int action, int modifiers) {
    owner_of(window).add_press(false, button, action, modifiers);
  });
  glfwSetDropCallback(handle(), [](GLFWwindow* window, int count, const char** paths) {
    if (!owner_of(window).is_locked_) owner_of(window).dropped_.assign(paths, paths + count);
    owner_of(window).stirred_ = true;
  });
  glfwSetWindowCloseCallback(handle(), [](GLFWwindow* window) {
    if (owner_of(window).is_locked_) glfwSetWindowShouldClose(window, GLFW_FALSE);
  });
}

void Window::add_press(bool is_key, int code, int action, int modifiers) {
  stirred_ = true;
  if (is_key && (action == GLFW_RELEASE || (code >= GLFW_KEY_LEFT_SHIFT && code <= GLFW_KEY_RIGHT_SUPER)))
    return;
  if (action == GLFW_REPEAT && !presses_.empty()) return;  // A held key must not run on after its release.
  if (code == GLFW_KEY_KP_ENTER) code = GLFW_KEY_ENTER;
  // GLFW names keys by their place on a US keyboard; shortcuts follow the letter printed on them.
  if (const char* name = is_key && code != GLFW_KEY_UNKNOWN ? glfwGetKeyName(code, 0) : nullptr;
      name != nullptr && name[0] >= 'a' && name[0] <= 'z') {
    code = GLFW_KEY_A + (name[0] - 'a');
  }
  presses_.push_back({is_key, code, action != GLFW_RELEASE, (modifiers & GLFW_MOD_SHIFT) != 0,
                      (modifiers & GLFW_MOD_CONTROL) != 0, pointer_});
}

// Each of these two questions is a round trip to the X server, so they are put only after an event.
void Window::measure() {
  size_ = {};
  if (glfwGetWindowAttrib(handle(), GLFW_ICONIFIED) == GLFW_FALSE)
    glfwGetFramebufferSize(handle(), &size_.width, &size_.height);
}

float Window::scale() const {
  float scale = 1;
  glfwGetWindowContentScale(handle(), &scale, nullptr);
  if (const char* text = std::getenv("VOXSCOPE_UI_SCALE")) {
    if (const float asked = std::strtof(text, nullptr); asked > 0) scale = asked;
  }
  if (chosen_scale_ > 0) {
    // In quarters, so that resizing does not make new fonts at every step.
    const int fitting =
        std::min(4 * size_.width / kRoomForPanels.width, 4 * size_.height / kRoomForPanels.height);
    scale = std::min(chosen_scale_, static_cast<float>(fitting) / 4);
  }
  return std::clamp(scale, 0.5F, 4.0F);
}

bool Window::close_requested() const { return glfwWindowShouldClose(handle()) != GLFW_FALSE; }

void Window::set_title(const std::string& title) {
  if (title != std::exchange(title_, title)) glfwSetWindowTitle(handle(), title.c_str());
}

void Window::set_clipboard(const std::string& text) { glfwSetClipboardString(handle(), text.c_str()); }

bool Window::is_full_screen() const { return glfwGetWindowMonitor(handle()) != nullptr; }

void Window::toggle_full_screen() {
  if (is_full_screen()) {
    glfwSetWindowMonitor(handle(), nullptr, windowed_.left, windowed_.top, windowed_.width, windowed_.height,
                         0);
    keeper_.reset();
  } else {
    glfwGetWindowPos(handle(), &windowed_.left, &windowed_.top);
    glfwGetWindowSize(handle(), &windowed_.width, &windowed_.height);
    GLFWmonitor* const monitor = monitor_showing(windowed_);
    const GLFWvidmode* mode = monitor != nullptr ? glfwGetVideoMode(monitor) : nullptr;
    if (mode == nullptr) return;
    refresh_rate_ = greater(mode->refreshRate, 60);
    glfwSetWindowMonitor(handle(), monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
    keeper_.emplace();
  }
  measure();
}

bool Window::wait_for_input(double seconds) {
  if (seconds > 0 && presses_.empty() && !stirred_) {
    glfwWaitEventsTimeout(seconds);
  } else {
    glfwPollEvents();
  }
  if (stirred_) measure();
  if (keeper_) keeper_->remind();
  const std::scoped_lock lock(library_mutex);
  is_event_posted = false;
  return std::exchange(stirred_, false) || !presses_.empty();
}

void Window::wake() {
  const std::scoped_lock lock(library_mutex);
  if (library_ready && !std::exchange(is_event_posted, true)) glfwPostEmptyEvent();
  is_woken = true;
  woken.notify_one();
}

void Window::wait_for_wake(double seconds) {
  std::unique_lock lock(library_mutex);
  woken.wait_for(lock, std::chrono::duration<double>(seconds), [] { return std::exchange(is_woken, false); });
}

std::optional<Press> Window::take_press() {
  if (presses_.empty()) return std::nullopt;
  const Press press = presses_.front();
  presses_.pop_front();
  return press;
}

std::vector<std::string> Window::take_dropped_files() { return std::exchange(dropped_, {}); }

bool Window::finishes_within(double seconds) {
  GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
  if (glClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, static_cast<GLuint64>(seconds * 1e9)) ==
      GL_TIMEOUT_EXPIRED)
    return false;
  glDeleteSync(fence);
  return true;
}

std::vector<Problem> Window::finish() {
  glFinish();
  constexpr std::size_t kMostErrors = 8;  // A lost context reports errors without end.
  std::vector<Problem> problems;
  for (GLenum error = glGetError(); error != GL_NO_ERROR && problems.size() < kMostErrors;
       error = glGetError()) {
    problems.push_back(gl_problem(error));
  }
  return problems;
}

HostImage<Rgba> Window::read_pixels() const {
  HostImage<Rgba> image(size());
  const auto [width, height] = image.size;
  glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, image.pixels.data());
  for (int y = 0; y < height / 2; ++y) {
    std::swap_ranges(image.view().row(y), image.view().row(y) + width, image.view().row(height - 1 - y));
  }
  for (Rgba& pixel : image.pixels) pixel.alpha = 255;
  return image;
}

void Window::swap(double source_fps) {
  const bool synchronise = source_fps < refresh_rate_ * 1.05;
  if (std::exchange(synchronised_, synchronise) != synchronise) glfwSwapInterval(synchronise ? 1 : 0);
  glfwSwapBuffers(handle());
}

}  // namespace voxscope::ui
