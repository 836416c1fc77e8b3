#pragma once

#include <string>

#include "gpu/device/device.hpp"

namespace voxscope {

/// How the window would show its pictures on this machine.
struct GlProbe {
  std::string renderer, version;  ///< Empty without OpenGL.
  std::string reason;             ///< Why kernels cannot write OpenGL's buffer. Empty if they can.
};

/// Opens a hidden window and tries to share a pixel buffer with `device`. Call it on the main thread.
GlProbe probe_gl(Device& device);

}  // namespace voxscope
