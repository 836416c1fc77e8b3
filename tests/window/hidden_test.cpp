#include <arpa/inet.h>
#include <sys/socket.h>

#include <algorithm>

#include "app/sources/descriptor.hpp"
#include "app/sources/source.hpp"
#include "tests/window/desktop.hpp"

// A window whose swap does not return, as on another workspace under Wayland.

namespace voxscope::test {
namespace {

class Hidden : public DesktopTest {
 protected:
  void start(Words arguments) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    ASSERT_EQ(bind(socket_.get(), reinterpret_cast<sockaddr*>(&address), size), 0);
    getsockname(socket_.get(), reinterpret_cast<sockaddr*>(&address), &size);
    arguments.insert(arguments.end(), {"demo:96x54", "--cubes", "24", "--send",
                                       "udp://127.0.0.1:" + std::to_string(ntohs(address.sin_port))});
    open(arguments, {"LD_PRELOAD=" + built_file("libvoxscope-held-swap.so").string(),
                     "ASAN_OPTIONS=verify_asan_link_order=0"});
  }
  void hide() {
    folder_.write("hide", "");
    ASSERT_TRUE(eventually([&] { return std::filesystem::exists(folder_ / "held"); }));
  }
  /// Whether so many messages come, after those that are there already.
  bool sends(int wanted) {
    char byte = 0;
    while (recv(socket_.get(), &byte, 1, MSG_DONTWAIT) > 0) continue;
    return eventually([&] {
      while (recv(socket_.get(), &byte, 1, MSG_DONTWAIT) > 0) --wanted;
      return wanted <= 0;
    });
  }

  FileDescriptor socket_{socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0)};
};

TEST_F(Hidden, OutputsGoOnAndASignalEndsThemProperly) {
  start({"--record-size", "96x54", "--open", "1"});
  press({"ctrl+r", "ctrl+l"});
  ASSERT_TRUE(eventually([&] { return !outputs(".csv").empty(); }));
  hide();
  const auto lines = [&] { return std::ranges::count(contents_of(outputs(".csv").at(0)), '\n'); };
  const auto lines_before = lines();
  EXPECT_TRUE(sends(40));
  const Outcome outcome = terminate();
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_GT(nlohmann::json::parse(outcome.out)["frames"], 40);
  EXPECT_GT(lines(), lines_before + 40);
  EXPECT_GT(open_source(outputs(".mp4").at(0))->count_frames(), 10);
  EXPECT_EQ(last_settings().segments.open, 1);
}

TEST_F(Hidden, TheWindowComesBack) {
  start({});
  hide();
  EXPECT_TRUE(sends(5));
  const HostImage<Rgba> frozen = look();
  std::filesystem::remove(folder_ / "hide");
  EXPECT_TRUE(eventually([&] { return look() != frozen; }));
  press({"2"});
  quit();
  EXPECT_EQ(last_settings().view, View::Colours);
}

}  // namespace
}  // namespace voxscope::test
