#include "core/frames/frame_set.hpp"

#include <cstring>
#include <vector>

namespace voxscope {

Image copy_of(const FrameView& view) {
  const auto bytes = std::make_shared<std::vector<std::byte>>(view.row_bytes() * view.size.height);
  for (int y = 0; y < view.size.height; ++y)
    std::memcpy(bytes->data() + y * view.row_bytes(), view.data + y * view.pitch, view.row_bytes());
  return {{bytes->data(), view.size, view.row_bytes(), view.format}, bytes};
}

}  // namespace voxscope
