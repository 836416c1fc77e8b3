#include "app/sources/video/deinterlace.hpp"

extern "C" {
#include <libavutil/imgutils.h>
#include <libavutil/pixdesc.h>
}

#include "core/base/portable.hpp"

namespace voxscope {
namespace {

#ifdef AV_FRAME_FLAG_INTERLACED
bool has_fields(const AVFrame& frame) { return (frame.flags & AV_FRAME_FLAG_INTERLACED) != 0; }
bool top_is_first(const AVFrame& frame) { return (frame.flags & AV_FRAME_FLAG_TOP_FIELD_FIRST) != 0; }
#else
bool has_fields(const AVFrame& frame) { return frame.interlaced_frame != 0; }
bool top_is_first(const AVFrame& frame) { return frame.top_field_first != 0; }
#endif

template <class T>
void hold_between(u8* plane, std::ptrdiff_t pitch, int row_bytes, int rows, int first_row) {
  const auto row = [&](int y) { return reinterpret_cast<T*>(plane + y * pitch); };
  for (int y = first_row; y < rows && rows > 1; y += 2) {
    const T* above = row(y > 0 ? y - 1 : 1);
    const T* below = row(y + 1 < rows ? y + 1 : y - 1);
    T* own = row(y);
    for (std::size_t x = 0; x < row_bytes / sizeof(T); ++x)
      own[x] = clamped(own[x], lesser(above[x], below[x]), greater(above[x], below[x]));
  }
}

}  // namespace

bool is_interlaced(const AVFrame& frame) {
  constexpr u64 kNotNumbers = AV_PIX_FMT_FLAG_PAL | AV_PIX_FMT_FLAG_BITSTREAM | AV_PIX_FMT_FLAG_FLOAT |
                              AV_PIX_FMT_FLAG_BE | AV_PIX_FMT_FLAG_BAYER;
  return has_fields(frame) &&
         (av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format))->flags & kNotNumbers) == 0;
}

Libav<AVFrame> deinterlaced(const AVFrame& frame) {
  Libav<AVFrame> copy = owned(av_frame_clone(&frame));
  if (av_frame_make_writable(copy.get()) < 0) throw std::bad_alloc();
  const auto format = static_cast<AVPixelFormat>(frame.format);
  const AVPixFmtDescriptor& layout = *av_pix_fmt_desc_get(format);
  // Before conversion, since the rows of subsampled colour alternate between the fields too.
  for (int plane = 0; plane < av_pix_fmt_count_planes(format); ++plane) {
    const int rows = divide_up(frame.height, plane == 1 || plane == 2 ? 1 << layout.log2_chroma_h : 1);
    (layout.comp[0].depth > 8 ? hold_between<u16>
                              : hold_between<u8>)(copy->data[plane], copy->linesize[plane],
                                                  av_image_get_linesize(format, frame.width, plane), rows,
                                                  top_is_first(frame) ? 1 : 0);
  }
  return copy;
}

}  // namespace voxscope
