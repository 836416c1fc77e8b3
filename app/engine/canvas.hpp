#pragma once

#include <memory>
#include <string>

#include "gpu/device/buffer.hpp"
#include "gpu/device/gl_interop.hpp"

namespace voxscope {

/// Where a picture should go.
struct DrawTarget {
  Size2 size;              ///< Empty: nothing is drawn.
  unsigned gl_buffer = 0;  ///< A pixel buffer of at least `size`, in the current GL context. 0: none.
  bool to_host = false;    ///< Copies the picture to the host even if it reaches the GL buffer.
};

/// One view's latest picture: in a GL buffer where interop works, else copied to the host.
class Canvas {
 public:
  bool in_gl_buffer() const { return in_gl_buffer_; }
  /// The picture, top row first, unless it went to the GL buffer alone.
  const HostImage<Rgba>& pixels() const { return pixels_; }
  /// Why the GPU cannot write GL buffers. Empty if it can, or was not asked to.
  const std::string& interop_failure() const { return interop_failure_; }

  // For the engine, in this order.
  DeviceView<Rgba> begin(Device& device, const DrawTarget& target);
  /// Call it once the drawing has been finished.
  void end(Device& device);
  void release_gl_buffer();
  /// Lets go of all that belongs to the device.
  void release();

 private:
  /// Returns whether the target's GL buffer is now what is drawn into.
  bool map(Device& device, const DrawTarget& target);

  std::unique_ptr<SharedGlBuffer> shared_;
  unsigned gl_buffer_ = 0;
  std::unique_ptr<Buffer<Rgba>> own_;
  DeviceView<Rgba> drawing_;
  bool in_gl_buffer_ = false;
  bool to_host_ = false;
  HostImage<Rgba> pixels_;
  std::string interop_failure_;
};

}  // namespace voxscope
