#include "tests/window/desktop.hpp"

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <opencv2/imgcodecs.hpp>
#include <random>

#include "app/engine/preset.hpp"
#include "app/outputs/picture.hpp"

// Last, since its macros take common words.
#include <X11/Xutil.h>

namespace voxscope::test {
namespace {

using Connection = std::unique_ptr<Display, int (*)(Display*)>;

Connection connect_to(const std::string& display) {
  Connection connection(XOpenDisplay(display.c_str()), XCloseDisplay);
  if (!connection) throw Error("cannot open the test's display " + display);
  return connection;
}

std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

}  // namespace

void DesktopTest::SetUp() {
  SKIP_UNLESS_WORKS("command -v xdotool && command -v Xvfb");
  const char* shared = std::getenv("VOXSCOPE_TEST_DISPLAY");
  const char* display = std::getenv("DISPLAY");
  if (shared != nullptr && std::string_view(shared) == "1" && display != nullptr) {
    display_ = display;
    return;
  }
  server_.emplace(
      Words{"Xvfb", "-displayfd", "1", "-screen", "0", "1920x1200x24", "-nolisten", "tcp", "-noreset"});
  ASSERT_TRUE(eventually([&] { return server_->out().ends_with('\n'); })) << server_->err();
  display_ = ":" + first_line(server_->out());
}

void DesktopTest::TearDown() {
  if (program_ && HasFailure()) std::cerr << "The program said: " << program_->err();
  program_.reset();
  if (!server_) return;
  server_->signal(SIGTERM);  // So that it removes its socket.
  server_->wait();
}

Words DesktopTest::environment() const {
  return {"DISPLAY=" + display_, "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "VOXSCOPE_UI_SCALE=1",
          "XDG_STATE_HOME=" + (folder_ / "state").string()};
}

Words DesktopTest::command(const Words& arguments) const {
  Words words{"env", "-C", folder_.path(), built_file("voxscope"), "--stats"};
  if (std::ranges::count(arguments, "--size") == 0) words.insert(words.end(), {"--size", "960x540"});
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

Outcome DesktopTest::run_to_end(const Words& arguments, const Words& more_environment) {
  Words words{"env"};
  for (const Words& part : {more_environment, command(arguments)})
    words.insert(words.end(), part.begin(), part.end());
  return run(words, environment());
}

void DesktopTest::open(const Words& arguments, Words more_environment) {
  std::ranges::copy(environment(), std::back_inserter(more_environment));
  program_.emplace(command(arguments), more_environment);
  const auto found = [&] {
    return !(window_ = first_line(xdotool({"search", "--onlyvisible", "--name", " - voxscope$"}))).empty();
  };
  if (!eventually(found) ||
      !eventually([&] { return xdotool({"getwindowname", window_}).find("waiting") == std::string::npos; })) {
    throw Error("no window showed the source: " + program_->err());
  }
  xdotool({"windowfocus", "--sync", window_, "mousemove", "--window", window_, "1", "1"});
}

nlohmann::json DesktopTest::quit() {
  press({"ctrl+q"});
  const Outcome outcome = program_->wait();
  program_.reset();
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.err.find("GL_"), std::string::npos) << outcome.err;
  return nlohmann::json::parse(outcome.out);
}

Outcome DesktopTest::terminate() {
  program_->signal(SIGTERM);
  return program_->wait();
}

Settings DesktopTest::last_settings() const {
  for (const auto& entry : std::filesystem::directory_iterator(folder_ / "state/voxscope")) {
    if (entry.is_regular_file() && entry.path().stem() != "recent") return load_preset(entry.path());
  }
  throw Error("the window kept no settings");
}

std::string DesktopTest::xdotool(const Words& arguments) const {
  Words words{"xdotool"};
  words.insert(words.end(), arguments.begin(), arguments.end());
  return run(words, environment()).out;
}

void DesktopTest::press(const Words& keys) const {
  // GLFW takes two presses of one key within 20 ms for an input method's echo.
  Words words{"key", "--delay", "50"};
  words.insert(words.end(), keys.begin(), keys.end());
  xdotool(words);
}

bool DesktopTest::takes_keys(Rect area) const {
  const HostImage<Rgba> picture = look();
  int outline = 0;
  for (int y = area.top; y < area.bottom(); ++y) {
    for (int x = area.left; x < area.right(); ++x)
      outline += is_like(picture(x, y), {0x56, 0xb6, 0xf7, 255}) ? 1 : 0;
  }
  return outline > 8;
}

void DesktopTest::choose_file(const std::string& shortcut, const std::string& name) const {
  constexpr Rect kLeftOfName{160, 420, 1, 60};
  press({shortcut});
  EXPECT_TRUE(eventually([&] { return takes_keys(kLeftOfName); }));
  xdotool({"type", "--delay", "50", name});
  press({"Return"});
  EXPECT_TRUE(eventually([&] { return !takes_keys(kLeftOfName); }));
}

void DesktopTest::drag(Vec2i from, Vec2i to, int button, const std::string& modifier) const {
  if (!modifier.empty()) xdotool({"keydown", modifier});
  for (const auto& [at, verb] : {std::pair{from, "mousedown"}, {to, "mouseup"}}) {
    xdotool({"mousemove", "--window", window_, std::to_string(at.x), std::to_string(at.y), verb,
             std::to_string(button)});
  }
  if (!modifier.empty()) xdotool({"keyup", modifier});
}

bool DesktopTest::title_comes_to_have(const std::string& text) const {
  return eventually([&] { return xdotool({"getwindowname", window_}).find(text) != std::string::npos; });
}

HostImage<Rgba> DesktopTest::look() const {
  const Connection connection = connect_to(display_);
  XWindowAttributes window{};
  XGetWindowAttributes(connection.get(), std::stoul(window_), &window);
  XImage* image =
      XGetImage(connection.get(), std::stoul(window_), 0, 0, window.width, window.height, AllPlanes, ZPixmap);
  HostImage<Rgba> picture({window.width, window.height});
  for (int y = 0; y < window.height; ++y) {
    for (int x = 0; x < window.width; ++x) {
      const unsigned long pixel = XGetPixel(image, x, y);
      picture(x, y) = {static_cast<u8>(pixel >> 16), static_cast<u8>(pixel >> 8), static_cast<u8>(pixel),
                       255};
    }
  }
  XDestroyImage(image);
  return picture;
}

bool DesktopTest::comes_to_show(Vec2i at, Rgba colour) const {
  return eventually([&] { return is_like(look()(at.x, at.y), colour); });
}

void DesktopTest::set_minimised(bool minimised) const {
  const Connection connection = connect_to(display_);
  const Atom property = XInternAtom(connection.get(), "WM_STATE", False);
  const std::array<long, 2> state{minimised ? IconicState : NormalState, 0};
  XChangeProperty(connection.get(), std::stoul(window_), property, property, 32, PropModeReplace,
                  reinterpret_cast<const unsigned char*>(state.data()), 2);
  XSync(connection.get(), False);
  xdotool({minimised ? "windowunmap" : "windowmap", "--sync", window_});
  if (!minimised) xdotool({"windowfocus", "--sync", window_});
}

void DesktopTest::drop(const Words& names) const {
  std::string list;
  for (const std::string& name : names) list += "file://" + (folder_ / name).string() + "\r\n";
  const Connection connection = connect_to(display_);
  Display* const display = connection.get();
  const auto atom = [&](const char* name) { return XInternAtom(display, name, False); };
  const Window target = std::stoul(window_);
  const Window source = XCreateSimpleWindow(display, target, 0, 0, 1, 1, 0, 0, 0);
  const auto tell = [&](const char* message, long flags, Atom type) {
    XEvent event{.xclient = {.type = ClientMessage,
                             .window = target,
                             .message_type = atom(message),
                             .format = 32,
                             .data = {.l = {static_cast<long>(source), flags, static_cast<long>(type)}}}};
    XSendEvent(display, target, False, NoEventMask, &event);
  };
  XEvent event{};
  const auto hears = [&](int type) {
    return eventually([&] { return XCheckTypedEvent(display, type, &event) != 0; });
  };

  // The XDND protocol: announce the drop, hand over the list when asked, and wait for the thanks.
  constexpr long kVersion5 = 5 << 24;
  XSetSelectionOwner(display, atom("XdndSelection"), source, CurrentTime);
  tell("XdndEnter", kVersion5, atom("text/uri-list"));
  tell("XdndDrop", 0, CurrentTime);
  ASSERT_TRUE(hears(SelectionRequest));
  const XSelectionRequestEvent asked = event.xselectionrequest;
  XChangeProperty(display, target, asked.property, asked.target, 8, PropModeReplace,
                  reinterpret_cast<const unsigned char*>(list.data()), static_cast<int>(list.size()));
  event.xselection = {.type = SelectionNotify,
                      .requestor = target,
                      .selection = asked.selection,
                      .target = asked.target,
                      .property = asked.property};
  XSendEvent(display, target, False, NoEventMask, &event);
  ASSERT_TRUE(hears(ClientMessage));
}

std::vector<std::filesystem::path> DesktopTest::outputs(std::string_view extension) const {
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(folder_.path())) {
    if (entry.path().filename().string().starts_with("voxscope-") && entry.path().extension() == extension)
      files.push_back(entry.path());
  }
  return files;
}

std::string write_discs(const ScratchFolder& folder) {
  HostImage<Rgba> picture({480, 270}, kTable);
  const auto disc = [&](Vec2i centre, Rgba colour) {
    for (int y = -20; y <= 20; ++y) {
      for (int x = -20; x <= 20; ++x) {
        const auto shaded = [&](u8 value) { return static_cast<u8>(value * (1 - (x * x + y * y) / 900.0)); };
        if (x * x + y * y <= 400)
          picture(centre.x + x, centre.y + y) = {shaded(colour.red), shaded(colour.green),
                                                 shaded(colour.blue), 255};
      }
    }
  };
  for (const Vec2i centre : kRedDiscs) disc(centre, kRed);
  for (const Vec2i centre : kBlueDiscs) disc(centre, kBlue);
  disc(kOrangeDisc, kOrange);
  std::mt19937 random(1);
  for (Rgba& pixel : picture.pixels) {
    for (u8* channel : {&pixel.red, &pixel.green, &pixel.blue}) *channel += random() % 5;
  }
  write_image(folder / "discs.png", {picture.pixels.data(), picture.size});
  return "discs.png";
}

HostImage<Rgba> read_picture(const std::filesystem::path& file) {
  const cv::Mat_<cv::Vec3b> bgr = cv::imread(file.string());
  HostImage<Rgba> picture({bgr.cols, bgr.rows});
  std::transform(bgr.begin(), bgr.end(), picture.pixels.begin(),
                 [](const cv::Vec3b& pixel) { return Rgba{pixel[2], pixel[1], pixel[0], 255}; });
  return picture;
}

bool is_like(Rgba a, Rgba b, int tolerance) {
  return std::max({std::abs(a.red - b.red), std::abs(a.green - b.green), std::abs(a.blue - b.blue)}) <=
         tolerance;
}

}  // namespace voxscope::test
