#pragma once

#include <cstddef>
#include <cstdint>

// Marks arithmetic that both backends run.
#ifdef __CUDACC__
#define VOXSCOPE_HD __host__ __device__ __forceinline__
#else
#define VOXSCOPE_HD inline __attribute__((always_inline))
#endif

// Device code keeps a small array in registers only if every loop over it is unrolled.
#ifdef __CUDA_ARCH__
#define VOXSCOPE_UNROLL _Pragma("unroll")
#else
#define VOXSCOPE_UNROLL
#endif

namespace voxscope {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i64 = std::int64_t;

// By value, unlike the standard ones, so that device code can pass them named constants.
template <class T>
VOXSCOPE_HD constexpr T lesser(T a, T b) {
  return b < a ? b : a;
}
template <class T>
VOXSCOPE_HD constexpr T greater(T a, T b) {
  return a < b ? b : a;
}
// One instruction on either processor, where a CPU's fminf is a library call. If `a` is NaN they give `b`.
#ifdef __CUDA_ARCH__
VOXSCOPE_HD float lesser(float a, float b) { return fminf(a, b); }
VOXSCOPE_HD float greater(float a, float b) { return fmaxf(a, b); }
#else
VOXSCOPE_HD float lesser(float a, float b) { return a < b ? a : b; }
VOXSCOPE_HD float greater(float a, float b) { return a > b ? a : b; }
#endif

template <class T>
VOXSCOPE_HD constexpr T clamped(T value, T low, T high) {
  return lesser(greater(value, low), high);
}

template <class T>
VOXSCOPE_HD constexpr T divide_up(T value, T divisor) {
  return (value + divisor - 1) / divisor;
}
template <class T>
VOXSCOPE_HD constexpr T round_up(T value, T multiple) {
  return divide_up(value, multiple) * multiple;
}

}  // namespace voxscope
