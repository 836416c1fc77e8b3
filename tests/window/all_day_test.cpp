#include <GL/gl.h>
#include <fmt/core.h>
#include <malloc.h>

#include "core/settings/looks.hpp"
#include "tests/window/lobby.hpp"

namespace voxscope::test {
namespace {

/// What the process holds. Each is the least of a round, since a leak raises the floor.
struct Holdings {
  i64 heap = INT64_MAX, device = INT64_MAX, files = INT64_MAX;

  void note(Device& used) {
    heap = lesser<i64>(heap, mallinfo2().uordblks + mallinfo2().hblkhd);
    // What is out of this engine's reach includes the dancer's engine and the driver.
    const i64 others = used.is_cuda() ? used.info().memory_bytes - used.memory_within_reach() : 0;
    device = lesser<i64>(device, used.bytes_held() + others);
    files = lesser<i64>(files, std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {}));
  }
};

using AllDay = LobbyTest;

// VOXSCOPE_SHOW_FRAMES=100000 makes it the long run.
TEST_F(AllDay, VisitorsLooksAndAFailingCameraLeaveMemoryFlat) {
  SKIP_WITHOUT_A_PERSON();
  const char* asked = std::getenv("VOXSCOPE_SHOW_FRAMES");
  const i64 frames = asked != nullptr ? std::stoll(asked) : 0;
  const i64 rounds = greater<i64>(frames / 4000, 3), burst = greater<i64>(frames / rounds / 10, 2);
  start({{"rain", {"true"}}});
  glEnable(GL_RASTERIZER_DISCARD);
  const std::string empty = room();
  std::vector<std::string> walk;
  for (const float x : {100.0F, 110.0F, 120.0F, 130.0F, 140.0F})
    walk.push_back(room(Sitter{{x, 100}, 0.36F}));

  std::vector<Holdings> held(rounds);
  const Clock::time_point begun = Clock::now();
  for (Holdings& holdings : held) {
    // Every round takes the looks in step, since each has buffers of its own size.
    const auto play = [&](const std::string& frame) {
      session_->edit([](Settings& edited) { apply_look(edited, look_after(edited, 1)); });
      const bool has_played = film_frames(frame, burst);
      holdings.note(engine_->device());
      return has_played;
    };
    ASSERT_TRUE(film(walk[0], [&] { return sees_somebody() && !model().is_dancing; }));
    for (const std::string& frame : walk) ASSERT_TRUE(play(frame));
    ASSERT_TRUE(film(empty, [&] { return model().is_dancing; }));
    for (std::size_t look = 0; look < kLooks.size(); ++look) ASSERT_TRUE(play(empty));
    camera_.set_plugged(false);
    ASSERT_TRUE(film(empty, [&] { return model().has_lost_source(); }));
    camera_.set_plugged(true);
    ASSERT_EQ(model().failure, "");
    fmt::print("frame {}: heap {}, device {}\n", frames_, holdings.heap, holdings.device);
    std::fflush(stdout);
  }

  const Holdings &settled = held.at(greater<i64>(rounds / 5, 1)), &last = held.back();
  fmt::print(
      "{}: {} frames in {} rounds and {:.0f} s. After the first fifth the heap grew by {} bytes, and the "
      "device by {}\n",
      model().device.name, frames_, rounds, seconds_since(begun), last.heap - settled.heap,
      last.device - settled.device);
  // Spare bodies and frame slots make the floor wander by up to 5.5 MB, in both directions.
  constexpr i64 kSlack = 8 << 20;
  EXPECT_LE(last.heap, settled.heap + kSlack);
  EXPECT_LE(last.device, settled.device + kSlack);
  EXPECT_LE(last.files, settled.files);
  EXPECT_GE(frames_, frames);
}

}  // namespace
}  // namespace voxscope::test
