#pragma once

#include <type_traits>
#include <vector>

#include "core/base/geometry.hpp"

namespace voxscope {

/// Where a view's elements live. On the CPU backend `Device` memory is ordinary memory, but the two
/// stay distinct types, so code that is right there is right on a GPU.
enum class Space { Host, Device };

/// Pitched elements in one, two or three dimensions, owned by someone else.
template <class T, Space kSpace>
struct Grid {
  T* data = nullptr;
  Size3 extent;
  std::size_t pitch = 0;  ///< Bytes from row to row. Slices follow each other without a gap.

  VOXSCOPE_HD Size2 size() const { return {extent.x, extent.y}; }
  VOXSCOPE_HD T* row(int y, int z = 0) const {
    using Byte = std::conditional_t<std::is_const_v<T>, const char, char>;
    return reinterpret_cast<T*>(reinterpret_cast<Byte*>(data) + static_cast<u32>(z * extent.y + y) * pitch);
  }
  VOXSCOPE_HD T& operator()(int x, int y, int z = 0) const { return row(y, z)[x]; }
  VOXSCOPE_HD T& operator[](std::size_t index) const { return data[index]; }

  Grid crop(Rect area) const { return {row(area.top) + area.left, {area.width, area.height}, pitch}; }
  Grid slice(int z) const { return {row(0, z), {extent.x, extent.y}, pitch}; }

  template <class Const>
  VOXSCOPE_HD operator Grid<Const, kSpace>() const
    requires(std::is_same_v<Const, const T>)
  {
    return {data, extent, pitch};
  }
};

template <class T>
using HostView = Grid<T, Space::Host>;
template <class T>
using DeviceView = Grid<T, Space::Device>;

/// A view of host elements with no padding between rows.
template <class T>
HostView<T> packed(T* data, Size3 extent) {
  return {data, extent, extent.x * sizeof(T)};
}

constexpr Size3 extent_of(Size2 size) { return {size.width, size.height}; }

/// A host image that owns its pixels, with no padding between rows.
template <class T>
struct HostImage {
  Size2 size;
  std::vector<T> pixels;

  HostImage() = default;
  explicit HostImage(Size2 image_size, T fill = {}) : size(image_size), pixels(image_size.area(), fill) {}
  bool operator==(const HostImage&) const = default;

  HostView<T> view() { return packed(pixels.data(), extent_of(size)); }
  HostView<const T> view() const { return packed(pixels.data(), extent_of(size)); }
  T& operator()(int x, int y) { return view()(x, y); }
  const T& operator()(int x, int y) const { return view()(x, y); }
};

}  // namespace voxscope
