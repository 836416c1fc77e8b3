#include "app/library/caller_pose.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/error.hpp"

namespace voxscope {

CameraPose caller_pose(const double* matrix) {
  constexpr double kSlack = 0.01;  // Enough for three decimals, or half floats.
  const auto column = [&](int at) { return Vec3<double>{matrix[at], matrix[4 + at], matrix[8 + at]}; };
  const Vec3<double> x = column(0), y = column(1), z = column(2), twist = cross(x, y) - z;
  const std::array flaws{dot(x, x) - 1, dot(y, y) - 1, dot(x, y),  twist.x,    twist.y,
                         twist.z,       matrix[12],    matrix[13], matrix[14], matrix[15] - 1};
  if (!std::ranges::all_of(flaws, [](double flaw) { return std::abs(flaw) < kSlack; }) ||
      !std::isfinite(dot(column(3), column(3))))
    throw Error("pose: it must be a rotation and a translation, row by row, with a last row of 0, 0, 0, 1");

  // Each row is the quaternion times one of its own parts, and the largest of those is the most exact.
  const std::array<std::array<double, 4>, 4> multiples{
      {{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
       {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
       {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
       {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}}};
  std::size_t best = 0;
  for (std::size_t part = 1; part < 4; ++part)
    if (multiples[part][part] > multiples[best][best]) best = part;
  const std::array<double, 4>& parts = multiples[best];
  return {Pose{Vec3<double>{parts[0], parts[1], parts[2]}.as<float>(), static_cast<float>(parts[3]), {}}
              .renormalised(),
          column(3)};
}

}  // namespace voxscope
