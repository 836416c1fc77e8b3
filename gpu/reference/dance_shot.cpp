#include "core/settings/colour_space.hpp"
#include "gpu/reference/dancer.hpp"

namespace voxscope::patterns {
namespace {

Bgr bgr_of_unit(Vec3f colour) {
  const Rgba bytes = to_rgba(colour);
  return {bytes.blue, bytes.green, bytes.red};
}

/// A green wall with a window, and boards. None of it has a colour of the dancer's.
void draw_dance_floor(DanceShot& shot) {
  constexpr float kWall = 5.5F;
  for (int y = 0; y < shot.picture.size.height; ++y) {
    for (int x = 0; x < shot.picture.size.width; ++x) {
      const Vec3f ray = shot.camera.ray(static_cast<float>(x), static_cast<float>(y));
      const float depth = shot.metres(x, y) =
          ray.y * kWall > Dancer::kSpot.y ? Dancer::kSpot.y / ray.y : kWall;
      const Vec3f at = ray * depth;
      const Vec3i tile = floored(at * 2.5F);
      const bool is_window = std::abs(std::abs(at.x + 1.6F) - 0.33F) < 0.3F && std::abs(at.y + 0.7F) < 0.6F;
      const Vec3f wall =
          is_window ? Vec3f{0.72F, 0.9F, 0.92F} : Vec3f{0.42F, 0.62F, 0.52F} * (1 - 0.07F * at.y);
      shot.picture(x, y) =
          bgr_of_unit(depth == kWall ? wall : Vec3f{0.45F, 0.52F, 0.47F} * (tile.x % 2 == 0 ? 1 : 0.92F));
    }
  }
}

/// By sphere tracing, within the solid's box in the picture.
void draw_solid(const Dancer::Solid& solid, u8 key, DanceShot& shot) {
  constexpr float kTouch = 0.0005F;
  const Vec3f reach = thrice(greater(solid.from_radius, solid.to_radius));
  const Vec3f low = least_of(solid.from, solid.to) - reach, high = greatest_of(solid.from, solid.to) + reach;
  if (low.z < 0.05F) return;
  const auto pixel_of = [&](Vec3f corner, float z) {
    const Vec2f pixel = shot.camera.project({corner.x, corner.y, z});
    return floored({pixel.x, pixel.y, 0});
  };
  const Vec3i first = greatest_of(least_of(pixel_of(low, low.z), pixel_of(low, high.z)), {});
  const Vec3i last = least_of(greatest_of(pixel_of(high, low.z), pixel_of(high, high.z)),
                              extent_of(shot.picture.size).vec() - thrice(1));
  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x) {
      const Vec3f ray = shot.camera.ray(static_cast<float>(x), static_cast<float>(y));
      const float pace = 1 / (length(ray) * (1 + dot(solid.flattening, solid.flattening)));
      const float end = lesser(high.z, shot.metres(x, y));
      float depth = low.z, gap = 1;
      while (depth < end && gap > kTouch) {
        gap = solid.distance_to(ray * depth);
        depth += gap * pace;
      }
      if (depth >= end) continue;
      constexpr Vec3f kToLamp{-0.35F, -0.45F, -0.82F};
      const float facing =
          clamped((solid.distance_to(ray * depth + kToLamp * 0.004F) - gap) / 0.004F, 0.0F, 1.0F);
      shot.picture(x, y) = bgr_of_unit(solid.colour * (0.78F + 0.22F * facing));
      shot.metres(x, y) = depth;
      shot.people->keys(x, y) = key;
    }
  }
}

}  // namespace

DanceShot::DanceShot(std::span<const Dancer> dancers, Size2 size) : picture(size), metres(size) {
  const Vec3f sides = extent_of(size).vec().as<float>();
  camera = {1.2F * sides.y, 1.2F * sides.y, (sides.x - 1) / 2, (sides.y - 1) / 2};
  people->keys = HostImage<u8>(size);
  draw_dance_floor(*this);
  for (std::size_t slot = 0; slot < dancers.size(); ++slot) {
    const Dancer& dancer = dancers[slot];
    Person& person = people->slots.at(slot);
    person.id = slot + 1;
    for (const Dancer::Solid& solid : dancer.solids()) draw_solid(solid, 1U << slot, *this);
    for (const BodyPart part : kBodyParts) {
      for (const Vec3f point : dancer.points(part))
        person[part].push_back({camera.project(point), point - dancer.hips(), 1});
    }
  }
}

}  // namespace voxscope::patterns
