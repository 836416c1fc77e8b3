#pragma once

#include "gpu/device/device.hpp"
#include "gpu/image/planes.hpp"

// Semi-global matching (Hirschmüller 2008) along four paths. It is all in integers, so both backends agree.
// A volume of costs has a row of disparities for each pixel: its extent is disparities, columns, rows. They
// count from the least that is searched.

namespace voxscope {

namespace kernels {
inline const NamedKernel kStereoFeatures{"stereo.features", "stereo", kTile};
inline const NamedKernel kStereoCosts{"stereo.costs", "stereo", kTile};
inline const NamedKernel kStereoPaths{"stereo.paths", "stereo", {32, 2}, kWarpRows};
inline const NamedKernel kStereoWinners{"stereo.winners", "stereo", {32, 4}, kWarpRows};
}  // namespace kernels

constexpr int kDisparityOne = 32;
constexpr u16 kNoDisparity = 0xFFFF;

struct alignas(8) Feature {
  u32 census;  ///< Which of the 5x5 pixels around it are darker. Exposure does not change that.
  u32 colour;
};

struct FindLumas {
  Planes<const u8> left, right;
  bool mirrored;
  DeviceView<u8> lumas;

  VOXSCOPE_HD void operator()(int x, int y, int eye) const {
    const int column = mirrored ? lumas.extent.x - 1 - x : x;
    lumas(x, y, eye) = eye == 0 ? left.luma_at(column, y) : right.luma_at(column, y);
  }
};

/// Describes both eyes' pixels, as the camera saw them.
struct FindFeatures {
  Planes<const u8> left, right;
  bool mirrored;
  DeviceView<const u8> lumas;
  DeviceView<Feature> features;

  VOXSCOPE_HD void operator()(int x, int y, int eye) const {
    const Size2 size = lumas.size();
    const u8 own = lumas(x, y, eye);
    u32 census = 0;
    VOXSCOPE_UNROLL
    for (int row = -2; row <= 2; ++row) {
      const u8* values = lumas.row(clamped(y + row, 0, size.height - 1), eye);
      VOXSCOPE_UNROLL
      for (int column = -2; column <= 2; ++column)
        census = census << 1 | (values[clamped(x + column, 0, size.width - 1)] < own ? 1U : 0U);
    }
    const int column = mirrored ? size.width - 1 - x : x;
    const Vec3<u32> colour = (eye == 0 ? left(column, y) : right(column, y)).as<u32>();
    features(x, y, eye) = {census, colour.x | colour.y << 8 | colour.z << 16};
  }
};

/// Writes four disparities of four pixels, which share seven pixels of the right image.
struct MatchCosts {
  static constexpr int kSide = 4;
  static constexpr u32 kMostForColour = 12;
  static constexpr u32 kMost = 2 * 24 + kMostForColour;
  static constexpr u32 kUnseen = kMost / 2;  ///< For a match beyond the right image's edge.

  DeviceView<const Feature> features;
  int least;
  DeviceView<u8> costs;

  VOXSCOPE_HD static u32 cost(Feature a, Feature b) {
#ifdef __CUDA_ARCH__
    const u32 colours = __vsadu4(a.colour, b.colour);
#else
    const auto gap = [&](int shift) { return distance(a.colour >> shift & 255, b.colour >> shift & 255); };
    const u32 colours = gap(0) + gap(8) + gap(16);
#endif
    return 2 * count_bits(a.census ^ b.census) + lesser(colours / 2, kMostForColour);
  }

  VOXSCOPE_HD void operator()(int group, int span, int y) const {
    const int first = (span - group - 1) * kSide + 1 - least;
    const int last = features.extent.x - 1;
    Feature right[2 * kSide - 1];
    VOXSCOPE_UNROLL
    for (int i = 0; i < 2 * kSide - 1; ++i) right[i] = features(clamped(first + i, 0, last), y, 1);
    VOXSCOPE_UNROLL
    for (int pixel = 0; pixel < kSide; ++pixel) {
      const int x = span * kSide + pixel;
      if (x > last) return;
      const Feature left = features(x, y, 0);
      u32 word = 0;
      VOXSCOPE_UNROLL
      for (int step = 0; step < kSide; ++step) {
        const int index = pixel - step + kSide - 1;
        word |=
            (static_cast<u32>(first + index) > static_cast<u32>(last) ? kUnseen : cost(left, right[index]))
            << (8 * step);
      }
      Pack<u32, 1>{{word}}.store(reinterpret_cast<u32*>(costs.row(x, y)) + group);
    }
  }
};

/// The sums of costs along each line of the image, in both directions. Those past the last disparity are 255.
struct PathJob {
  static constexpr int kPaths = 4;
  static constexpr u32 kStepPenalty = 24;
  static constexpr u32 kJumpPenalty = 180;
  static_assert(MatchCosts::kMost + kJumpPenalty < 255, "a path's sums fit a byte");

  struct Line {
    int path, length;
    Vec2i start, step;
  };

  DeviceView<const u8> costs, lumas;
  std::array<DeviceView<u8>, kPaths> sums;
  int disparities;

  VOXSCOPE_HD int lines() const { return 2 * (costs.extent.y + costs.extent.z); }
  /// The rows come first, since they are the longest.
  VOXSCOPE_HD Line line(int number) const {
    const int width = costs.extent.y, height = costs.extent.z;
    const int back = number % 2, at = number / 2;
    if (at < height) return {back, width, {back * (width - 1), at}, {1 - 2 * back, 0}};
    return {2 + back, height, {at - height, back * (height - 1)}, {0, 1 - 2 * back}};
  }

  /// Depth may jump more readily where the picture has an edge.
  VOXSCOPE_HD u32 jump_penalty(const Line& along, int position) const {
    constexpr u32 kHalvingEdge = 40;
    const auto luma_at = [&](int at) {
      return lumas(along.start.x + at * along.step.x, along.start.y + at * along.step.y);
    };
    return kJumpPenalty * kHalvingEdge /
           (kHalvingEdge + distance(luma_at(position), luma_at(greater(position - 1, 0))));
  }
};

/// Chooses each pixel's disparity. A key is a total cost above a disparity, so the least key wins.
struct WinnerJob {
  static constexpr int kKeyShift = 16;

  std::array<DeviceView<const u8>, PathJob::kPaths> sums;
  int disparities, least;
  DeviceView<u16> found;
  DeviceView<u32> right_keys;  ///< The complement of the best key that claims each pixel of the right image.

  VOXSCOPE_HD int total(int x, int y, int disparity) const {
    return sums[0](disparity, x, y) + sums[1](disparity, x, y) + sums[2](disparity, x, y) +
           sums[3](disparity, x, y);
  }

  /// `rival` is the least total of the disparities that are not next to the winner.
  VOXSCOPE_HD void finish(int x, int y, u32 key, u32 rival) const {
    const auto best = static_cast<int>(key >> kKeyShift);
    const auto winner = static_cast<int>(key & 0xFFFF);
    int fraction = 0;
    if (winner > 0 && winner < disparities - 1) {
      // Two lines of opposite slope fit such costs better than a parabola, which favours whole pixels.
      const int below = total(x, y, winner - 1), above = total(x, y, winner + 1);
      fraction = kDisparityOne / 2 * (below - above) / (greater(below, above) - best);
    }
    const int right = x - least - winner;
    const bool is_seen = right >= 0 && right < found.extent.x;
    const bool is_unique = 10 * rival > 11U * best;
    found(x, y) = is_seen && is_unique ? winner * kDisparityOne + fraction : kNoDisparity;
    if (is_seen) atomic_max(&right_keys(right, y), ~key);
  }
};

void match_on_cpu(Device& device, const PathJob& paths, const WinnerJob& winners);
void match_on_gpu(Device& device, const PathJob& paths, const WinnerJob& winners);

}  // namespace voxscope
