#pragma once

#include <functional>
#include <vector>

#include "core/base/view.hpp"

namespace voxscope {

struct Face {
  Rect box;
  bool clear = true;  ///< A faint one counts only once it has moved and been found twice.
};

/// Finds the faces in a grey picture, the surest first. It is called on other threads,
/// and must give the same answer for the same picture.
using FaceFinder = std::function<std::vector<Face>(HostView<const u8>)>;

}  // namespace voxscope
