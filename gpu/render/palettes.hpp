#pragma once

#include "core/settings/settings.hpp"
#include "gpu/render/surface.hpp"

namespace voxscope {

VOXSCOPE_HD float grey_of(Vec3f colour) { return dot(colour, Vec3f{0.3F, 0.59F, 0.11F}); }

VOXSCOPE_HD constexpr Vec3f hex_colour(u32 rgb) {
  return Vec3<u32>{rgb >> 16, rgb >> 8 & 255U, rgb & 255U}.as<float>() * (1 / 255.0F);
}

/// The nearest colour that toy bricks come in. A camera's colours are duller, so they are made richer first.
VOXSCOPE_HD Vec3f toy_colour(Vec3f srgb) {
  constexpr u32 kBricks[]{0xF4F4F0, 0xA8ADB0, 0x585D62, 0x22262C, 0xD01F1A, 0x7A1620,
                          0xF58520, 0xF8CF26, 0xF8D0B0, 0xE0A074, 0xB0744A, 0x743C20,
                          0x3E2618, 0x259A48, 0x68C0E6, 0x1660C4, 0x28507C, 0xF09CC0};
  // Skin in a cold light is only a little warmer than grey.
  const float grey = grey_of(srgb),
              warmth = clamped(lesser(5 * (srgb.x - srgb.y), 0.22F - (srgb.x - srgb.z)), 0.0F, 0.16F);
  const Vec3f wanted = thrice(1.1F * grey) + (srgb - thrice(grey)) * 1.4F + Vec3f{1, 0, -0.9F} * warmth;
  Vec3f nearest;
  float least = kFar;
  VOXSCOPE_UNROLL
  for (const u32 brick : kBricks) {
    const Vec3f miss = hex_colour(brick) - wanted;
    if (dot(miss, miss) < least) least = dot(miss, miss), nearest = hex_colour(brick);
  }
  return nearest;
}

/// A colour as a palette has it, both in sRGB. Those of one hue keep enough of its brightness to show a face.
VOXSCOPE_HD Vec3f in_palette(ColourScheme palette, Vec3f srgb, Surface::Part part) {
  if (palette == ColourScheme::Full || part == Surface::Part::Prop) return srgb;
  // Plain plates set off a figure, which the room's own bricks would hide.
  if (palette == ColourScheme::Toy && Surface::is_stage(part))
    return hex_colour(part == Surface::Part::Wall ? 0x58B4E8 : 0x38A048);
  if (palette == ColourScheme::Toy) return toy_colour(srgb);
  const auto shade = [&](u32 darkest, u32 lightest) {
    return mix(hex_colour(darkest), hex_colour(lightest), lesser(grey_of(srgb) * 1.25F, 1.0F));
  };
  const bool is_stage = Surface::is_stage(part);
  if (palette == ColourScheme::Terracotta)
    return is_stage ? shade(0xB9B2A6, 0xE6E0D4) : shade(0x8A4429, 0xF2A677);
  if (palette == ColourScheme::Gold) return is_stage ? shade(0x2A0A12, 0x5C1C28) : shade(0x8C5E1A, 0xFFE08A);
  return is_stage ? shade(0x0C4A8C, 0x1470B4) : mix(shade(0x063070, 0x8CF4FF), hex_colour(0x0A70D0), 0.15F);
}

}  // namespace voxscope
