#pragma once

#include "core/base/view.hpp"
#include "core/frames/volume.hpp"

#include <cstddef>

namespace voxscope {

/// Numbers of any type on a device, with any strides that keep them aligned.
struct ArrayView {
  const std::byte* data = nullptr;
  Size3 size;
  Vec3<i64> strides;  ///< In bytes.
  VoxelType type = VoxelType::U8;
  bool is_bool = false;  ///< Its bytes that are not 0 stand for 1.

  /// Without gaps.
  static ArrayView of(const void* data, Size3 size, VoxelType type) {
    const auto step = static_cast<i64>(bytes_per_voxel(type));
    return {static_cast<const std::byte*>(data), size, {step, step * size.x, step * size.x * size.y}, type};
  }
  template <class T>
  static ArrayView of(DeviceView<T> view, Size3 size, VoxelType type) {
    const auto pitch = static_cast<i64>(view.pitch);
    return {reinterpret_cast<const std::byte*>(view.data),
            size,
            {static_cast<i64>(bytes_per_voxel(type)), pitch, pitch * size.y},
            type};
  }

  VOXSCOPE_HD const std::byte* address(Vec3i at) const { return data + dot(at.as<i64>(), strides); }
  /// What a stored element stands for.
  template <class T>
  VOXSCOPE_HD T meaning(T stored) const {
    if constexpr (std::is_same_v<T, u8>) stored = lesser<u8>(stored, is_bool ? 1 : 255);
    return stored;
  }
  std::size_t bytes() const { return size.count() * bytes_per_voxel(type); }
};

/// The element of type T that lies `offset` bytes on.
template <class T>
VOXSCOPE_HD T element(const std::byte* first, i64 offset = 0) {
  return *reinterpret_cast<const T*>(first + offset);
}

}  // namespace voxscope
