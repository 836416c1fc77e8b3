#include "app/window/gl_probe.hpp"

#include "gpu/device/gl_interop.hpp"
#include "ui/platform/surface.hpp"
#include "ui/platform/window.hpp"

namespace voxscope {

GlProbe probe_gl(Device& device) {
  GlProbe probe;
  try {
    const Size2 size{64, 64};
    const ui::Window window(size, false);
    probe = {window.renderer(), window.gl_version()};
    const ui::PixelBuffer buffer(size);
    share_gl_buffer(device, buffer.name())->map(size);
  } catch (const Error& error) {
    probe.reason = error.what();
  }
  return probe;
}

}  // namespace voxscope
