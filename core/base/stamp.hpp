#pragma once

#include <atomic>

#include "core/base/portable.hpp"

namespace voxscope {

/// Stands for one version of something. No two are alike within a process, and 0 is none.
using Stamp = u64;

inline Stamp new_stamp() {
  static std::atomic<Stamp> latest = 0;
  return ++latest;
}

}  // namespace voxscope
