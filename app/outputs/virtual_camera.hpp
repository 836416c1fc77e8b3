#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "app/sources/descriptor.hpp"
#include "core/base/view.hpp"

namespace voxscope {

/// Shows pictures to OBS, browsers and video calls as a camera, through a v4l2loopback device. It converts
/// and writes on a thread of its own. It starts black, and repeats the last picture while no other comes,
/// since those programs give up on a silent camera.
class VirtualCamera {
 public:
  /// Takes DEVICE[@WxH], where `auto` is the first free device. Throws an Error that names the cause and the
  /// remedy.
  explicit VirtualCamera(const std::string& address);

  const std::string& path() const { return path_; }

  /// What the device sends. Its width is even, and a program that is already watching keeps its own size.
  Size2 size() const { return size_; }
  /// Never waits: a picture that has not been written yet is replaced. One of another size is scaled to fit.
  void send(HostImage<Rgba> picture);
  /// Why it has stopped sending. Empty if all is well.
  std::string failure() const;

 private:
  void run(const std::stop_token& stop);

  std::string path_;
  Size2 size_;
  FileDescriptor device_;
  std::size_t pitch_ = 0;
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::optional<HostImage<Rgba>> waiting_;
  std::string failure_;
  std::jthread thread_;
};

}  // namespace voxscope
