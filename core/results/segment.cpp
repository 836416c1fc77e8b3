#include "core/results/segment.hpp"

#include <numbers>

namespace voxscope {

Ellipse ellipse_of(const Segment& segment) {
  // Exact integers, so a symmetric shape has exactly equal variances wherever it lies.
  using Wide = __int128;
  const auto covariance = [&](u64 sum_ab, u64 sum_a, u64 sum_b) {
    const Wide scaled = Wide{sum_ab} * segment.area - Wide{sum_a} * sum_b;
    return static_cast<double>(scaled) / segment.area / segment.area;
  };
  const double xx = covariance(segment.sum_xx, segment.sum_x, segment.sum_x);
  const double yy = covariance(segment.sum_yy, segment.sum_y, segment.sum_y);
  const double xy = covariance(segment.sum_xy, segment.sum_x, segment.sum_y);
  const double middle = (xx + yy) / 2;
  const double spread = std::hypot((xx - yy) / 2, xy);
  constexpr double kDiagonal = std::numbers::pi / 4;
  const double diagonal_angle = xy > 0 ? kDiagonal : -kDiagonal;
  return {.major = 4 * std::sqrt(middle + spread),
          .minor = 4 * std::sqrt(greater(0.0, middle - spread)),
          .angle = xx == yy ? diagonal_angle : std::atan2(2 * xy, yy - xx) / 2};
}

Vec3<double> DepthSums::mean(const Pinhole& camera) const {
  const auto metres = [&](u64 sum) {
    return static_cast<double>(sum) / kPerMetre / static_cast<double>(pixels);
  };
  return {(metres(z_by_column) - camera.cx * metres(z)) / camera.fx,
          (metres(z_by_row) - camera.cy * metres(z)) / camera.fy, metres(z)};
}

double OutlineSums::perimeter() const {
  return straight + diagonal * std::numbers::sqrt2 + bent * (1 + std::numbers::sqrt2) / 2;
}

}  // namespace voxscope
