#pragma once

#include <exception>
#include <string>

namespace voxscope {

/// An exception as one line for people. OpenCV's own text cites its source code, and the standard library's
/// for a lack of memory is a type's name.
std::string failure_text(const std::exception& error);

}  // namespace voxscope
