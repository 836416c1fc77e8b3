#include "app/sources/demo/backdrop.hpp"

#include <algorithm>
#include <array>
#include <numbers>
#include <string_view>

#include "app/sources/demo/noise.hpp"

namespace voxscope {
namespace {

constexpr float kRoot3 = std::numbers::sqrt3_v<float>;

float smooth_step(float from, float to, float value) {
  const float t = std::clamp((value - from) / (to - from), 0.0F, 1.0F);
  return t * t * (3 - 2 * t);
}

float norm(float x, float y) { return std::sqrt(x * x + y * y); }

/// The brightness of a floor of hexagons, each at a level of its own, with grooves between them.
float tile_brightness(float x, float y) {
  constexpr float kPitch = 1.15F;
  x /= kPitch;
  y /= kPitch;
  // Centres lie on two rectangular grids, one shifted by half a cell.
  Vec2f centre{std::round(x), std::round(y / kRoot3) * kRoot3};
  const Vec2f other{std::floor(x) + 0.5F, (std::floor(y / kRoot3) + 0.5F) * kRoot3};
  if (norm(x - other.x, y - other.y) < norm(x - centre.x, y - centre.y)) centre = other;
  const float across = std::abs(x - centre.x);
  const float to_edge = 0.5F - std::max(across, (across + kRoot3 * std::abs(y - centre.y)) / 2);
  const float level =
      0.7F + 0.3F * uniform_noise(std::lround(2 * centre.x), std::lround(2 * centre.y / kRoot3));
  return 0.45F + (level - 0.45F) * smooth_step(0.01F, 0.07F, to_edge);
}

float to_line(Vec2f p, Vec2f from, Vec2f to) {
  const float dx = to.x - from.x, dy = to.y - from.y;
  const float t = std::clamp(((p.x - from.x) * dx + (p.y - from.y) * dy) / (dx * dx + dy * dy), 0.0F, 1.0F);
  return norm(p.x - from.x - t * dx, p.y - from.y - t * dy);
}

/// The distance to the unit circle, less a gap between two angles (in radians, clockwise from the right).
float to_ring(Vec2f p, float gap_from = 0, float gap_to = 0) {
  const float angle = std::atan2(p.y, p.x);
  if (angle <= gap_from || angle >= gap_to) return std::abs(norm(p.x, p.y) - 1);
  return std::min(norm(p.x - std::cos(gap_from), p.y - std::sin(gap_from)),
                  norm(p.x - std::cos(gap_to), p.y - std::sin(gap_to)));
}

/// The distance to a letter's strokes, which span -1 to 1 around its centre.
float to_letter(char letter, Vec2f p) {
  const auto half_s = [](float x, float y) { return to_ring({x / 0.75F, 2 * y + 1}, -0.5F, 1.57F) * 0.56F; };
  switch (letter) {
    case 'v': return to_line({std::abs(p.x), p.y}, {0.9F, -1}, {0, 1});
    case 'x': return to_line({std::abs(p.x), std::abs(p.y)}, {0, 0}, {0.85F, 1});
    case 's': return std::min(half_s(p.x, p.y), half_s(-p.x, -p.y));
    case 'c': return to_ring(p, -0.8F, 0.8F);
    case 'p': return std::min(to_ring(p), to_line(p, {-1, -1}, {-1, 1.9F}));
    case 'e': return std::min(to_ring(p, 0, 0.8F), to_line(p, {-1, 0}, {1, 0}));
    default: return to_ring(p);
  }
}

/// How much of the name covers this point, from 0 to 1.
float lettering(float x, float y) {
  constexpr float kRadius = 0.44F;
  constexpr std::string_view kName = "voxscope";
  constexpr std::array kCentres{-9.1F, -6.6F, -4.05F, -1.7F, 0.85F, 3.35F, 6.25F, 9.05F};
  x /= kRadius;
  y /= kRadius;
  float distance = 1;
  for (std::size_t i = 0; i < kName.size() && std::abs(y) < 2.5F; ++i)
    if (std::abs(x - kCentres[i]) < 1.5F)
      distance = std::min(distance, to_letter(kName[i], {x - kCentres[i], y}));
  return smooth_step(0.29F, 0.19F, distance);
}

float lamp(float x, float y, float reach) { return 1 / (1 + (x * x + y * y) / (reach * reach)); }

}  // namespace

float stage_unit(Size2 size) {
  return std::min(static_cast<float>(size.width) / 16, static_cast<float>(size.height) / 9);
}

std::vector<u8> paint_backdrop(Size2 size) {
  const float unit = stage_unit(size);
  std::vector<u8> pixels(size.area() * 3);
  u8* out = pixels.data();
  for (int row = 0; row < size.height; ++row) {
    const float y = static_cast<float>(2 * row + 1 - size.height) / (2 * unit);
    for (int column = 0; column < size.width; ++column) {
      const float x = static_cast<float>(2 * column + 1 - size.width) / (2 * unit);
      const Vec3f light = Vec3f{16, 18, 24} + Vec3f{66, 46, 30} * lamp(x + 4.5F, y + 2, 4) +
                          Vec3f{20, 44, 62} * lamp(x - 4.5F, y - 2, 4);
      const Vec3f colour =
          mix(light * tile_brightness(x, y), light * 0.9F + Vec3f{72, 72, 72}, lettering(x, y));
      for (int channel = 2; channel >= 0; --channel) *out++ = static_cast<u8>(colour[channel]);
    }
  }
  return pixels;
}

}  // namespace voxscope
