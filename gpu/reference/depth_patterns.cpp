#include "gpu/reference/depth_patterns.hpp"

#include <cmath>

namespace voxscope::patterns {
namespace {

struct Plane {
  Vec3f normal;
  float distance;
};

constexpr std::array kPlanes{Plane{{0.6F, 0, 0.8F}, 1.5F}, Plane{{-0.8F, 0, 0.6F}, 1.3F},
                             Plane{{0, 1, 0}, 0.5F}};

}  // namespace

DottedPair::DottedPair(Size2 size, int wall_disparity, int square_disparity)
    : square{size.width / 2, size.height / 4, size.width / 3, size.height / 2},
      wall(wall_disparity),
      near(square_disparity) {
  const auto eye = [&](int shift) {
    return draw<u8>(size, [&](int x, int y) {
      return square.contains(x + shift * near, y) ? hash(x + shift * near, y, 1)
                                                  : hash(x + shift * wall, y, 2);
    });
  };
  left = eye(0);
  right = eye(1);
}

double DottedPair::wrong_share(const HostImage<float>& disparities) const {
  int wrong = 0;
  for (int y = 0; y < left.size.height; ++y) {
    for (int x = wall; x < left.size.width; ++x) {
      const bool is_near = square.contains(x, y);
      if (!is_near && square.contains(x - wall + near, y)) continue;
      wrong += std::abs(disparities(x, y) - static_cast<float>(is_near ? near : wall)) <= 1 ? 0 : 1;
    }
  }
  return wrong / static_cast<double>(left.size.area());
}

Corner::Corner(Size2 size, const Pose& pose) : colour(size), millimetres(size) {
  const Vec3f sides = extent_of(size).vec().as<float>();
  camera = {0.8F * sides.x, 0.8F * sides.x, sides.x / 2, sides.y / 2};
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const Vec3f ray = pose.turned(camera.ray(static_cast<float>(x), static_cast<float>(y)));
      float depth = INFINITY;
      for (const auto& [normal, distance] : kPlanes)
        if (dot(normal, ray) > 0)
          depth = lesser(depth, (distance - dot(normal, pose.position)) / dot(normal, ray));
      const Vec3f at = pose.position + ray * depth;
      const auto wave = [](float phase) { return static_cast<u8>(128 + 100 * std::sin(phase)); };
      colour(x, y) = {wave(9 * at.z), wave(17 * at.x), wave(21 * at.y)};
      millimetres(x, y) = depth < 60 ? static_cast<u16>(std::lround(1000 * depth)) : 0;
    }
  }
}

Pose Corner::pose_of(int frame) {
  const float phase = static_cast<float>(frame) / 10;
  return Pose::of({0, 0.08F * std::sin(phase), 0}, Vec3f{std::sin(phase), 0, 1 - std::cos(phase)} * 0.1F);
}

float Corner::distance_of(Vec3f point) {
  float nearest = INFINITY;
  for (const auto& [normal, distance] : kPlanes)
    nearest = lesser(nearest, std::abs(distance - dot(normal, point)));
  return nearest;
}

}  // namespace voxscope::patterns
