#pragma once

#include <type_traits>
#include <utility>

#include "core/settings/colour_space.hpp"
#include "gpu/device/buffer.hpp"
#include "gpu/device/cuda/services.hpp"

namespace voxscope {

/// Reads an image of u8, u16 or Rgba as 0 to 1: bilinear, clamped at the edges, texel centres at halves.
/// On the GPU this is a texture object.
template <class T>
struct Sampler {
  using Value = std::conditional_t<std::is_same_v<T, Rgba>, Vec3f, float>;

  DeviceView<const T> texels;
  u64 texture = 0;

  VOXSCOPE_HD Value operator()(float x, float y) const {
#ifdef __CUDA_ARCH__
    if constexpr (std::is_same_v<T, Rgba>) {
      const auto texel = tex2D<float4>(texture, x, y);
      return {texel.x, texel.y, texel.z};
    } else {
      return tex2D<float>(texture, x, y);
    }
#else
    x = clamped(x - 0.5F, 0.0F, static_cast<float>(texels.extent.x - 1));
    y = clamped(y - 0.5F, 0.0F, static_cast<float>(texels.extent.y - 1));
    const int left = static_cast<int>(x);
    const int top = static_cast<int>(y);
    const int right = lesser(left + 1, texels.extent.x - 1);
    const auto across = [&](const T* row) {
      return unit(row[left]) + (unit(row[right]) - unit(row[left])) * (x - left);
    };
    const Value upper = across(texels.row(top));
    return upper + (across(texels.row(lesser(top + 1, texels.extent.y - 1))) - upper) * (y - top);
#endif
  }

 private:
  VOXSCOPE_HD static Value unit(T texel) {
    if constexpr (std::is_same_v<T, Rgba>) {
      return to_unit(texel);
    } else {
      return texel * (1.0F / static_cast<T>(~0U));
    }
  }
};

/// An image buffer that can also be sampled.
template <class T>
class Texture {
 public:
  explicit Texture(Device& device) : device_(device), buffer_(device) {}
  ~Texture() { release(); }
  Texture(const Texture&) = delete;
  Texture& operator=(const Texture&) = delete;

  void resize(Size2 size) {
    if (extent_of(size) == buffer_.extent()) return;
    release();
    buffer_.resize(size);
    if constexpr (kHasCuda) {
      constexpr int kChannels = std::is_same_v<T, Rgba> ? 4 : 1;
      if (device_.is_cuda())
        texture_ = create_texture(buffer_.data(), size, view().pitch, kChannels, 8 * sizeof(T) / kChannels);
    }
  }

  DeviceView<T> view() { return buffer_.view(); }
  DeviceView<const T> view() const { return buffer_.view(); }
  Sampler<T> sampler() const { return {buffer_.view(), texture_}; }

 private:
  void release() noexcept {
    if constexpr (kHasCuda) {
      if (texture_ != 0) destroy_texture(device_, std::exchange(texture_, 0));
    }
    buffer_.release();
  }

  Device& device_;
  Buffer<T> buffer_;
  u64 texture_ = 0;
};

}  // namespace voxscope
