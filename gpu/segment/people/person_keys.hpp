#pragma once

#include "core/settings/launch_shape.hpp"
#include "gpu/image/planes.hpp"

namespace voxscope {

namespace kernels {
inline const NamedKernel kPeopleKeys{"people.keys", "mask", kTile};
}  // namespace kernels

constexpr int kKeySpan = 16;
using KeySpan = Pack<u8, kKeySpan>;

struct CopyKeys {
  DeviceView<const u8> from;
  DeviceView<u8> to;

  VOXSCOPE_HD void operator()(int span, int y) const {
    KeySpan::load(&from(span * kKeySpan, y)).store(&to(span * kKeySpan, y));
  }
};

}  // namespace voxscope
