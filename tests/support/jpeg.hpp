#pragma once

#include <cstdio>
// It needs FILE.
#include <jpeglib.h>

#include <cstdlib>
#include <memory>
#include <string>

#include "gpu/reference/patterns.hpp"

namespace voxscope::test {

/// The defaults are a webcam's.
struct JpegForm {
  Size2 luma_blocks{2, 1}, chroma_blocks{1, 1};  ///< In an MCU. Grey has no chroma.
  int quality = 85;
  unsigned restart_interval = 0;
  bool has_own_tables = false, is_progressive = false;
};

/// Through libjpeg itself, since OpenCV before 4.7 writes only 4:2:0.
inline std::string jpeg_of(HostImage<patterns::Bgr> picture, const JpegForm& form = {}) {
  jpeg_error_mgr handlers{};
  jpeg_compress_struct encoder{.err = jpeg_std_error(&handlers)};
  jpeg_create_compress(&encoder);
  unsigned char* bytes = nullptr;
  unsigned long count = 0;
  jpeg_mem_dest(&encoder, &bytes, &count);
  encoder.image_width = picture.size.width, encoder.image_height = picture.size.height;
  encoder.input_components = 3, encoder.in_color_space = JCS_EXT_BGR;
  jpeg_set_defaults(&encoder);
  if (form.chroma_blocks.empty()) jpeg_set_colorspace(&encoder, JCS_GRAYSCALE);
  jpeg_set_quality(&encoder, form.quality, TRUE);
  for (int index = 0; index < encoder.num_components; ++index) {
    const Size2 blocks = index == 0 ? form.luma_blocks : form.chroma_blocks;
    encoder.comp_info[index].h_samp_factor = blocks.width;
    encoder.comp_info[index].v_samp_factor = blocks.height;
  }
  encoder.restart_interval = form.restart_interval;
  encoder.optimize_coding = form.has_own_tables ? TRUE : FALSE;
  if (form.is_progressive) jpeg_simple_progression(&encoder);
  jpeg_start_compress(&encoder, TRUE);
  for (int y = 0; y < picture.size.height; ++y) {
    auto* row = reinterpret_cast<JSAMPLE*>(picture.view().row(y));
    jpeg_write_scanlines(&encoder, &row, 1);
  }
  jpeg_finish_compress(&encoder);
  jpeg_destroy_compress(&encoder);
  const std::unique_ptr<void, void (*)(void*)> owner(bytes, std::free);
  return {reinterpret_cast<const char*>(bytes), count};
}

}  // namespace voxscope::test
