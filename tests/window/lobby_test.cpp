#include "tests/window/lobby.hpp"

#include <gmock/gmock.h>

#include <set>

#include "core/settings/looks.hpp"

// The show as its visitors and its keeper meet it.

namespace voxscope::test {
namespace {

using ::testing::HasSubstr;

Extent somebody_at(float x, float half_width = 0.1F) {
  return {{x - half_width, 0, 0}, {x + half_width, 0.5F, 0}};
}

TEST(CalmCamera, RestsWhileSomebodyFidgetsAndFollowsThemWithoutAJolt) {
  constexpr double kStep = 1.0 / 30;
  CalmCamera camera;
  Extent shown;
  for (int frame = 0; frame < 300; ++frame) shown = camera.follow(somebody_at(0.3F), kStep);
  EXPECT_LT(shown.high.x - shown.low.x, 0.6F);
  for (int frame = 0; frame < 300; ++frame)
    ASSERT_EQ(camera.follow(somebody_at(0.3F + 0.04F * std::sin(0.3F * static_cast<float>(frame))), kStep),
              shown);

  float speed = 0;
  for (int frame = 0; frame < 450; ++frame) {
    const Extent next = camera.follow(somebody_at(0.85F), kStep);
    const float step = next.high.x - std::exchange(shown, next).high.x;
    ASSERT_LT(std::abs(step - std::exchange(speed, step)), 0.003F) << frame;
    if (frame >= 60) {
      ASSERT_TRUE(shown.low.x < 0.75F && shown.high.x > 0.95F) << frame;
    }
  }
  EXPECT_GT(shown.low.x, 0.4F) << "it has closed in again";
}

TEST(CalmCamera, ACloseUpFillsPicturesOfAnyShape) {
  const SceneFrame scene{.size = {200, 150, 100}, .home_yaw = 12, .home_pitch = 9};
  const Extent part{{0.5F, 0, 0.3F}, {0.9F, 0.5F, 0.4F}};
  for (const Size2 picture : {Size2{1600, 900}, {900, 1600}}) {
    const RayCamera camera = camera_for(scene, close_up(scene, part, picture), picture);
    float reach = 0;
    for (int corner = 0; corner < 8; ++corner) {
      const Vec3f side = Vec3i{corner & 1, corner >> 1 & 1, corner >> 2}.as<float>();
      const Vec2f at =
          camera.project((part.low + (part.high - part.low) * side) * Vec3f{200, 150, 100}).value();
      reach =
          std::max({reach, std::abs(2 * at.x / picture.width - 1), std::abs(2 * at.y / picture.height - 1)});
    }
    EXPECT_NEAR(reach, 0.93, 0.06);
  }
}

TEST(Monitors, TheOneWithMostOfTheWindowIsFilled) {
  constexpr std::array<Rect, 3> kMonitors{{{0, 0, 1920, 1080}, {1920, 0, 1080, 1920}, {-800, 0, 800, 600}}};
  EXPECT_EQ(ui::monitor_under({1800, 100, 900, 540}, kMonitors), 1);
  EXPECT_EQ(ui::monitor_under({1200, 100, 900, 540}, kMonitors), 0);
  EXPECT_EQ(ui::monitor_under({-700, 100, 900, 540}, kMonitors), 2);
  EXPECT_EQ(ui::monitor_under({9000, 100, 900, 540}, kMonitors), 0);
}

TEST(LostCamera, IsFoundUnderANewNumberAndNoOtherTakesItsPlace) {
  const auto camera = [](const char* name, const char* path) {
    CameraDevice device{.path = path};
    device.name = name;
    return device;
  };
  const SourceInfo lost{.kind = SourceKind::Camera, .name = "Brio (/dev/video0)"};
  const CameraDevice other = camera("Laptop", "/dev/video1"), moved = camera("Brio", "/dev/video4");
  EXPECT_EQ(camera_to_take({other}, lost, ""), std::nullopt);
  EXPECT_EQ(camera_to_take({other, moved}, lost, ""), "/dev/video4");
  EXPECT_EQ(camera_to_take({moved, camera("Brio", "/dev/video0")}, lost, ""), std::nullopt);
  EXPECT_EQ(camera_to_take({other, moved}, {.name = "demo:dancer"}, ""), "/dev/video1");
  EXPECT_EQ(camera_to_take({other, moved}, {.name = "demo:dancer"}, "/dev/video1"), "/dev/video4");
}

using Visiting = LobbyTest;

TEST_F(Visiting, TheDancerGivesWayToAVisitorAndStandsInForALostCamera) {
  SKIP_WITHOUT_A_PERSON();
  start({{"cubes", {"48"}}, {"stage", {"none"}}, {"mirror", {"false"}}});
  ASSERT_TRUE(film(room(), [&] { return model().is_dancing && model().scene.leaves > 0; }));
  EXPECT_FALSE(sees_somebody());
  const std::string visitor = room(Sitter{{180, 130}, 0.25F});
  ASSERT_TRUE(film(visitor, [&] { return !model().is_dancing; }));
  EXPECT_TRUE(film(visitor, [&] { return model().framing.zoom > 1.3F && model().framing.pan.x > 0.1F; }));
  camera_.set_plugged(false);
  ASSERT_TRUE(film(visitor, [&] { return model().is_dancing && model().has_lost_source(); }));
  camera_.set_plugged(true);
  EXPECT_TRUE(film(visitor, [&] { return !model().is_dancing && sees_somebody(); }));
  session_->act(ui::action::Quit{});
  EXPECT_EQ(session_->run(), 0);
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder_.path()))
    EXPECT_TRUE(entry.is_directory() || entry.path().extension() == ".json") << "nobody asked for " << entry;
}

TEST_F(Visiting, AScreenshotIsOfTheDancerWhileNobodyIsThere) {
  SKIP_WITHOUT_A_PERSON();
  start({{"cubes", {"48"}}, {"stage", {"none"}}});
  options_.screenshot = folder_ / "show.png";
  ASSERT_TRUE(film(room(), [&] { return model().is_dancing && model().scene.leaves > 0; }));
  session_->act(ui::action::Quit{});
  ASSERT_EQ(session_->run(), 0);
  EXPECT_TRUE(std::filesystem::exists(options_.screenshot));
  EXPECT_GT(model().scene.leaves, 0) << "the camera's own stage is empty";
}

TEST_F(Visiting, ACameraCyclesThroughTheLooksAndStaysOnItsFigures) {
  start({{"segment", {"threshold"}}}, 0.1);
  std::set<const Look*> seen;
  EXPECT_TRUE(
      film(room(), [&] { return seen.insert(look_of(session_->settings())), seen.size() == kLooks.size(); }));
  EXPECT_EQ(session_->settings().view, View::Figures);
}

TEST_F(Visiting, TheEmptyRoomIsRecordedAfterACountdownAndOutlastsTheWindow) {
  const GivenSettings flags{{"segment", {"foreground"}}, {"view", {"mask"}}};
  std::string box = room();
  for (int y = 60; y < 150; ++y) box.replace(3 * (y * kFrame.width + 90), 3 * 60, 3 * 60, '\x10');
  start(flags);
  ASSERT_TRUE(film_frames(box, 3));
  EXPECT_FALSE(sees_somebody()) << "what is there from the start is part of the room";
  session_->act(ui::action::ResetBackground{});
  ASSERT_TRUE(film(box, [&] { return model().countdown && model().countdown->seconds == 4; }));
  ASSERT_TRUE(film(room(), [&] { return !model().countdown; }));

  start(flags);
  ASSERT_TRUE(film_frames(box, 8));
  ASSERT_TRUE(sees_somebody());
  EXPECT_NEAR(model().analysis->segments[0].area, 60 * 90, 500);
}

using Keeping = DesktopTest;

TEST_F(Keeping, ALockedShowTakesOnlyTheSouvenirsKey) {
  open({"demo:96x54@2", "--lock", "--cubes", "16", "--size", "320x180"});
  press({"n", "m", "Escape", "p", "ctrl+q", "ctrl+k"});
  drag({100, 100}, {200, 120});
  drop({write_discs(folder_)});
  press({"Return"});
  const Clock::time_point pressed = Clock::now();
  ASSERT_TRUE(eventually([&] { return !outputs(".glb").empty(); }));
  EXPECT_GT(seconds_since(pressed), 2.5);
  EXPECT_TRUE(title_comes_to_have("demo"));
  press({"ctrl+shift+k", "n", "w"});
  quit();
  const Settings kept = last_settings();
  EXPECT_EQ(look_of(kept), &kLooks[1]);
  EXPECT_TRUE(kept.figures.rain);
  EXPECT_FALSE(kept.input.mirror);
  EXPECT_EQ(kept.orbit, Orbit{});

  ASSERT_EQ(outputs(".png").size(), 1);
  EXPECT_EQ(read_picture(outputs(".png")[0]).size.width, 160) << "the scene's half of the window";
  EXPECT_TRUE(contents_of(outputs(".glb").at(0)).starts_with("glTF"));
  const auto gif = open_source(outputs(".gif").at(0));
  std::set<std::string> different;
  while (const FrameHandle frame = gif->read())
    different.emplace(reinterpret_cast<const char*>(frame->view.data),
                      frame->view.pitch * frame->view.size.height);
  EXPECT_EQ(different.size(), 40);
}

TEST_F(Keeping, AShowAsksTheDesktopToStayAwake) {
  SKIP_UNLESS_WORKS("command -v dbus-daemon && command -v dbus-monitor");
  const std::string address = "unix:path=" + (folder_ / "bus").string();
  Process bus({"dbus-daemon", "--session", "--nofork", "--print-address", "--address=" + address});
  ASSERT_TRUE(eventually([&] { return bus.out().ends_with('\n'); })) << bus.err();
  Process monitor({"dbus-monitor", "--address", address});
  ASSERT_TRUE(eventually([&] { return !monitor.out().empty(); }));
  open({write_discs(folder_), "--view", "frame", "--show"}, {"DBUS_SESSION_BUS_ADDRESS=" + address});
  EXPECT_TRUE(eventually([&] {
    return monitor.out().find("interface=org.freedesktop.ScreenSaver; member=Inhibit") != std::string::npos;
  }));
  EXPECT_THAT(monitor.out(), HasSubstr("voxscope"));
  quit();
}

}  // namespace
}  // namespace voxscope::test
