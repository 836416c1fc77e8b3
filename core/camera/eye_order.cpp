#include "core/camera/eye_order.hpp"

#include <algorithm>
#include <numeric>

#include "core/camera/depth_input.hpp"

namespace voxscope {
namespace {

std::vector<float> corrected_row(const FrameView& frame, const Remap* remap, int y) {
  std::vector<float> row(frame.size.width);
  for (int x = 0; x < frame.size.width; ++x) {
    const Vec2i from = remap != nullptr ? (*remap)(x, y) : Vec2i{x * kRemapOne, y * kRemapOne};
    row[x] = is_margin(from)
                 ? 0
                 : grey_at(frame, (from.x + kRemapOne / 2) / kRemapOne, (from.y + kRemapOne / 2) / kRemapOne);
  }
  return row;
}

/// How many of a few hundred pieces of the left image's rows are found in the right one, nearer than
/// infinity.
int matching_pieces(const FrameView& left, const FrameView& right, const CameraModel& camera) {
  constexpr int kRows = 16, kPieces = 16, kLength = 32;
  constexpr float kLeastCorrelation = 0.95F;
  const int width = left.size.width, last = width - kLength - 2;
  int found = 0;
  for (int row = 0; row < kRows && width > 2 * kLength; ++row) {
    const int y = (2 * row + 1) * left.size.height / (2 * kRows);
    std::array rows{corrected_row(left, camera.remaps[0].get(), y),
                    corrected_row(right, camera.remaps[1].get(), y)};
    // Slopes over two pixels, since any two smooth ramps correlate.
    for (std::vector<float>& values : rows)
      std::transform(values.begin(), values.end() - 2, values.begin() + 2, values.begin(), std::minus{});
    const auto product = [](const float* one, const float* other) {
      return std::inner_product(one, one + kLength, other, 0.0F);
    };
    for (int piece = 1; piece <= kPieces; ++piece) {
      const int x = piece * last / kPieces;
      const float* own = rows[0].data() + x;
      const int least = camera.least_disparity;
      for (int shift = greater(least + 1, x - last); shift <= lesser(x, least + camera.disparities);
           ++shift) {
        const float* other = rows[1].data() + x - shift;
        if (product(own, other) > kLeastCorrelation * std::sqrt(product(own, own) * product(other, other))) {
          ++found;
          break;
        }
      }
    }
  }
  return found;
}

}  // namespace

EyeOrder eye_order(const FrameView& left, const FrameView& right, const CameraModel& camera) {
  const auto can_read = [](const FrameView& frame) {
    return !frame.on_gpu && frame.packing == YuvPacking::None;
  };
  if (!can_read(left) || !can_read(right)) return EyeOrder::Unclear;
  const int given = matching_pieces(left, right, camera);
  const int exchanged = matching_pieces(right, left, camera);  // NOLINT(readability-suspicious-call-argument)
  const auto outweighs = [](int one, int other) { return one > 2 * other + 4; };
  if (outweighs(exchanged, given)) return EyeOrder::Swapped;
  if (outweighs(given, exchanged)) return EyeOrder::Right;
  CameraModel nearer = camera;
  nearer.least_disparity += camera.disparities;
  nearer.disparities *= 2;
  return outweighs(matching_pieces(left, right, nearer), greater(given, exchanged)) ? EyeOrder::TooNear
                                                                                    : EyeOrder::Unclear;
}

}  // namespace voxscope
