#pragma once

#include <array>

#include "core/settings/colour_class.hpp"

// 8-bit colour conversions in integers, so that both backends give what OpenCV's cvtColor gives.

namespace voxscope {

/// BT.601 luma in 15-bit fixed point, as BGR2GRAY computes it for 8 and 16 bits.
VOXSCOPE_HD u32 luma(u32 red, u32 green, u32 blue) {
  return (9798 * red + 19235 * green + 3735 * blue + 16384) >> 15;
}

/// Divisions and powers, looked up.
struct ColourTables {
  std::array<int, 256> per_value;   ///< 255 / v, with 12 fraction bits.
  std::array<int, 256> per_chroma;  ///< 30 / c, with 12 fraction bits.
  std::array<u16, 256> linear;      ///< sRGB to linear light, 0 to 2040.
  std::array<u16, 2048> lab_curve;  ///< Lab's cube root of that, with 15 fraction bits.

  VOXSCOPE_HD Vec3i hsv(Vec3i rgb) const {
    const int value = greater(rgb.x, greater(rgb.y, rgb.z));
    const int chroma = value - lesser(rgb.x, lesser(rgb.y, rgb.z));
    int sixths = rgb.x - rgb.y + 4 * chroma;
    if (value == rgb.y) sixths = rgb.z - rgb.x + 2 * chroma;
    if (value == rgb.x) sixths = rgb.y - rgb.z;
    const int hue = rounded(sixths * per_chroma[chroma], 12);
    return {hue < 0 ? hue + kHues : hue, rounded(chroma * per_value[value], 12), value};
  }

  VOXSCOPE_HD Vec3i lab(Vec3i rgb) const {
    // sRGB to XYZ over the D65 white point, with 12 fraction bits.
    const Vec3i light{linear[rgb.x], linear[rgb.y], linear[rgb.z]};
    const int x = lab_curve[rounded(dot(light, {1777, 1541, 778}), 12)];
    const int y = lab_curve[rounded(dot(light, {871, 2929, 296}), 12)];
    const int z = lab_curve[rounded(dot(light, {73, 448, 3575}), 12)];
    constexpr int kLightnessGain = 296;        // 116 * 255 / 100
    constexpr int kLightnessOffset = 1336934;  // 16 * 255 / 100, with 15 fraction bits
    return {rounded(kLightnessGain * y - kLightnessOffset, 15), 128 + rounded(500 * (x - y), 15),
            128 + rounded(200 * (y - z), 15)};
  }

  VOXSCOPE_HD Vec3i convert(ColourSpace space, Vec3i rgb) const {
    if (space == ColourSpace::Rgb) return rgb;
    return space == ColourSpace::Hsv ? hsv(rgb) : lab(rgb);
  }

 private:
  VOXSCOPE_HD static int rounded(int value, int fraction_bits) {
    return (value + (1 << (fraction_bits - 1))) >> fraction_bits;
  }
};

const ColourTables& colour_tables();

/// sRGB from 0 to 1, as bytes.
VOXSCOPE_HD Rgba to_rgba(Vec3f colour) {
  const auto byte = [](float value) { return static_cast<u8>(clamped(value, 0.0F, 1.0F) * 255 + 0.5F); };
  return {byte(colour.x), byte(colour.y), byte(colour.z), 255};
}

VOXSCOPE_HD Vec3f to_unit(Rgba colour) {
  return Vec3i{colour.red, colour.green, colour.blue}.as<float>() * (1.0F / 255);
}

VOXSCOPE_HD Vec3f hsv_to_srgb(Vec3f hsv) {
  const auto channel = [hsv](float offset) {
    const float sixths = hsv.x / 30 + offset;
    const float strength = clamped(fabsf(sixths - (sixths < 6 ? 3.0F : 9.0F)) - 1, 0.0F, 1.0F);
    return hsv.z / 255 * (1 - hsv.y / 255 * (1 - strength));
  };
  return {channel(0), channel(4), channel(2)};
}

VOXSCOPE_HD Vec3f lab_to_srgb(Vec3f lab) {
  const auto cubed = [](float f) { return f > 6.0F / 29 ? f * f * f : (f - 4.0F / 29) / 7.787F; };
  const auto encoded = [](float light) {
    return light > 0.0031308F ? 1.055F * powf(light, 1 / 2.4F) - 0.055F : 12.92F * light;
  };
  const float y = (lab.x / 2.55F + 16) / 116;
  const Vec3f xyz{0.950456F * cubed(y + (lab.y - 128) / 500), cubed(y),
                  1.088754F * cubed(y - (lab.z - 128) / 200)};
  return {encoded(dot(xyz, {3.240479F, -1.53715F, -0.498535F})),
          encoded(dot(xyz, {-0.969256F, 1.875991F, 0.041556F})),
          encoded(dot(xyz, {0.055648F, -0.204043F, 1.057311F}))};
}

/// sRGB from 0 to 1, or beyond for coordinates outside its gamut.
VOXSCOPE_HD Vec3f to_srgb(ColourSpace space, Vec3f coordinates) {
  if (space == ColourSpace::Rgb) return coordinates * (1.0F / 255);
  return space == ColourSpace::Hsv ? hsv_to_srgb(coordinates) : lab_to_srgb(coordinates);
}

}  // namespace voxscope
