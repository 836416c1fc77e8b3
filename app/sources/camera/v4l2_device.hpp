#pragma once

#include <map>
#include <string>
#include <vector>

#include "app/sources/descriptor.hpp"
#include "core/source_info.hpp"

namespace voxscope {

/// A handle on a V4L2 device for all that OpenCV cannot ask it. It does not stream.
class V4l2Device {
 public:
  /// Throws an Error that names the cause.
  explicit V4l2Device(std::string path);

  const std::string& path() const { return path_; }
  const std::string& card() const { return card_; }
  /// False for a metadata or output node.
  bool captures_video() const { return captures_video_; }

  std::vector<CameraMode> modes() const;
  /// What the driver is set to, with at most one rate.
  CameraMode current_mode() const;
  std::vector<CameraControl> controls() const;
  /// Returns a sentence for each value that could not be set.
  std::vector<std::string> set_controls(const std::map<std::string, int>& values) const;

  /// Throws an Error if the device has gone.
  void check_present() const;
  /// Throws an Error if another program is streaming from it.
  void check_free() const;

 private:
  /// False, with `errno` set, if the driver refuses.
  bool ask(unsigned long request, void* argument) const;
  std::vector<Size2> sizes(u32 format) const;
  std::vector<float> rates(u32 format, Size2 size) const;
  std::vector<std::pair<u32, CameraControl>> controls_by_id() const;
  [[noreturn]] void fail(int cause) const;

  std::string path_;
  Descriptor descriptor_;
  std::string card_;
  bool captures_video_ = false;
};

}  // namespace voxscope
