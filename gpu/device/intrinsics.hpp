#pragma once

#include <atomic>
#include <cstring>

#include "core/base/portable.hpp"

// Bit counts, relaxed atomics and vector accesses under one name for both backends.

// Marks a loop over a Pack's elements. A GPU unrolls it; GCC makes vector code of it only if it does not.
#if defined(__CUDACC__) || defined(__clang__)
#define VOXSCOPE_LANES VOXSCOPE_UNROLL
#else
#define VOXSCOPE_LANES _Pragma("GCC unroll 1")
#endif

namespace voxscope {

template <class T>
VOXSCOPE_HD int count_bits(T bits) {
#ifdef __CUDA_ARCH__
  return sizeof(T) == 8 ? __popcll(bits) : __popc(bits);
#else
  return __builtin_popcountll(bits);
#endif
}

/// Of bits that are not all zero.
VOXSCOPE_HD int lowest_bit(u32 bits) {
#ifdef __CUDA_ARCH__
  return __ffs(static_cast<int>(bits)) - 1;
#else
  return __builtin_ctz(bits);
#endif
}

/// Of bits that are not all zero.
VOXSCOPE_HD int highest_bit(u32 bits) {
#ifdef __CUDA_ARCH__
  return 31 - __clz(static_cast<int>(bits));
#else
  return 31 - __builtin_clz(bits);
#endif
}

template <class To, class From>
VOXSCOPE_HD To bits_as(From value) {
  static_assert(sizeof(To) == sizeof(From));
  To result;
  memcpy(&result, &value, sizeof result);
  return result;
}

#ifdef __CUDACC__
/// CUDA's atomics spell a 64-bit integer another way.
__device__ inline unsigned long long* cuda_word(u64* address) {
  return reinterpret_cast<unsigned long long*>(address);
}
__device__ inline u32* cuda_word(u32* address) { return address; }
__device__ inline double* cuda_word(double* address) { return address; }
#endif

/// Reads a value that other threads may be changing.
template <class T>
VOXSCOPE_HD T atomic_read(const T* address) {
#ifdef __CUDA_ARCH__
  return *static_cast<const volatile T*>(address);
#else
  return __atomic_load_n(address, __ATOMIC_RELAXED);
#endif
}

/// Like `atomic_read`, but on a GPU it may give an earlier value, from the near cache.
template <class T>
VOXSCOPE_HD T stale_read(const T* address) {
#ifdef __CUDA_ARCH__
  return *address;
#else
  return atomic_read(address);
#endif
}

/// Writes a value that other threads may be reading.
template <class T>
VOXSCOPE_HD void atomic_write(T* address, T value) {
#ifdef __CUDA_ARCH__
  *static_cast<volatile T*>(address) = value;
#else
  __atomic_store_n(address, value, __ATOMIC_RELAXED);
#endif
}

// Each of these returns the value that it found.

template <class T>
VOXSCOPE_HD T atomic_add(T* address, T value) {
#ifdef __CUDA_ARCH__
  return atomicAdd(cuda_word(address), value);
#else
  return std::atomic_ref<T>(*address).fetch_add(value, std::memory_order_relaxed);
#endif
}

template <class T>
VOXSCOPE_HD T atomic_or(T* address, T value) {
#ifdef __CUDA_ARCH__
  return atomicOr(cuda_word(address), value);
#else
  return __atomic_fetch_or(address, value, __ATOMIC_RELAXED);
#endif
}

template <class T>
VOXSCOPE_HD T atomic_swap_if(T* address, T expected, T value) {
#ifdef __CUDA_ARCH__
  return atomicCAS(cuda_word(address), expected, value);
#else
  __atomic_compare_exchange_n(address, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
#endif
}

template <class T>
VOXSCOPE_HD T atomic_min(T* address, T value) {
#ifdef __CUDA_ARCH__
  return atomicMin(cuda_word(address), value);
#else
  T found = atomic_read(address);
  while (value < found &&
         !__atomic_compare_exchange_n(address, &found, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
  return found;
#endif
}

template <class T>
VOXSCOPE_HD T atomic_max(T* address, T value) {
#ifdef __CUDA_ARCH__
  return atomicMax(cuda_word(address), value);
#else
  T found = atomic_read(address);
  while (value > found &&
         !__atomic_compare_exchange_n(address, &found, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
  return found;
#endif
}

/// Like `atomic_max`, but it spares the atomic where it would change nothing.
template <class T>
VOXSCOPE_HD void raise_to(T* address, T value) {
  if (value > atomic_read(address)) atomic_max(address, value);
}

// For a body that runs over {32, rows} in the shapes of kWarpRows. On a GPU the lanes of a warp share a row,
// and on the CPU lane 0 has all of it.
#ifdef __CUDA_ARCH__
constexpr int kLanes = 32;
#else
constexpr int kLanes = 1;
#endif

/// The sum over the lanes, which must all call it.
VOXSCOPE_HD float lane_sum(float value) {
#ifdef __CUDA_ARCH__
  for (int step = kLanes / 2; step > 0; step /= 2) value += __shfl_xor_sync(0xFFFFFFFFU, value, step);
#endif
  return value;
}

/// A bit for each lane that passes true.
VOXSCOPE_HD u32 lane_bits(bool is_set) {
#ifdef __CUDA_ARCH__
  return __ballot_sync(0xFFFFFFFFU, is_set);
#else
  return is_set ? 1 : 0;
#endif
}

/// Whether a lane before this one passes the same value. It misses a few.
VOXSCOPE_HD bool repeats_a_lane([[maybe_unused]] u64 value, [[maybe_unused]] int lane) {
#ifdef __CUDA_ARCH__
  // Matching takes time by the bit, so it is done on a hash.
  const u32 hash = static_cast<u32>(value) * 0x9E3779B1U + static_cast<u32>(value >> 32);
  const int first = lowest_bit(__match_any_sync(0xFFFFFFFFU, hash));
  return __shfl_sync(0xFFFFFFFFU, value, first) == value && first != lane;
#else
  return false;
#endif
}

/// After it, each lane sees what the others wrote before it.
VOXSCOPE_HD void meet_lanes() {
#ifdef __CUDA_ARCH__
  __syncwarp();
#endif
}

/// Floats as integers in the same order, for atomics.
VOXSCOPE_HD u32 ordered_bits(float value) {
  const auto bits = bits_as<u32>(value);
  return (bits >> 31) != 0 ? ~bits : bits | 1U << 31;
}
inline float from_ordered_bits(u32 bits) {
  return bits_as<float>((bits >> 31) != 0 ? bits & ~(1U << 31) : ~bits);
}

/// Neighbouring elements that move as one vector. The address must be a multiple of their size, or of 16.
template <class T, int kCount>
struct alignas(lesser<std::size_t>(16, (sizeof(T) * kCount) & -(sizeof(T) * kCount))) Pack {
  T at[kCount];

  VOXSCOPE_HD static Pack load(const T* address) {
    Pack pack;
#ifdef __CUDA_ARCH__
    // Left to itself, the compiler loads narrow elements one by one.
    Words words = *reinterpret_cast<const Words*>(address);
    memcpy(&pack, &words, sizeof pack);
#else
    memcpy(&pack, address, sizeof pack);
#endif
    return pack;
  }

  VOXSCOPE_HD void store(T* address) const {
#ifdef __CUDA_ARCH__
    *reinterpret_cast<Words*>(address) = bits_as<Words>(*this);
#else
    memcpy(address, this, sizeof *this);
#endif
  }

 private:
  static constexpr std::size_t kBytes = sizeof(T) * kCount;
  static_assert(kBytes % 4 == 0);
  struct alignas(lesser<std::size_t>(16, kBytes & -kBytes)) Words {
    u32 at[kBytes / 4];
  };
};

}  // namespace voxscope
