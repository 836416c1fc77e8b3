#pragma once

#include "gpu/device/texture.hpp"
#include "gpu/image/planes.hpp"

namespace voxscope {

/// Owns the three planes of a colour frame, or the one of a grey frame, each in a Buffer or a Texture.
template <class T, template <class> class Owner = Buffer>
class PlaneBuffers {
 public:
  explicit PlaneBuffers(Device& device) : planes_{Owner<T>(device), Owner<T>(device), Owner<T>(device)} {}

  Planes<T> resize(Size2 size, bool grey) {
    grey_ = grey;
    for (int channel = 0; channel < (grey ? 1 : 3); ++channel) planes_[channel].resize(size);
    return {{planes_[0].view(), planes_[index(1)].view(), planes_[index(2)].view()}};
  }

  Planes<const T> view() const { return {{plane(0).view(), plane(1).view(), plane(2).view()}}; }
  std::size_t bytes() const { return view().bytes(); }
  const Owner<T>& plane(int channel) const { return planes_[index(channel)]; }

 private:
  int index(int channel) const { return grey_ ? 0 : channel; }

  std::array<Owner<T>, 3> planes_;
  bool grey_ = false;
};

/// Samples the displayed frame as sRGB from 0 to 1.
struct FrameSampler {
  Sampler<u8> red, green, blue;

  VOXSCOPE_HD Vec3f operator()(float x, float y) const { return {red(x, y), green(x, y), blue(x, y)}; }
};

}  // namespace voxscope
