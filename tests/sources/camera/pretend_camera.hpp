#pragma once

#include <linux/videodev2.h>

#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "app/sources/descriptor.hpp"
#include "core/base/geometry.hpp"

namespace voxscope::test {

struct PretendControl {
  std::string label;
  int low = 0, high = 255, default_value = 0, value = 0;
  std::vector<int> menu;  ///< The values that it takes, if it is a menu.
  /// The place of an automatic exposure, which makes this one refuse values unless it is 1.
  std::optional<int> governor;
  bool marked_inactive = true;  ///< While it is governed. Older kernels do not say.
};

struct PretendDriver {
  v4l2_pix_format pixels{.width = 64, .height = 48, .pixelformat = V4L2_PIX_FMT_GREY};
  u32 capabilities = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING;
  std::vector<PretendControl> controls;
  int start_error = 0;
};

struct PretendBuffer {
  std::string bytes;
  u32 flags = 0;
  /// Without these, it follows the one before at 30 frames a second.
  std::optional<u32> sequence;
  std::optional<i64> microseconds;
};

/// A V4L2 driver with one mode, inside the test program, which is linked so that `open` and `ioctl` come here
/// first. It sends exactly the buffers that it is given.
class PretendCamera {
 public:
  explicit PretendCamera(PretendDriver driver = {});
  ~PretendCamera();
  PretendCamera(const PretendCamera&) = delete;
  PretendCamera& operator=(const PretendCamera&) = delete;

  int number() const { return number_; }
  std::string path() const { return "/dev/video" + std::to_string(number_); }
  void send(PretendBuffer buffer);
  void set_plugged(bool plugged);

  /// For the wrappers: a file that stands for the device and its memory, and the `errno` of a request.
  int memory() const { return memory_.get(); }
  int answer(unsigned long request, void* argument);

 private:
  int answer_about_modes(unsigned long request, void* argument) const;
  int answer_about_buffers(unsigned long request, void* argument);
  int answer_about_controls(unsigned long request, void* argument);
  int fill(v4l2_buffer& buffer);

  PretendDriver driver_;
  int number_;
  FileDescriptor memory_;
  std::mutex mutex_;
  bool plugged_ = true, streaming_ = false;
  std::deque<PretendBuffer> to_send_;
  std::deque<u32> queued_;
  u32 next_sequence_ = 0;
};

}  // namespace voxscope::test
