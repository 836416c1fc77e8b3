#pragma once

#include "core/frames/frame.hpp"
#include "core/frames/volume.hpp"

#include <algorithm>
#include <optional>
#include <vector>

// What `auto` settings are found from. All of this folder runs on the host, whatever the backend.

namespace voxscope {

/// A grey copy of a picture or a volume, perhaps shrunk, in which objects are to be bright.
struct Sketch {
  Size3 size;
  Vec3f sides = thrice(1.0F);  ///< Of an element, in the source's pixels.
  float level = 1;             ///< What 1 of the source's values has become.
  float rounding = 1;          ///< The least step between them, likewise.
  std::vector<u16> values;

  u16 operator()(int x, int y, int z = 0) const { return values[size.index_of({x, y, z})]; }
  /// The shortest side of an element.
  float unit() const { return lesser(lesser(sides.x, sides.y), size.z > 1 ? sides.z : sides.x); }

  Sketch inverted() const;
  /// The means of blocks that are about `side` pixels wide.
  Sketch shrunk(float side) const;
  Sketch cropped(Vec3i first, Size3 part) const;
  /// The standard deviation of the noise that differs from one element to the next.
  float noise() const;
  /// The share of such noise that a blur of `sigma` pixels leaves.
  float noise_left_by(float sigma) const;
};

/// Of a plain frame's luma, or of one of its channels. Floats are spread over `float_range`.
Sketch sketch_of(const FrameView& frame, Range<float> float_range, std::optional<int> channel = {});
/// Of its middle, if it is very large.
Sketch sketch_of(const Volume& volume, Vec3f sides);

/// Joins two of one size, element by element.
template <class Join>
Sketch joined(Sketch first, const Sketch& second, const Join& join) {
  std::ranges::transform(first.values, second.values, first.values.begin(),
                         [&](int a, int b) { return static_cast<u16>(clamped<int>(join(a, b), 0, 65535)); });
  return first;
}

/// The value that `share` of the others lie below. 0 if there is none.
template <class T>
T quantile_of(std::vector<T> values, double share = 0.5) {
  if (values.empty()) return {};
  const auto place = values.begin() +
                     lesser(static_cast<std::ptrdiff_t>(share * std::ssize(values)), std::ssize(values) - 1);
  std::ranges::nth_element(values, place);
  return *place;
}

/// At most `most` of the items, from all over them.
template <class T>
std::vector<T> spread_sample(const std::vector<T>& items, std::size_t most) {
  const std::size_t count = lesser(most, items.size());
  std::vector<T> sample(count);
  for (std::size_t index = 0; index < count; ++index)
    sample[index] = items[(2 * index + 1) * items.size() / (2 * count)];
  return sample;
}

/// The slopes between a thousand blocks of a plain frame. Unlike the blocks' values, they hardly show uneven
/// light, which all pictures from one instrument share.
std::vector<double> signature_of(const FrameView& frame);
/// Whether two signatures look like moments of one scene.
bool show_one_scene(const std::vector<double>& first, const std::vector<double>& second);

}  // namespace voxscope
