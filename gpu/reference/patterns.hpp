#pragma once

#include <array>

#include "core/base/view.hpp"
#include "core/frames/frame.hpp"
#include "core/frames/volume.hpp"
#include "gpu/frame/input.hpp"
#include "gpu/reference/naive.hpp"

// Inputs with known answers. Masks are 0 and 255.

namespace voxscope::patterns {

using Bgr = std::array<u8, 3>;

inline Vec3i rgb_of(Bgr pixel) { return {pixel[2], pixel[1], pixel[0]}; }
inline Vec3i rgb_of(int grey) { return {grey, grey, grey}; }

template <class T, class Pixel>
HostImage<T> draw(Size2 size, const Pixel& pixel) {
  HostImage<T> image(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) image(x, y) = static_cast<T>(pixel(x, y));
  }
  return image;
}

/// The same random bits for the same arguments.
u32 hash(u32 x, u32 y, u32 seed);

HostImage<u8> noise(Size2 size, u32 seed, int percent = 50);
/// A one-pixel line with one-pixel gaps, wound inwards.
HostImage<u8> spiral(Size2 size);
/// Like a photograph: broad shapes, finer texture on them and a little grain, which `grain_seed` changes.
HostImage<Bgr> landscape(Size2 size, u32 grain_seed = 0);

/// Values of 255 where solid.
Volume volume_of(Size3 size, const naive::IsSolid& is_solid);

template <class T>
FrameView frame_of(const HostImage<T>& image) {
  constexpr std::array kByBytes{PixelFormat::Grey8,   PixelFormat::Grey16,  PixelFormat::Bgr8,
                                PixelFormat::Float32, PixelFormat::Float32, PixelFormat::Bgr16};
  return {reinterpret_cast<const std::byte*>(image.pixels.data()), image.size, image.size.width * sizeof(T),
          kByBytes[sizeof(T) - 1]};
}

/// An input that follows no other. The image must outlast the work on it.
template <class T>
Input input_of(const HostImage<T>& image) {
  return {{{frame_of(image)}}, Timeline().place({})};
}

inline Input input_of(Volume volume) {
  return {{}, Timeline().place({}), std::make_shared<const Volume>(std::move(volume))};
}

}  // namespace voxscope::patterns
