#pragma once

#include "core/base/view.hpp"
#include "core/settings/colour_space.hpp"
#include "gpu/device/texture.hpp"

// Light is summed in linear floats, and becomes sRGB bytes once.

namespace voxscope {

// Right to a few last bits, which no colour shows, in a tenth of a GPU's instructions.
#ifdef __CUDA_ARCH__
VOXSCOPE_HD float rough_quotient(float a, float b) { return __fdividef(a, b); }
VOXSCOPE_HD float rough_inverse_root(float value) { return rsqrtf(value); }
VOXSCOPE_HD float rough_power(float value, float exponent) { return __powf(value, exponent); }
#else
VOXSCOPE_HD float rough_quotient(float a, float b) { return a / b; }
VOXSCOPE_HD float rough_inverse_root(float value) { return 1 / sqrtf(value); }
VOXSCOPE_HD float rough_power(float value, float exponent) { return powf(value, exponent); }
#endif
VOXSCOPE_HD Vec3f rough_unit(Vec3f v) { return v * rough_inverse_root(dot(v, v)); }

VOXSCOPE_HD Vec3f linear_of(Vec3f srgb) {
  const auto decode = [](float value) {
    return value < 0.04045F ? value * (1 / 12.92F) : rough_power((value + 0.055F) * (1 / 1.055F), 2.4F);
  };
  return {decode(srgb.x), decode(srgb.y), decode(srgb.z)};
}

VOXSCOPE_HD Vec3f srgb_of(Vec3f linear) {
  const auto encode = [](float value) {
    return value < 0.0031308F ? value * 12.92F : 1.055F * rough_power(value, 1 / 2.4F) - 0.055F;
  };
  return {encode(linear.x), encode(linear.y), encode(linear.z)};
}

/// Linear light with premultiplied alpha.
struct alignas(16) Layer {
  Vec3f light;
  float alpha = 0;

  VOXSCOPE_HD static Layer of(Vec3f srgb, float alpha) { return {linear_of(srgb) * alpha, alpha}; }
  VOXSCOPE_HD Layer over(const Layer& behind) const {
    return {light + behind.light * (1 - alpha), alpha + behind.alpha * (1 - alpha)};
  }
};

/// The sums of a picture's samples, and what they are shown against.
struct Film {
  DeviceView<Layer> sums;
  DeviceView<Rgba> picture;
  Sampler<Rgba> backdrop;    ///< Without texels if there is none.
  int samples;               ///< Per pixel, with the one that is being added.
  bool keeps_alpha = false;  ///< The picture then has straight alpha, and no backdrop.
  bool keeps_sums = true;    ///< Otherwise this sample is the last.

  VOXSCOPE_HD void add(int x, int y, Layer sum) const {
    if (samples > 1) {
      const Layer before = sums(x, y);
      sum = {before.light + sum.light, before.alpha + sum.alpha};
    }
    if (keeps_sums) sums(x, y) = sum;
    develop(x, y, sum);
  }
  /// Shows a finished picture again.
  VOXSCOPE_HD void operator()(int x, int y) const { develop(x, y, sums(x, y)); }

 private:
  VOXSCOPE_HD void develop(int x, int y, const Layer& sum) const {
    const auto count = static_cast<float>(samples);
    if (keeps_alpha) {
      Rgba colour = sum.alpha > 0 ? to_rgba(srgb_of(sum.light * rough_quotient(1, sum.alpha))) : Rgba{};
      colour.alpha = to_rgba(thrice(sum.alpha / count)).red;
      picture(x, y) = colour;
      return;
    }
    if (sum.alpha == 0) {
      picture(x, y) = to_rgba(background(x, y));
      return;
    }
    Vec3f light = sum.light;
    if (sum.alpha < count) light = light + linear_of(background(x, y)) * (count - sum.alpha);
    picture(x, y) = to_rgba(srgb_of(light * rough_quotient(1, count)));
  }

  /// The backdrop, cropped to fill the picture. Else a soft pool of light, dithered so that it shows no
  /// bands.
  VOXSCOPE_HD Vec3f background(int x, int y) const {
    const Vec3f shown = picture.extent.vec().as<float>();
    if (backdrop.texels.data != nullptr) {
      const Vec3f own = backdrop.texels.extent.vec().as<float>();
      const float scale = lesser(own.x / shown.x, own.y / shown.y);
      return backdrop(own.x / 2 + (x + 0.5F - shown.x / 2) * scale,
                      own.y / 2 + (y + 0.5F - shown.y / 2) * scale);
    }
    const float across = rough_quotient(x, shown.x) - 0.5F;
    const float down = rough_quotient(y, shown.y) - 0.4F;
    const float dither = static_cast<float>(((x ^ y) & 1) * 2 + (y & 1)) * (0.25F / 255);
    return mix({0.135F, 0.148F, 0.178F}, {0.055F, 0.06F, 0.075F}, 1.7F * (across * across + down * down)) +
           thrice(dither);
  }
};

}  // namespace voxscope
