#pragma once

#include "app/engine/engine.hpp"
#include "app/sources/descriptor.hpp"

#include <sys/socket.h>

namespace voxscope {

/// Sends each frame's targets to another program or device. It never waits: what the receiver has no room for
/// is dropped, a whole message at a time.
class Sender {
 public:
  /// Takes udp://HOST:PORT, osc://HOST:PORT or serial:DEVICE[@BAUD]. Throws an Error that says what is wrong.
  explicit Sender(const std::string& address);

  /// Whether it passes on people's poses and hands.
  bool sends_landmarks() const;
  /// `result` must have tracks.
  void send(const FrameResult& result, const Settings& settings);
  i64 dropped() const { return dropped_; }

 private:
  void open_socket(const std::string& address);
  /// Returns whether it could.
  bool open_port();
  bool write_to_port(std::string message);

  bool is_osc_ = false;
  std::optional<FileDescriptor> descriptor_;
  sockaddr_storage peer_{};
  socklen_t peer_bytes_ = 0;
  std::string port_;  ///< Empty for a socket.
  unsigned speed_ = 0;
  std::string unsent_;  ///< The rest of a line that the port took in part.
  i64 dropped_ = 0;
  std::optional<Clock::time_point> start_;  ///< When the first frame arrived.
};

}  // namespace voxscope
