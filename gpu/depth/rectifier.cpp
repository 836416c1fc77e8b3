#include "gpu/depth/rectifier.hpp"
#include "gpu/image/yuv_pixels.hpp"

namespace voxscope {

DeviceView<const Vec2i> Rectifier::places(const std::shared_ptr<const Remap>& remap) {
  if (!remap) return {};
  return uploaded_.get(remap, [&]() -> DeviceView<const Vec2i> {
    upload(device_, remap_, remap->view());
    return remap_.view();
  });
}

DeviceFrame Rectifier::run(const DeviceFrame& frame, const std::shared_ptr<const Remap>& remap, bool blends) {
  if (!remap || frame.size.empty()) return frame;
  if (frame.packing != YuvPacking::None) {
    const DeviceView<std::byte> bgr = resize_for_frame(device_, converted_, frame.size, frame.format);
    for_each(device_, kernels::kRectify, extent_of(frame.size), YuvToBgr{{frame}, bgr});
    return run({converted_.view(), frame.size, frame.format}, remap, blends);
  }
  check_same_extent(extent_of(frame.size), extent_of(remap->size));
  const DeviceView<std::byte> rows = resize_for_frame(device_, corrected_, frame.size, frame.format);
  with_sample_type(frame.format, [&]<class T>(T) {
    const DeviceView<const T> from = frame.samples<T>();
    for_each(device_, kernels::kRectify, extent_of(frame.size),
             RemapPixel<T>{from,
                           places(remap),
                           is_colour(frame.format) ? 3 : 1,
                           blends,
                           {reinterpret_cast<T*>(rows.data), from.extent, rows.pitch}},
             2 * rows.extent.count() + remap_.bytes());
  });
  return {corrected_.view(), frame.size, frame.format};
}

}  // namespace voxscope
