#include "app/sources/mask_frames.hpp"

#include <fmt/core.h>

#include "app/sources/mat.hpp"
#include "gpu/device/for_each.hpp"
#include "gpu/segment/values/gather_masks.hpp"

namespace voxscope {
namespace {

void gather_masks(const Slot& slot, const ArrayView& array, std::string_view source) {
  u32 lost = 0;
  each_on_cpu({array.size.x, array.size.y}, GatherMaskValue{array, slot.row<u32>(0), &lost});
  if (lost != 0) throw Error(fmt::format("{}: {}", source, kMaskValuesRule));
}

}  // namespace

void fill_with_masks(const Slot& slot, const FrameView& image, std::string_view source) {
  const bool has_colours = is_colour(image.format) && !has_equal_channels(image);
  if (has_colours && !is_eight_bit(image.format))
    throw Error(fmt::format("{}: masks are grey, or colours of 8 bits a channel; save them as grey", source));
  gather_masks(slot,
               {image.data,
                {image.size.width, image.size.height, has_colours ? 3 : 1},
                {bytes_per_pixel(image.format), static_cast<i64>(image.pitch), 1},
                sample_type(image.format)},
               source);
}

void fill_with_masks(const Slot& slot, const std::byte* samples, VoxelType type, std::string_view source) {
  gather_masks(slot, ArrayView::of(samples, extent_of(slot.frame->view.size), type), source);
}

void refuse_lossy_masks(std::string_view source, std::string_view format) {
  throw Error(
      fmt::format("{}: {} changes values along every edge, and each value would be a segment; save masks as "
                  "PNG, TIFF or FFV1",
                  source, format));
}

}  // namespace voxscope
