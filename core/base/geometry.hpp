#pragma once

#include <cmath>

#include "core/base/portable.hpp"

namespace voxscope {

template <class T>
struct Vec2 {
  T x{}, y{};
  bool operator==(const Vec2&) const = default;
};
using Vec2i = Vec2<int>;
using Vec2f = Vec2<float>;

template <class T>
struct Vec3 {
  T x{}, y{}, z{};
  bool operator==(const Vec3&) const = default;

  VOXSCOPE_HD constexpr T operator[](int axis) const { return axis == 0 ? x : (axis == 1 ? y : z); }
  VOXSCOPE_HD constexpr Vec3 operator+(Vec3 v) const { return {x + v.x, y + v.y, z + v.z}; }
  VOXSCOPE_HD constexpr Vec3 operator-(Vec3 v) const { return {x - v.x, y - v.y, z - v.z}; }
  VOXSCOPE_HD constexpr Vec3 operator*(Vec3 v) const { return {x * v.x, y * v.y, z * v.z}; }
  VOXSCOPE_HD constexpr Vec3 operator/(Vec3 v) const { return {x / v.x, y / v.y, z / v.z}; }
  VOXSCOPE_HD constexpr Vec3 operator*(T scale) const { return {x * scale, y * scale, z * scale}; }
  template <class U>
  VOXSCOPE_HD constexpr Vec3<U> as() const {
    return {static_cast<U>(x), static_cast<U>(y), static_cast<U>(z)};
  }
};
using Vec3i = Vec3<int>;
using Vec3f = Vec3<float>;

template <class T>
VOXSCOPE_HD constexpr T dot(Vec3<T> a, Vec3<T> b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
template <class T = float>
VOXSCOPE_HD Vec3<T> cross(Vec3<T> a, Vec3<T> b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
VOXSCOPE_HD float length(Vec3f v) { return sqrtf(dot(v, v)); }
VOXSCOPE_HD Vec3f normalised(Vec3f v) { return v * (1.0F / length(v)); }
VOXSCOPE_HD Vec3f mix(Vec3f from, Vec3f to, float amount) { return from + (to - from) * amount; }

/// The whole position that a point lies in.
VOXSCOPE_HD Vec3i floored(Vec3f v) { return Vec3f{floorf(v.x), floorf(v.y), floorf(v.z)}.as<int>(); }
template <class T>
VOXSCOPE_HD Vec3<T> least_of(Vec3<T> a, Vec3<T> b) {
  return {lesser(a.x, b.x), lesser(a.y, b.y), lesser(a.z, b.z)};
}
template <class T>
VOXSCOPE_HD Vec3<T> greatest_of(Vec3<T> a, Vec3<T> b) {
  return {greater(a.x, b.x), greater(a.y, b.y), greater(a.z, b.z)};
}
template <class T>
VOXSCOPE_HD constexpr Vec3<T> thrice(T value) {
  return {value, value, value};
}
/// `count` steps along axis 0, 1 or 2.
VOXSCOPE_HD constexpr Vec3i on_axis(int axis, int count = 1) {
  return {axis == 0 ? count : 0, axis == 1 ? count : 0, axis == 2 ? count : 0};
}

struct Size2 {
  int width = 0, height = 0;
  bool operator==(const Size2&) const = default;

  VOXSCOPE_HD constexpr std::size_t area() const { return static_cast<std::size_t>(width) * height; }
  VOXSCOPE_HD constexpr bool empty() const { return width <= 0 || height <= 0; }
};

struct Size3 {
  int x = 0, y = 1, z = 1;
  bool operator==(const Size3&) const = default;

  VOXSCOPE_HD constexpr std::size_t count() const { return static_cast<std::size_t>(x) * y * z; }
  VOXSCOPE_HD constexpr Vec3i vec() const { return {x, y, z}; }
  /// Among elements that are packed with x running fastest.
  constexpr std::size_t index_of(Vec3i at) const { return (std::size_t{1} * at.z * y + at.y) * x + at.x; }
  VOXSCOPE_HD constexpr bool contains(Vec3i at) const {
    return static_cast<u32>(at.x) < static_cast<u32>(x) && static_cast<u32>(at.y) < static_cast<u32>(y) &&
           static_cast<u32>(at.z) < static_cast<u32>(z);
  }
};

struct Rect {
  int left = 0, top = 0, width = 0, height = 0;
  bool operator==(const Rect&) const = default;

  /// One past the last column and row.
  VOXSCOPE_HD constexpr int right() const { return left + width; }
  VOXSCOPE_HD constexpr int bottom() const { return top + height; }
  VOXSCOPE_HD constexpr Size2 size() const { return {width, height}; }
  VOXSCOPE_HD constexpr bool empty() const { return size().empty(); }
  VOXSCOPE_HD constexpr bool contains(int x, int y) const {
    return x >= left && x < right() && y >= top && y < bottom();
  }
};

constexpr Rect whole(Size2 size) { return {0, 0, size.width, size.height}; }

constexpr Rect intersection(Rect a, Rect b) {
  const int left = greater(a.left, b.left);
  const int top = greater(a.top, b.top);
  return {left, top, greater(0, lesser(a.right(), b.right()) - left),
          greater(0, lesser(a.bottom(), b.bottom()) - top)};
}

/// An interval that includes both ends.
template <class T>
struct Range {
  T low{}, high{};
  bool operator==(const Range&) const = default;

  VOXSCOPE_HD constexpr bool contains(T value) const { return value >= low && value <= high; }
  template <class U>
  constexpr Range<U> as() const {
    return {static_cast<U>(low), static_cast<U>(high)};
  }
};

/// A display pixel: sRGB, in the byte order that OpenGL calls RGBA8.
struct alignas(4) Rgba {
  u8 red, green, blue, alpha;
  bool operator==(const Rgba&) const = default;
};

}  // namespace voxscope
