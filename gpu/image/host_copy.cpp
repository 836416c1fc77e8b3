#include "gpu/image/host_copy.hpp"

#include "gpu/device/cuda/services.hpp"
#include "gpu/device/for_each.hpp"
#include "gpu/image/yuv_pixels.hpp"

#include <vector>

namespace voxscope {

Image on_host(const Image& image) {
  const FrameView& view = image.view;
  if (view.is_plain()) return image;
  const Size3 extent{static_cast<int>(view.row_bytes()), view.size.height + view.chroma_rows()};
  auto bytes = std::make_shared<std::vector<std::byte>>(extent.count());
  const auto fetch = [&](const std::byte* from, int first_row, std::size_t rows) {
    const Transfer transfer{bytes->data() + first_row * view.row_bytes(),
                            view.row_bytes(),
                            from,
                            view.pitch,
                            view.row_bytes(),
                            rows};
    if constexpr (kHasCuda) {
      if (view.on_gpu && rows > 0) return fetch_from_gpu(transfer);
    }
    make_cpu_device()->transfer(transfer);
  };
  fetch(view.data, 0, view.size.height);
  fetch(view.chroma, view.size.height, view.chroma_rows());

  FrameView plain{bytes->data(), view.size, 0, view.format};
  plain.pitch = plain.row_bytes();
  if (view.packing == YuvPacking::None) return {plain, bytes};
  const auto pixels = std::make_shared<std::vector<std::byte>>(plain.pitch * view.size.height);
  const DeviceFrame stored{
      {bytes->data(), extent, view.row_bytes()}, view.size, view.format, view.packing, view.matrix};
  each_on_cpu(extent_of(view.size), YuvToBgr{{stored}, {pixels->data(), extent_of(view.size), plain.pitch}});
  plain.data = pixels->data();
  return {plain, pixels};
}

}  // namespace voxscope
