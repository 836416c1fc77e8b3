#include "gpu/adapt/sketch.hpp"

#include "gpu/image/planes.hpp"

#include <cmath>
#include <cstring>
#include <numbers>
#include <numeric>

namespace voxscope {
namespace {

template <class T>
T sample_at(const std::byte* row, std::size_t index) {
  T value;
  std::memcpy(&value, row + index * sizeof value, sizeof value);
  return value;
}

template <class Visit>
void each_place(Size3 size, const Visit& visit) {
  for (int z = 0; z < size.z; ++z)
    for (int y = 0; y < size.y; ++y)
      for (int x = 0; x < size.x; ++x) visit(Vec3i{x, y, z});
}

}  // namespace

Sketch Sketch::inverted() const {
  Sketch other = *this;
  for (u16& value : other.values) value = ~value;
  return other;
}

Sketch Sketch::shrunk(float side) const {
  const Vec3i block =
      least_of(greatest_of(floored(thrice(side) / sides + thrice(0.3F)), thrice(1)), size.vec());
  if (block == thrice(1)) return *this;
  Sketch small{
      {size.x / block.x, size.y / block.y, size.z / block.z}, sides * block.as<float>(), level, rounding};
  small.values.reserve(small.size.count());
  const u64 count = Size3{block.x, block.y, block.z}.count();
  each_place(small.size, [&](Vec3i at) {
    u64 sum = count / 2;
    each_place({block.x, block.y, block.z},
               [&](Vec3i offset) { sum += values[size.index_of(at * block + offset)]; });
    small.values.push_back(sum / count);
  });
  return small;
}

Sketch Sketch::cropped(Vec3i first, Size3 part) const {
  Sketch kept{part, sides, level, rounding};
  kept.values.reserve(part.count());
  each_place(part, [&](Vec3i at) { kept.values.push_back(values[size.index_of(first + at)]); });
  return kept;
}

float Sketch::noise() const {
  // Second differences both ways cancel ramps and straight edges (Immerkaer, 1996), and the median the rest.
  constexpr float kMedianOfUnitNoise = 6 * 0.6745F;
  const int step = 1 + static_cast<int>(std::sqrt(static_cast<double>(size.count()) / 40000));
  std::vector<int> bends;
  each_place({(size.x - 2) / step, (size.y - 2) / step, size.z}, [&](Vec3i at) {
    const int x = 1 + at.x * step, y = 1 + at.y * step;
    const auto bend = [&](int row) {
      return (*this)(x - 1, row, at.z) - 2 * (*this)(x, row, at.z) + (*this)(x + 1, row, at.z);
    };
    bends.push_back(std::abs(bend(y - 1) - 2 * bend(y) + bend(y + 1)));
  });
  return greater(static_cast<float>(quantile_of(std::move(bends))) / kMedianOfUnitNoise,
                 rounding / std::sqrt(12 * sides.x * sides.y));
}

float Sketch::noise_left_by(float sigma) const {
  float averaged = 1;
  for (int axis = 0; axis < 3; ++axis)
    averaged *=
        clamped(2 / std::numbers::inv_sqrtpi_v<float> * sigma / sides[axis], 1.0F, 1.0F * size.vec()[axis]);
  return 1 / std::sqrt(averaged);
}

Sketch sketch_of(const FrameView& frame, Range<float> float_range, std::optional<int> channel) {
  Sketch sketch{.size = {frame.size.width, frame.size.height},
                .level = is_eight_bit(frame.format) ? 256.0F : 1};
  sketch.rounding = sketch.level;
  sketch.values.resize(sketch.size.count());
  with_sample_type(frame.format, [&]<class T>(T) {
    for (int y = 0; y < frame.size.height; ++y) {
      const auto read = [&, row = frame.data + y * frame.pitch](int index) -> u32 {
        const T value = sample_at<T>(row, index);
        if constexpr (std::is_integral_v<T>) {
          return value << (sizeof(T) == 1 ? 8 : 0);
        } else {
          const float part = (value - float_range.low) / (float_range.high - float_range.low);
          return part > 0 ? std::lround(lesser(part, 1.0F) * 65535) : 0;
        }
      };
      u16* const to = &sketch.values[sketch.size.index_of({0, y, 0})];
      for (int x = 0; x < frame.size.width; ++x) {
        if (!is_colour(frame.format)) {
          to[x] = read(x);
        } else {
          to[x] = channel ? read(3 * x + *channel) : luma(read(3 * x + 2), read(3 * x + 1), read(3 * x));
        }
      }
    }
  });
  return sketch;
}

Sketch sketch_of(const Volume& volume, Vec3f sides) {
  const Vec3i part = least_of(volume.size.vec(), {1024, 1024, 128});
  const Vec3i first = (volume.size.vec() - part) / thrice(2);
  const Sketch source{volume.size};
  Sketch sketch{{part.x, part.y, part.z}, sides};
  sketch.values.reserve(sketch.size.count());
  with_voxel_type(volume.type, [&]<class T>(T) {
    const auto read = [&](Vec3i at) {
      return static_cast<double>(sample_at<T>(volume.data.data(), source.size.index_of(first + at)));
    };
    Range<double> ends{HUGE_VAL, -HUGE_VAL};
    each_place(sketch.size, [&](Vec3i at) {
      if (const double value = read(at); std::isfinite(value))
        ends = {lesser(ends.low, value), greater(ends.high, value)};
    });
    const double scale = ends.high > ends.low ? 65535 / (ends.high - ends.low) : 0;
    sketch.level = scale > 0 ? static_cast<float>(scale) : 1;
    sketch.rounding = std::is_integral_v<T> ? greater(sketch.level, 1.0F) : 1;
    each_place(sketch.size, [&](Vec3i at) {
      const double level = (read(at) - ends.low) * scale;
      sketch.values.push_back(level > 0 ? static_cast<u16>(lesser(level, 65535.0)) : 0);
    });
  });
  return sketch;
}

std::vector<double> signature_of(const FrameView& frame) {
  constexpr int kBlocks = 32, kProbes = 8, kAcross = kBlocks * kProbes;
  const int samples = is_colour(frame.format) ? 3 : 1;
  std::vector<double> blocks(std::size_t{kBlocks} * kBlocks), slopes;
  with_sample_type(frame.format, [&]<class T>(T) {
    each_place({kAcross, kAcross}, [&](Vec3i at) {
      const double value = sample_at<T>(frame.data + at.y * frame.size.height / kAcross * frame.pitch,
                                        at.x * frame.size.width / kAcross * samples + samples / 2);
      blocks[at.y / kProbes * kBlocks + at.x / kProbes] += std::isfinite(value) ? value : 0;
    });
  });
  for (std::size_t at = 1; at < blocks.size(); ++at)
    if (at % kBlocks != 0) slopes.push_back(blocks[at] - blocks[at - 1]);
  return slopes;
}

bool show_one_scene(const std::vector<double>& first, const std::vector<double>& second) {
  const auto product = [](const auto& a, const auto& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  };
  return first.size() == second.size() &&
         product(first, second) > 0.4 * std::sqrt(product(first, first) * product(second, second));
}

}  // namespace voxscope
