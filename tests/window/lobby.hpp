#pragma once

#include <cstdlib>

#include "app/window/session.hpp"
#include "tests/sources/camera/pretend_camera.hpp"
#include "tests/support/person.hpp"
#include "tests/window/desktop.hpp"

namespace voxscope::test {

/// A show in a small window inside the test's own process, on a pretend camera.
class LobbyTest : public DesktopTest {
 protected:
  static constexpr Size2 kFrame{256, 192};

  /// The frame of a striped room, with somebody in it or not.
  static std::string room(std::optional<Sitter> visitor = {}) {
    auto picture = patterns::draw<patterns::Bgr>(kFrame, [](int x, int y) {
      return patterns::Bgr{static_cast<u8>(150 + x / 16 % 2 * 30), static_cast<u8>(120 + y / 4), 90};
    });
    if (visitor) visitor->paint(picture);
    return {reinterpret_cast<const char*>(picture.pixels.data()), 3 * picture.pixels.size()};
  }

  void start(const GivenSettings& flags = {}, double cycle_s = 0) {
    session_.reset();
    feed_.reset();
    setenv("DISPLAY", display_.c_str(), 1);
    unsetenv("DBUS_SESSION_BUS_ADDRESS");
    for (const char* name : {"XDG_STATE_HOME", "XDG_CONFIG_HOME"}) setenv(name, folder_.path().c_str(), 1);
    options_ = {{.source = camera_.path()}, {}, {256, 144}};
    options_.show = true;
    options_.cycle_s = cycle_s;
    options_.layers.take_flags(options_.settings, flags);
    options_.layers.suit(options_.settings, situation_of(camera_.path(), true));
    engine_.emplace(options_.settings);
    feed_ = std::make_unique<Feed>(options_, *engine_, ui::Window::wake);
    session_.emplace(options_, *engine_, feed_);
    session_->act(ui::action::SetOutputFolder{folder_.path()});
    session_->act(ui::action::ToggleFullScreen{});  // Software OpenGL is slow on a whole screen.
  }
  void TearDown() override {
    session_.reset();
    DesktopTest::TearDown();
  }

  /// Has the camera see `frame` until the condition holds.
  bool film(const std::string& frame, const std::function<bool()>& condition) {
    constexpr double kPatienceSeconds = 120, kResendSeconds = 0.2;
    for (Clock::time_point progress = Clock::now(), sent; !condition();) {
      if (seconds_since(progress) > kPatienceSeconds) return false;
      const i64 position = model().capture.position;
      if (seconds_since(sent) > kResendSeconds && !model().has_lost_source()) {
        camera_.send({frame});
        sent = Clock::now();
      }
      session_->turn(0.005);
      if (model().capture.position != position) ++frames_, sent = {};
    }
    return true;
  }
  bool film_frames(const std::string& frame, i64 count) {
    return film(frame, [this, goal = frames_ + count] { return frames_ >= goal; });
  }
  bool sees_somebody() const { return model().analysis != nullptr && !model().analysis->segments.empty(); }
  const ui::Model& model() const { return session_->model(); }

  PretendCamera camera_{
      {.pixels = {.width = kFrame.width, .height = kFrame.height, .pixelformat = V4L2_PIX_FMT_BGR24}}};
  i64 frames_ = 0;
  WindowOptions options_;
  std::optional<Engine> engine_;
  std::unique_ptr<Feed> feed_;
  std::optional<Session> session_;
};

}  // namespace voxscope::test
