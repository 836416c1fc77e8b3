#include "app/outputs/virtual_camera.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <linux/videodev2.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <filesystem>
#include <set>
#include <utility>

#include "app/outputs/picture_mat.hpp"
#include "app/sources/failure_text.hpp"
#include "app/sources/video/libav.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace voxscope {
namespace {

/// Longer than the time between the frames of a camera, so that live pictures are not repeated.
constexpr std::chrono::milliseconds kRepeatAfter{100};

[[noreturn]] void fail(const std::string& path, std::string_view cause) {
  throw Error(fmt::format("{}: cannot be a virtual camera: {}", path, cause));
}

[[noreturn]] void fail_to_open(const std::string& path, int cause) {
  if (cause == EACCES || cause == EPERM)
    fail(path, "permission denied; join the video group (sudo adduser $USER video) and log in again");
  if (cause == EBUSY) fail(path, "another program is sending to it; close that, or use another device");
  // Without exclusive_caps, Chrome does not list it.
  fail(path, fmt::format("{}; install v4l2loopback-dkms, and run `sudo modprobe v4l2loopback video_nr=9 "
                         "exclusive_caps=1 card_label=voxscope` for /dev/video9",
                         cause == ENOENT ? "there is no such device" : "it is not a v4l2loopback device"));
}

bool is_loopback(const v4l2_capability& capability) {
  return std::string_view(reinterpret_cast<const char*>(capability.driver)) == "v4l2 loopback";
}

std::string path_in(const std::string& address) {
  std::string path = address.substr(0, address.rfind('@'));
  if (path != "auto") return path;
  int cause = ENOENT;
  std::set<std::string> nodes;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/sys/devices/virtual/video4linux", ignored))
    nodes.insert("/dev" / entry.path().filename());
  for (const std::string& node : nodes) {
    const FileDescriptor device(open(node.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC));
    v4l2_capability capability{};
    if (!device.valid() || ioctl(device.get(), VIDIOC_QUERYCAP, &capability) != 0) {
      cause = errno;
    } else if (is_loopback(capability)) {
      if ((capability.device_caps & V4L2_CAP_VIDEO_OUTPUT) != 0) return node;
      cause = EBUSY;
    }
  }
  fail_to_open("v4l2loopback", cause);
}

Size2 size_asked_in(const std::string& address) {
  const std::size_t at = address.rfind('@');
  if (at == std::string::npos) return {1280, 720};
  constexpr Range<int> kSides{48, 8192};  // v4l2loopback's own.
  const Size2 size = size_in(address.substr(at + 1)).value_or(Size2{});
  if (!kSides.contains(size.width) || !kSides.contains(size.height)) {
    throw UsageError(fmt::format("--virtual-camera {} is not valid; give DEVICE@WxH, each side {} to {}",
                                 excerpt(address), kSides.low, kSides.high));
  }
  return size;
}

/// YUYV in BT.601's limited range: what webcams send, so every program takes it.
v4l2_pix_format start_output(const std::string& path, const FileDescriptor& device, Size2 size) {
  v4l2_capability capability{};
  if (!device.valid() || ioctl(device.get(), VIDIOC_QUERYCAP, &capability) != 0) fail_to_open(path, errno);
  // With exclusive_caps, a device that has a sender passes for a camera.
  if ((capability.device_caps & V4L2_CAP_VIDEO_OUTPUT) == 0)
    fail_to_open(path, is_loopback(capability) ? EBUSY : ENOTTY);
  const auto width = static_cast<u32>(round_up(size.width, 2)), height = static_cast<u32>(size.height);
  v4l2_format format{.type = V4L2_BUF_TYPE_VIDEO_OUTPUT,
                     .fmt = {.pix = {.width = width,
                                     .height = height,
                                     .pixelformat = V4L2_PIX_FMT_YUYV,
                                     .field = V4L2_FIELD_NONE,
                                     .bytesperline = 2 * width,
                                     .sizeimage = 2 * width * height,
                                     .colorspace = V4L2_COLORSPACE_SRGB}}};
  if (ioctl(device.get(), VIDIOC_S_FMT, &format) != 0) fail_to_open(path, errno);
  if (format.fmt.pix.pixelformat != V4L2_PIX_FMT_YUYV)
    fail(path, "another program holds it in another format; close the programs that use it");
  // v4l2loopback 0.12 frees the device on closing only if this was called. Later ones refuse it without
  // buffers, and do not need it.
  ioctl(device.get(), VIDIOC_STREAMON, &format.type);
  return format.fmt.pix;
}

}  // namespace

VirtualCamera::VirtualCamera(const std::string& address)
    : path_(path_in(address)),
      size_(size_asked_in(address)),
      device_(open(path_.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC)) {
  const v4l2_pix_format granted = start_output(path_, device_, size_);
  size_ = {static_cast<int>(granted.width), static_cast<int>(granted.height)};
  pitch_ = std::max(granted.bytesperline, 2 * granted.width);
  waiting_.emplace(size_);
  thread_ = std::jthread([this](const std::stop_token& stop) {
    try {
      run(stop);
    } catch (const std::exception& error) {
      const std::lock_guard lock(mutex_);
      failure_ = failure_text(error);
    }
  });
}

void VirtualCamera::send(HostImage<Rgba> picture) {
  if (picture.size.empty()) return;
  const std::lock_guard lock(mutex_);
  waiting_ = std::move(picture);
  changed_.notify_all();
}

std::string VirtualCamera::failure() const {
  const std::lock_guard lock(mutex_);
  return failure_;
}

void VirtualCamera::run(const std::stop_token& stop) {
  silence_libav();
  const auto [width, height] = size_;
  const Libav<SwsContext> converter =
      owned(sws_getContext(width, height, AV_PIX_FMT_BGR24, width, height, AV_PIX_FMT_YUYV422,
                           SWS_BILINEAR | SWS_ACCURATE_RND, nullptr, nullptr, nullptr));
  constexpr std::size_t kSlack = 256;  // The vectorised converter may write past the last row.
  std::vector<u8> frame(pitch_ * height + kSlack);
  while (!stop.stop_requested()) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, stop, kRepeatAfter, [this] { return waiting_.has_value(); });
    const std::optional<HostImage<Rgba>> picture = std::exchange(waiting_, {});
    lock.unlock();
    if (picture) {
      const cv::Mat bgr = fitted(mat_of({picture->pixels.data(), picture->size}), {width, height}, CV_8UC3);
      const u8* const from[4]{bgr.data};
      u8* const to[4]{frame.data()};
      const int from_pitch[4]{static_cast<int>(bgr.step[0])}, to_pitch[4]{static_cast<int>(pitch_)};
      sws_scale(converter.get(), from, from_pitch, 0, height, to, to_pitch);
    }
    if (TEMP_FAILURE_RETRY(write(device_.get(), frame.data(), pitch_ * height)) < 0 && errno != EAGAIN) {
      if (errno == EBUSY) fail_to_open(path_, errno);
      fail(path_, fmt::format("it takes no more pictures ({}); close other programs that send to it",
                              describe_errno(errno)));
    }
  }
}

}  // namespace voxscope
