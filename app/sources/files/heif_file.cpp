#include "app/sources/files/heif_file.hpp"

#include <fmt/core.h>
#include <libheif/heif.h>

#include <memory>
#include <opencv2/imgproc.hpp>

#include "core/base/error.hpp"
#include "core/frames/frame.hpp"

namespace voxscope {
namespace {

struct HeifDeleter {
  void operator()(heif_context* context) const { heif_context_free(context); }
  void operator()(heif_image_handle* handle) const { heif_image_handle_release(handle); }
  void operator()(heif_image* image) const { heif_image_release(image); }
};

template <class T>
using Heif = std::unique_ptr<T, HeifDeleter>;

cv::Mat plane_of(heif_image& image, heif_channel channel, int channels) {
  int pitch = 0;
  u8* pixels = heif_image_get_plane(&image, channel, &pitch);
  const int depth = heif_image_get_bits_per_pixel_range(&image, channel) > 8 ? CV_16U : CV_8U;
  return {heif_image_get_height(&image, channel), heif_image_get_width(&image, channel),
          CV_MAKETYPE(depth, channels), pixels, static_cast<std::size_t>(pitch)};
}

}  // namespace

HeifPicture decode_heif(std::string_view bytes, const std::string& name) {
  const auto check = [&](const heif_error& error) {
    if (error.code == heif_error_Ok) return;
    throw Error(fmt::format("{}: this HEIC or AVIF file cannot be decoded ({}); convert it to PNG", name,
                            error.message));
  };
  const Heif<heif_context> context(heif_context_alloc());
  check(heif_context_read_from_memory_without_copy(context.get(), bytes.data(), bytes.size(), nullptr));
  heif_image_handle* primary = nullptr;
  check(heif_context_get_primary_image_handle(context.get(), &primary));
  const Heif<heif_image_handle> handle(primary);
  check_frame_size(heif_image_handle_get_width(primary), heif_image_handle_get_height(primary), name);
  const auto decode = [&](heif_colorspace space, heif_chroma chroma) {
    heif_image* image = nullptr;
    check(heif_decode_image(primary, &image, space, chroma, nullptr));
    return Heif<heif_image>(image);
  };

  HeifPicture picture{.has_others = heif_context_get_number_of_top_level_images(context.get()) > 1};
  // Only decoding tells whether it is grey.
  if (const auto stored = decode(heif_colorspace_undefined, heif_chroma_undefined);
      heif_image_get_chroma_format(stored.get()) == heif_chroma_monochrome) {
    picture.pixels = plane_of(*stored, heif_channel_Y, 1).clone();
    return picture;
  }
  const int bits = heif_image_handle_get_luma_bits_per_pixel(primary);
  const auto rgb =
      decode(heif_colorspace_RGB, bits > 8 ? heif_chroma_interleaved_RRGGBB_LE : heif_chroma_interleaved_RGB);
  cv::cvtColor(plane_of(*rgb, heif_channel_interleaved, 3), picture.pixels, cv::COLOR_RGB2BGR);
  // As in a video, ten bits are what phones record.
  if (bits > 8)
    picture.pixels.convertTo(picture.pixels, bits > 10 ? CV_16U : CV_8U,
                             (bits > 10 ? 65535.0 : 255.0) / ((1 << bits) - 1));
  return picture;
}

}  // namespace voxscope
