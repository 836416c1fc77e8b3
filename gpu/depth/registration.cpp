#include "gpu/depth/registration.hpp"

#include "gpu/depth/registration_pixels.hpp"
#include "gpu/device/for_each.hpp"

namespace voxscope {

DeviceFrame Registration::run(const DeviceFrame& depth, float units_per_metre, const DepthSensor& sensor,
                              const Target& target) {
  nearest_.resize(target.size);
  nearest_.clear();
  const DeviceView<std::byte> rows = resize_for_frame(device_, registered_, target.size, depth.format);
  const auto run_as = [&]<class T>(DeviceView<const T> stored) {
    for_each(device_, kernels::kRegister, stored.extent,
             SplatReading<T>{stored, units_per_metre, sensor, target.pinhole, nearest_.view()},
             stored.extent.count() * sizeof(T) + nearest_.bytes());
    for_each(device_, kernels::kRegister, nearest_.extent(),
             StoreNearest<T>{nearest_.view(),
                             units_per_metre,
                             target.margins,
                             {reinterpret_cast<T*>(rows.data), nearest_.extent(), rows.pitch}},
             nearest_.bytes() + rows.extent.count());
  };
  is_float(depth.format) ? run_as(depth.samples<float>()) : run_as(depth.samples<u16>());
  return {registered_.view(), target.size, depth.format};
}

}  // namespace voxscope
