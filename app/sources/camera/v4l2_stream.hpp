#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "app/sources/camera/v4l2_device.hpp"

namespace voxscope {

/// A buffer that the driver has filled.
struct FilledBuffer {
  std::span<const u8> bytes;
  bool flagged = false;  ///< The driver knows that it is damaged.
  u32 sequence = 0;      ///< The driver's count, which includes the frames that it dropped.
  std::chrono::microseconds time{};
};

/// A device that is streaming into mapped buffers, in the mode that it was set to.
class V4l2Stream {
 public:
  /// The device must outlive it. Throws an Error that names the cause.
  explicit V4l2Stream(const V4l2Device& device);
  ~V4l2Stream();
  V4l2Stream(const V4l2Stream&) = delete;
  V4l2Stream& operator=(const V4l2Stream&) = delete;

  /// Lends the next buffer to `use`, if one comes within `wait`.
  void take(std::chrono::milliseconds wait, const std::function<void(const FilledBuffer&)>& use);

 private:
  struct Unmap {
    std::size_t length;
    void operator()(u8* memory) const;
  };

  [[noreturn]] void fail_to_start(int cause) const;

  const V4l2Device& device_;
  std::vector<std::unique_ptr<u8, Unmap>> buffers_;
};

}  // namespace voxscope
