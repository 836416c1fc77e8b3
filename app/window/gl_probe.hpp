#pragma once

#include <string>

#include "gpu/device/device.hpp"

namespace voxscope {

/// How the window would show its pictures on this machine.
struct GlProbe {
  enum class Path {
    NoDisplay,  ///< No window at all.
    NoOpenGl,   ///< A plain window without panels.
    HostCopy,   ///< Through host memory: the CPU backend, or interop failed.
    Interop,    ///< Kernels write OpenGL's buffer.
  };
  Path path = Path::NoDisplay;
  std::string renderer, version;  ///< Empty without OpenGL.
  std::string reason;             ///< Why the path is not Interop.
};

/// Opens a hidden window and tries to share a pixel buffer with `device`. Call it on the main thread.
GlProbe probe_gl(Device& device);

}  // namespace voxscope
