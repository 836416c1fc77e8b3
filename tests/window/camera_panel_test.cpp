#include <cstdlib>

#include "app/window/engine_inspector.hpp"
#include "gpu/scenes/scenes.hpp"
#include "gpu/segment/modes.hpp"
#include "tests/window/desktop.hpp"
#include "ui/interface.hpp"

// The panels only read a model, so a camera that is merely described serves them as well as a real one.

namespace voxscope::test {
namespace {

CaptureStatus webcam() {
  using enum CameraControl::Type;
  return {.state = CaptureState::Playing,
          .info = {.kind = SourceKind::Camera,
                   .name = "Webcam",
                   .size = {640, 480},
                   .fps = 30,
                   .camera_format = "YUYV",
                   .camera_modes = {{"YUYV", {640, 480}, {30}}, {"MJPG", {1920, 1080}, {30}}}},
          .controls = {
              {.name = "white_balance_automatic", .type = Switch, .value = 1},
              {.name = "white_balance_temperature", .range = {2800, 6500}, .value = 4600, .active = false}}};
}

using CameraPanel = DesktopTest;

TEST_F(CameraPanel, ChoosesASizeAndLocksTheWhiteBalance) {
  setenv("DISPLAY", display_.c_str(), 1);
  Settings settings{.backend = BackendChoice::Cpu};
  Engine engine(settings);
  ui::Model model{
      .capture = webcam(), .scenes = all_scenes(), .modes = all_modes(), .problems = &engine.problems()};
  EngineInspector inspector(engine, model);
  ui::Window window(kWindow);
  ui::Interface interface(window);
  const auto settle = [&] {
    for (int quiet = 0; quiet < 5; quiet = window.wait_for_input(0.02) ? 0 : quiet + 1) {
      interface.lay_out(model, inspector, settings);
      interface.draw();
    }
  };
  window.set_title("camera panel");
  settle();
  window_ = std::to_string(std::stoul(xdotool({"search", "--sync", "--name", "camera panel"})));

  constexpr Vec2i kSourceTab{674, 64}, kLock{790, 503}, kSizes{850, 305}, kLargestSize{820, 364};
  for (const Vec2i at : {kSourceTab, kLock, kSizes, kLargestSize}) {
    click(at);
    settle();
  }
  EXPECT_EQ(settings.camera.size, (Size2{1920, 1080}));
  EXPECT_EQ(settings.camera.controls, (std::map<std::string, int>{{"white_balance_automatic", 0},
                                                                  {"white_balance_temperature", 4600}}));
}

}  // namespace
}  // namespace voxscope::test
