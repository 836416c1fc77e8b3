#pragma once

#include <functional>
#include <span>
#include <string>

#include "app/sources/frame_pool.hpp"
#include "gpu/jpeg/scan_decoder.hpp"

namespace voxscope {

/// Decodes a camera's MJPG, and prints nothing. Kernels take the frames that are plainly whole, and libjpeg
/// judges the rest, with the same pixels. Those end in a slot on the host, where a GPU's fault cannot reach.
class MotionJpeg {
 public:
  using DeviceOpener = std::function<std::unique_ptr<Device>()>;
  using SlotMaker = std::function<Slot(Size2)>;

  /// The kernels get a device of their own, and so a stream beside the engine's. Without one, and once it has
  /// failed, libjpeg takes every frame.
  explicit MotionJpeg(DeviceOpener open_device = {}) : open_device_(std::move(open_device)) {}

  /// A BGR slot from `new_slot`, or an empty one if part of the picture is missing. Spare bytes, and the lack
  /// of Huffman tables or of an end marker, are habits of good cameras.
  Slot decode(std::span<const u8> bytes, const SlotMaker& new_slot);

  i64 frames_by_kernels() const { return frames_by_kernels_; }
  /// Empty unless the device has failed.
  const std::string& device_failure() const { return device_failure_; }

 private:
  bool decode_by_kernels(const jpeg::Scan& scan, const Slot& slot);

  DeviceOpener open_device_;
  std::unique_ptr<Device> device_;
  std::optional<jpeg::ScanDecoder> kernels_;
  std::string scan_bytes_, device_failure_;
  i64 frames_by_kernels_ = 0;
};

}  // namespace voxscope
