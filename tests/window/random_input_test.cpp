#include <GL/gl.h>
#include <GLFW/glfw3.h>

#include <cctype>
#include <cstdlib>
#include <random>

#include "app/window/session.hpp"
#include "tests/window/desktop.hpp"
#include "tests/window/guarded_allocator.hpp"

// Seeded keys and clicks for the whole window, with ImGui's memory guarded.

namespace voxscope::test {
namespace {

namespace fs = std::filesystem;

/// Does only those actions that stay inside a folder: no other file, camera or address is opened.
class FencedSession : public Session {
 public:
  FencedSession(const WindowOptions& options, Engine& engine, std::unique_ptr<Feed>& feed, fs::path folder)
      : Session(options, engine, feed), folder_(std::move(folder)) {
    Session::act(ui::action::SetOutputFolder{folder_});
  }

  void act(const ui::Action& action) override {
    if (std::visit([&](const auto& asked) { return allows(asked); }, action)) Session::act(action);
  }

 private:
  bool is_inside(const fs::path& name) const {
    return name.empty() || name.lexically_normal().string().starts_with(folder_.string() + '/');
  }
  template <class Kind>
  bool allows(const Kind& asked) const {
    using namespace ui::action;
    if constexpr (requires { asked.file; }) return is_inside(asked.file);
    if constexpr (requires { asked.folder; }) return is_inside(asked.folder);
    if constexpr (requires { asked.source; }) return is_inside(asked.source);
    return !std::is_same_v<Kind, ListCameras> && !std::is_same_v<Kind, ToggleFullScreen> &&
           !std::is_same_v<Kind, ToggleTuning>;
  }

  fs::path folder_;
};

/// Calls one of the window's callbacks as GLFW would. GLFW tells a callback only when it is replaced.
template <class Callback, class... Arguments>
void send(Callback (*install)(GLFWwindow*, Callback), Arguments... arguments) {
  GLFWwindow* const window = glfwGetCurrentContext();
  const Callback callback = install(window, nullptr);
  install(window, callback);
  callback(window, arguments...);
}

class GuardedWindow : public DesktopTest {
 protected:
  void start(const Settings& settings) {
    setenv("DISPLAY", display_.c_str(), 1);
    for (const char* name : {"XDG_STATE_HOME", "XDG_CONFIG_HOME"}) setenv(name, folder_.path().c_str(), 1);
    options_ = {{.source = folder_ / write_discs(folder_), .settings = settings}, {}, kWindow};
    engine_.emplace(settings);
    feed_ = std::make_unique<Feed>(options_, *engine_, ui::Window::wake);
    session_.emplace(options_, *engine_, feed_, folder_.path());
    glfwFocusWindow(glfwGetCurrentContext());
    glEnable(GL_RASTERIZER_DISCARD);  // Nobody looks, and software OpenGL is slow.
    ASSERT_TRUE(eventually([&] {
      session_->turn(0);
      return session_->model().has_input;
    }));
  }
  void TearDown() override {
    session_.reset();
    DesktopTest::TearDown();
  }

  int below(int limit) { return static_cast<int>(random_() % limit); }
  void turn(int times) {
    for (int time = 0; time < times; ++time) session_->turn(0);
  }

  static void tap(int key, int modifiers = 0) {
    send(glfwSetKeyCallback, key, 0, GLFW_PRESS, modifiers);
    if (key <= GLFW_KEY_Z && (modifiers & GLFW_MOD_CONTROL) == 0)
      send(glfwSetCharCallback, static_cast<unsigned>(std::tolower(key)));
    send(glfwSetKeyCallback, key, 0, GLFW_RELEASE, modifiers);
  }
  static void point(Vec2i at) {
    glfwSetCursorPos(glfwGetCurrentContext(), at.x, at.y);
    send(glfwSetCursorPosCallback, 1.0 * at.x, 1.0 * at.y);
  }
  static void button(int which, int action, int modifiers = 0) {
    send(glfwSetMouseButtonCallback, which, action, modifiers);
  }

  Vec2i random_place() {
    // Anywhere, the side panel, the top bar, the file dialog's list and its name.
    constexpr std::array<Rect, 5> kPlaces{
        {whole(kWindow), {636, 44, 324, 496}, {0, 0, 960, 84}, {160, 100, 640, 120}, {160, 434, 200, 26}}};
    const Rect place = kPlaces[below(kPlaces.size())];
    return {place.left + below(place.width), place.top + below(place.height)};
  }

  void random_event() {
    constexpr std::array kEditing{GLFW_KEY_DELETE, GLFW_KEY_BACKSPACE, GLFW_KEY_SPACE, GLFW_KEY_ENTER,
                                  GLFW_KEY_ESCAPE, GLFW_KEY_TAB,       GLFW_KEY_LEFT,  GLFW_KEY_RIGHT,
                                  GLFW_KEY_HOME,   GLFW_KEY_END,       GLFW_KEY_UP,    GLFW_KEY_INSERT};
    constexpr std::string_view kWithControl = "AACEOSVXYYZZZ";
    constexpr std::array kModifiers{0, 0, 0, 0, GLFW_MOD_SHIFT, GLFW_MOD_CONTROL};
    const int modifiers = kModifiers[below(kModifiers.size())];
    const int which = below(6) == 0 ? GLFW_MOUSE_BUTTON_RIGHT : GLFW_MOUSE_BUTTON_LEFT;
    switch (below(12)) {
      case 0: return tap(GLFW_KEY_A + below(26), modifiers);
      case 1: return tap(GLFW_KEY_0 + below(10));
      case 2: return tap(GLFW_KEY_F1 + below(9));
      case 3:
      case 4: return tap(kEditing[below(kEditing.size())], modifiers);
      case 5:
      case 6: return tap(kWithControl[below(kWithControl.size())], GLFW_MOD_CONTROL);
      case 7: return send(glfwSetScrollCallback, 0.0, below(7) - 3.0);
      default:
        if (below(6) > 0) point(random_place());  // Or else it is a double click.
        button(which, GLFW_PRESS, modifiers);
        turn(below(2));
        if (below(4) == 0) point(random_place());
        button(which, GLFW_RELEASE, modifiers);
        turn(1);
    }
  }

  GuardedAllocator allocator_;
  std::mt19937 random_;
  WindowOptions options_;
  std::optional<Engine> engine_;
  std::unique_ptr<Feed> feed_;
  std::optional<FencedSession> session_;
};

TEST_F(GuardedWindow, UndoInAFieldDoesNotReachIntoAnEarlierEdit) {
  start({.backend = BackendChoice::Cpu, .view = View::Frame});
  const auto type = [&](int key, int modifiers = 0) {
    tap(key, modifiers);
    turn(4);
  };
  type(GLFW_KEY_O, GLFW_MOD_CONTROL);
  type(GLFW_KEY_O);
  type(GLFW_KEY_ESCAPE);
  type(GLFW_KEY_O, GLFW_MOD_CONTROL);
  type(GLFW_KEY_Z, GLFW_MOD_CONTROL);
  type(GLFW_KEY_SPACE);
  EXPECT_TRUE(allocator_.is_intact());
}

TEST_F(GuardedWindow, KeysThatComeWithinOneFrameKeepTheirOrder) {
  start({.backend = BackendChoice::Cpu, .view = View::Frame});
  tap(GLFW_KEY_S, GLFW_MOD_CONTROL);
  turn(4);
  for (const int key : {GLFW_KEY_A, GLFW_KEY_B, GLFW_KEY_C, GLFW_KEY_BACKSPACE, GLFW_KEY_BACKSPACE,
                        GLFW_KEY_HOME, GLFW_KEY_D, GLFW_KEY_ENTER})
    tap(key);
  EXPECT_TRUE(eventually([&] {
    turn(1);
    return fs::exists(folder_ / "da.json");
  }));
}

class RandomInput : public GuardedWindow, public ::testing::WithParamInterface<unsigned> {};

TEST_P(RandomInput, LeavesTheHeapWhole) {
  random_.seed(GetParam());
  const char* asked = std::getenv("VOXSCOPE_RANDOM_EVENTS");
  const int events = asked != nullptr ? std::stoi(asked) : 500;
  start(
      {.backend = BackendChoice::Cpu, .view = View::Frame, .trails = {.length = 8}, .volume = {.stack = 8}});
  bool changed = false;
  for (int event = 0; event < events; ++event) {
    random_event();
    turn(below(3));
    ASSERT_TRUE(allocator_.is_intact()) << "after event " << event;
    changed = changed || session_->settings() != options_.settings;
  }
  EXPECT_TRUE(changed) << "the input reached the window";
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomInput, ::testing::Values(1U, 2U, 3U));

}  // namespace
}  // namespace voxscope::test
