#include "app/sources/video/frame_converter.hpp"

extern "C" {
#include <libavutil/pixdesc.h>
}

#include <algorithm>
#include <array>
#include <cstring>

#include "app/sources/mat.hpp"

namespace voxscope {
namespace {

const AVPixFmtDescriptor& layout_of(const AVFrame& frame) {
  return *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
}

const std::int32_t* display_matrix(const AVStream& stream) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)
  const AVPacketSideData* side = av_packet_side_data_get(
      stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
  const u8* data = side != nullptr ? side->data : nullptr;
#else
  const u8* data = av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, nullptr);
#endif
  return reinterpret_cast<const std::int32_t*>(data);
}

/// swscale would clip floats, or scramble them. False unless they are of 32 bits.
bool copy_floats(const AVFrame& frame, std::byte* pixels, const FrameView& view) {
  const AVPixFmtDescriptor& layout = layout_of(frame);
  if (layout.comp[0].depth != 32) return false;
  const int samples = is_colour(view.format) ? 3 : 1;
  for (int sample = 0; sample < samples; ++sample) {
    const AVComponentDescriptor& part = layout.comp[samples - 1 - sample];
    for (std::ptrdiff_t y = 0; y < frame.height; ++y) {
      const u8* from = frame.data[part.plane] + y * frame.linesize[part.plane] + part.offset;
      std::byte* to = pixels + y * view.pitch + sample * sizeof(float);
      for (int x = 0; x < frame.width; ++x, from += part.step, to += samples * sizeof(float)) {
        std::memcpy(to, from, sizeof(float));
        if ((layout.flags & AV_PIX_FMT_FLAG_BE) != 0) std::reverse(to, to + sizeof(float));
      }
    }
  }
  return true;
}

}  // namespace

FrameConverter::FrameConverter(const AVStream& stream) {
  // A stored (x, y) is shown at (m[0] x + m[3] y, m[1] x + m[4] y).
  const std::int32_t* m = display_matrix(stream);
  if (m == nullptr) return;
  transpose_ = std::abs(i64{m[1]}) > std::abs(i64{m[0]});
  flip_x_ = m[transpose_ ? 3 : 0] < 0;
  flip_y_ = m[transpose_ ? 1 : 4] < 0;
}

Size2 FrameConverter::size_of(const AVFrame& frame) const {
  return transpose_ ? Size2{frame.height, frame.width} : Size2{frame.width, frame.height};
}

PixelFormat FrameConverter::format_of(const AVFrame& frame) {
  const AVPixFmtDescriptor& layout = layout_of(frame);
  const int bits = layout.comp[0].depth;
  if ((layout.flags & AV_PIX_FMT_FLAG_FLOAT) != 0)
    return layout.nb_components > 2 ? PixelFormat::BgrFloat32 : PixelFormat::Float32;
  if (layout.nb_components > 2 || (layout.flags & AV_PIX_FMT_FLAG_PAL) != 0) {
    // Ten bits are what phones record; more come from instruments.
    return bits > 10 ? PixelFormat::Bgr16 : PixelFormat::Bgr8;
  }
  return bits > 8 ? PixelFormat::Grey16 : PixelFormat::Grey8;
}

bool FrameConverter::prepare(const AVFrame& frame) {
  const Input input{frame.width, frame.height, frame.format, frame.colorspace, frame.color_range};
  if (scaler_ && input == input_) return true;
  input_ = input;

  constexpr std::array kOutputs{AV_PIX_FMT_GRAY8, AV_PIX_FMT_GRAY16, AV_PIX_FMT_GRAYF32, AV_PIX_FMT_BGR24,
                                AV_PIX_FMT_BGR48};
  const PixelFormat format = format_of(frame);
  const AVPixFmtDescriptor& layout = layout_of(frame);
  auto from = static_cast<AVPixelFormat>(frame.format);
  // Grey of 10 or 12 bits is a measurement: keep its values, where FFmpeg would stretch them.
  if (format == PixelFormat::Grey16 && layout.nb_components == 1)
    from = (layout.flags & AV_PIX_FMT_FLAG_BE) != 0 ? AV_PIX_FMT_GRAY16BE : AV_PIX_FMT_GRAY16LE;
  scaler_.reset(sws_getContext(frame.width, frame.height, from, frame.width, frame.height,
                               kOutputs.at(static_cast<std::size_t>(format)), SWS_BICUBIC, nullptr, nullptr,
                               nullptr));
  if (!scaler_) return false;

  if (is_colour(format) && (layout.flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)) == 0) {
    constexpr int kUnity = 1 << 16;
    const int* matrix = sws_getCoefficients(frame.colorspace);
    const bool full =
        frame.color_range == AVCOL_RANGE_JPEG || std::string_view(layout.name).starts_with("yuvj");
    sws_setColorspaceDetails(scaler_.get(), matrix, full ? 1 : 0, matrix, 1, 0, kUnity, kUnity);
  }
  return true;
}

bool FrameConverter::convert(const AVFrame& frame, const Slot& slot) {
  const bool floats = is_float(slot.frame->view.format);
  if (!floats && !prepare(frame)) return false;
  // The vectorised converters work on 16 pixels at once, and leave out the rest of a packed row.
  const bool direct = frame.width % 16 == 0 && !transpose_;
  FrameView stored = slot.frame->view;
  if (!direct) {
    stored.size = {frame.width, frame.height};
    stored.pitch = round_up(frame.width, 64) * bytes_per_pixel(stored.format);
    scratch_.resize(stored.pitch * (frame.height + 1));
    stored.data = scratch_.data();
  }
  std::byte* pixels = direct ? slot.pixels : scratch_.data();
  const std::array<u8*, 4> planes{reinterpret_cast<u8*>(pixels)};
  const std::array<int, 4> pitches{static_cast<int>(stored.pitch)};
  if (floats ? !copy_floats(frame, pixels, stored)
             : sws_scale(scaler_.get(), frame.data, frame.linesize, 0, frame.height, planes.data(),
                         pitches.data()) < 0)
    return false;

  cv::Mat shown = as_mat(slot.frame->view);
  if (transpose_)
    cv::transpose(as_mat(stored), shown);
  else if (!direct)
    as_mat(stored).copyTo(shown);
  if (flip_x_) cv::flip(shown, shown, 1);
  if (flip_y_) cv::flip(shown, shown, 0);
  return true;
}

}  // namespace voxscope
