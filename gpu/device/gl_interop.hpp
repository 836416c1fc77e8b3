#pragma once

#include <memory>

#include "core/base/view.hpp"
#include "gpu/device/device.hpp"

namespace voxscope {

/// An OpenGL pixel buffer that kernels can write. The buffer's GL context must be current.
class SharedGlBuffer {
 public:
  virtual ~SharedGlBuffer() = default;

  /// Hands the buffer to the device, as packed rows with the top one first.
  virtual DeviceView<Rgba> map(Size2 size) = 0;
  /// Hands it back to OpenGL, which waits for the work enqueued so far. Destruction does so too.
  virtual void unmap() = 0;
};

/// Throws a DeviceError that says why, with CUDA's error cleared, where interop is not possible.
std::unique_ptr<SharedGlBuffer> share_gl_buffer(Device& device, unsigned buffer);

}  // namespace voxscope
