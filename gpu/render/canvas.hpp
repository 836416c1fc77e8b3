#pragma once

#include <functional>
#include <memory>

#include "core/base/cached.hpp"
#include "gpu/device/buffer.hpp"
#include "gpu/device/gl_interop.hpp"
#include "gpu/device/recycler.hpp"
#include "gpu/render/drawing.hpp"

namespace voxscope {

/// Takes one view's pictures to their target: a GL buffer where interop works, the host, or both.
class Canvas {
 public:
  explicit Canvas(Device& device) : device_(device), own_(device) {}

  /// Calls `draw` unless the target has the picture `content` already. Waits if it goes to the host.
  Drawing show(Stamp content, const DrawTarget& target, const std::function<void(DeviceView<Rgba>)>& draw);
  /// Takes the target's GL buffer ahead of `show`, which would otherwise do so amid the frame's kernels.
  void borrow(const DrawTarget& target) { map(target); }
  /// OpenGL may use its buffer again only after this.
  void hand_back();
  void release_gl_buffer();

 private:
  /// Without data if the target's GL buffer cannot be written.
  DeviceView<Rgba> map(const DrawTarget& target);

  Device& device_;
  std::unique_ptr<SharedGlBuffer> shared_;
  unsigned gl_buffer_ = 0;
  std::string interop_failure_;
  Buffer<Rgba> own_;
  Recycler<HostImage<Rgba>> host_pictures_;
  Cached<Drawing, Stamp, DrawTarget> drawing_;
};

}  // namespace voxscope
