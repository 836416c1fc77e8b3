#pragma once

#include "core/base/portable.hpp"

namespace voxscope {

// Noise that depends only on its arguments, so that a generated frame is the same on every run and
// after every seek.

/// The finaliser of SplitMix64, over two numbers.
constexpr u64 scrambled(u64 a, u64 b) {
  u64 x = (a + 1) * 0x9E3779B97F4A7C15 + b * 0xD1B54A32D192ED03;
  x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
  x = (x ^ x >> 27) * 0x94D049BB133111EB;
  return x ^ x >> 31;
}

/// From 0 to 1.
constexpr float uniform_noise(u64 a, u64 b) { return static_cast<float>(scrambled(a, b) >> 40) / (1 << 24); }

/// Nearly normal with a deviation of 1, and never beyond 3.
constexpr float bell_noise(u64 index) {
  return 2 * (uniform_noise(index, 0) + uniform_noise(index, 1) + uniform_noise(index, 2)) - 3;
}

}  // namespace voxscope
