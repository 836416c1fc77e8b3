#pragma once

#include <memory>
#include <string>

#include "core/base/stamp.hpp"
#include "core/base/view.hpp"

namespace voxscope {

/// Where a picture should go.
struct DrawTarget {
  Size2 size;              ///< Empty: nothing is drawn.
  unsigned gl_buffer = 0;  ///< A pixel buffer of at least `size`, in the current GL context. 0: none.
  bool to_host = true;     ///< The picture also goes there if the GL buffer cannot be written.
  Size2 draft;             ///< If set, a scene that has changed is drawn this small until it is refined.
  int samples = 1;         ///< Per pixel, that a scene which has changed gets at once.
  bool operator==(const DrawTarget&) const = default;
};

/// What lies behind a scene: a picture, which for a plain colour has one pixel. Null: the usual dark ground.
using Backdrop = std::shared_ptr<const HostImage<Rgba>>;

/// A view's picture.
struct Drawing {
  Stamp stamp = 0;  ///< The same for as long as the picture is. 0: none was asked for.
  Size2 size;
  bool in_gl_buffer = false;
  std::shared_ptr<const HostImage<Rgba>> pixels;  ///< Top row first. Null unless it went to the host.
  std::string interop_failure;                    ///< Why the GPU cannot write GL buffers, if it has tried.
};

}  // namespace voxscope
