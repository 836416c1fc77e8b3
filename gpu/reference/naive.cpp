#include "gpu/reference/naive.hpp"

#include <algorithm>
#include <array>
#include <limits>

namespace voxscope::naive {
namespace {

void flood(HostImage<u32>& labels, Vec2i seed, int connectivity, const IsMember& is_member,
           const Joins& joins) {
  constexpr std::array<Vec2i, 8> kSteps{
      {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}}};
  std::vector<Vec2i> pending{seed};
  while (!pending.empty()) {
    const Vec2i from = pending.back();
    pending.pop_back();
    for (int i = 0; i < connectivity; ++i) {
      const Vec2i to{from.x + kSteps[i].x, from.y + kSteps[i].y};
      if (!whole(labels.size).contains(to.x, to.y) || labels(to.x, to.y) != 0 || !is_member(to) ||
          !joins(from, to))
        continue;
      labels(to.x, to.y) = labels(seed.x, seed.y);
      pending.push_back(to);
    }
  }
}

}  // namespace

HostImage<u32> label(Size2 size, int connectivity, const IsMember& is_member, const Joins& joins) {
  HostImage<u32> labels(size);
  u32 count = 0;
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      if (labels(x, y) != 0 || !is_member({x, y})) continue;
      labels(x, y) = ++count;
      flood(labels, {x, y}, connectivity, is_member, joins);
    }
  }
  return labels;
}

HostImage<u32> label_keys(const HostImage<u8>& keys, int connectivity) {
  return label(
      keys.size, connectivity, [&](Vec2i at) { return keys(at.x, at.y) != 0; },
      [&](Vec2i a, Vec2i b) { return keys(a.x, a.y) == keys(b.x, b.y); });
}

std::vector<Segment> measure(const HostImage<u32>& labels, const std::function<Vec3i(Vec2i)>& colour) {
  std::vector<Segment> segments(std::ranges::max(labels.pixels));
  for (int y = 0; y < labels.size.height; ++y) {
    for (int x = 0; x < labels.size.width; ++x) {
      if (labels(x, y) == 0) continue;
      Segment& segment = segments[labels(x, y) - 1];
      if (segment.area++ == 0) segment.box = {x, y, 1, 1};
      const int left = std::min(segment.box.left, x);
      segment.box = {left, segment.box.top, std::max(segment.box.right(), x + 1) - left,
                     y + 1 - segment.box.top};
      const Vec3i value = colour({x, y});
      segment.sum_red += value.x, segment.sum_green += value.y, segment.sum_blue += value.z;
      segment.sum_x += x, segment.sum_y += y;
      segment.sum_xx += x * x, segment.sum_xy += x * y, segment.sum_yy += y * y;
    }
  }
  return segments;
}

bool same_measurements(std::vector<Segment> found, const std::vector<Segment>& expected) {
  for (Segment& segment : found) segment.colour = {}, segment.class_index = -1;
  return found == expected;
}

std::optional<Vec3i> first_hit(Size3 size, const IsSolid& is_solid, Vec3<double> origin,
                               Vec3<double> direction) {
  constexpr double kNever = std::numeric_limits<double>::infinity();
  double enter = 0;
  double leave = kNever;
  for (int axis = 0; axis < 3; ++axis) {
    if (direction[axis] == 0) {
      if (origin[axis] < 0 || origin[axis] >= size.vec()[axis]) return std::nullopt;
      continue;
    }
    const double at_zero = -origin[axis] / direction[axis];
    const double at_side = (size.vec()[axis] - origin[axis]) / direction[axis];
    enter = std::max(enter, std::min(at_zero, at_side));
    leave = std::min(leave, std::max(at_zero, at_side));
  }
  if (enter >= leave) return std::nullopt;

  std::array<int, 3> cell{};
  for (int axis = 0; axis < 3; ++axis) {
    cell[axis] = std::clamp(static_cast<int>(std::floor(origin[axis] + direction[axis] * enter)), 0,
                            size.vec()[axis] - 1);
  }
  for (Vec3i voxel{cell[0], cell[1], cell[2]}; size.contains(voxel); voxel = {cell[0], cell[1], cell[2]}) {
    if (is_solid(voxel)) return voxel;
    std::array<double, 3> next{};
    for (int axis = 0; axis < 3; ++axis) {
      next[axis] = direction[axis] == 0
                       ? kNever
                       : (cell[axis] + (direction[axis] > 0 ? 1 : 0) - origin[axis]) / direction[axis];
    }
    const auto axis = static_cast<int>(std::ranges::min_element(next) - next.begin());
    cell[axis] += direction[axis] > 0 ? 1 : -1;
  }
  return std::nullopt;
}

std::optional<Vec3i> first_hit(Size3 size, const IsSolid& is_solid, const RayCamera& camera, Vec2i pixel) {
  return first_hit(size, is_solid, camera.eye.as<double>(),
                   camera.corner.as<double>() + camera.right.as<double>() * (pixel.x + 0.5) +
                       camera.down.as<double>() * (pixel.y + 0.5));
}

bool in_relief(const HostImage<int>& heights, Vec3i voxel) {
  const auto height = [&](int dx, int dy) {
    return heights(std::clamp(voxel.x + dx, 0, heights.size.width - 1),
                   std::clamp(heights.size.height - 1 - voxel.y + dy, 0, heights.size.height - 1));
  };
  if (voxel.z >= height(0, 0)) return voxel.z == height(0, 0);
  return voxel.z > std::min({height(1, 0), height(-1, 0), height(0, 1), height(0, -1)});
}

bool in_menger_sponge(Vec3i voxel) {
  for (; voxel != Vec3i{}; voxel = voxel / Vec3i{3, 3, 3}) {
    if (static_cast<int>(voxel.x % 3 == 1) + static_cast<int>(voxel.y % 3 == 1) +
            static_cast<int>(voxel.z % 3 == 1) >
        1)
      return false;
  }
  return true;
}

}  // namespace voxscope::naive
