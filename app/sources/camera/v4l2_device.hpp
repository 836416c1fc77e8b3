#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "app/sources/camera/pixel_formats.hpp"
#include "app/sources/descriptor.hpp"
#include "core/frames/source_info.hpp"

namespace voxscope {

constexpr std::string_view kNoFormatAdvice =
    "it offers no format that voxscope reads; open it with gst:v4l2src, or pipe it in with --raw";
/// Why a node that `needs_libcamera` gives no frames, and what does.
constexpr std::string_view kLibcameraAdvice =
    "this camera works only through libcamera; install gstreamer1.0-libcamera and open gst:libcamerasrc";

/// A handle on a V4L2 device: its modes and controls. A V4l2Stream takes its frames.
class V4l2Device {
 public:
  /// Throws an Error that names the cause.
  explicit V4l2Device(std::string path);

  const std::string& path() const { return path_; }
  const std::string& card() const { return card_; }
  int descriptor() const { return descriptor_.get(); }
  /// False for a metadata or output node.
  bool captures_video() const;
  /// One of the many nodes of an image processor such as Intel's IPU6, which is silent until a program has
  /// wired it to a sensor.
  bool needs_libcamera() const;

  std::vector<CameraMode> modes() const;
  /// What the driver is set to, with at most one rate.
  CameraMode current_mode() const;
  /// Asks for a mode with one rate, and returns what the driver granted.
  BufferLayout set_mode(const CameraMode& mode) const;

  /// Each default is a value that its control takes, whatever the driver says.
  std::vector<CameraControl> controls();
  /// Returns a sentence for each value that could not be set.
  std::vector<std::string> set_controls(const std::map<std::string, int>& values);

  /// False, with `errno` set, if the driver refuses.
  bool ask(unsigned long request, void* argument) const;
  /// Throws an Error that explains an `errno`.
  [[noreturn]] void fail(int cause) const;
  /// Throws an Error with this cause, or with a deeper one, such as that the device has gone.
  [[noreturn]] void fail(std::string_view cause) const;

 private:
  std::vector<Size2> sizes(u32 format) const;
  std::vector<float> rates(u32 format, Size2 size) const;
  std::vector<std::pair<u32, CameraControl>> controls_by_id();

  std::string path_;
  FileDescriptor descriptor_;
  std::string card_;
  u32 capabilities_ = 0;
  std::map<u32, int> first_values_;  ///< Of each control, as first seen.
};

}  // namespace voxscope
