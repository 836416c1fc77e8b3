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

bool has_full_range(const AVFrame& frame) {
  return frame.color_range == AVCOL_RANGE_JPEG || std::string_view(layout_of(frame).name).starts_with("yuvj");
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
  if (frame.format == AV_PIX_FMT_CUDA) return PixelFormat::Bgr8;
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

    sws_setColorspaceDetails(scaler_.get(), matrix, has_full_range(frame) ? 1 : 0, matrix, 1, 0, kUnity,
                             kUnity);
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

bool FrameConverter::suits_nv12(const AVFrame& frame) const {
  return (frame.format == AV_PIX_FMT_YUV420P || frame.format == AV_PIX_FMT_YUVJ420P) &&
         frame.width % 2 == 0 && frame.height % 2 == 0 && frame.linesize[0] > 0 && !turns();
}

YuvMatrix yuv_matrix_of(const AVFrame& frame) {
  // swscale multiplies eight times a sample by a gain of 13 fractional bits, and keeps the product's upper
  // half.
  const bool full = has_full_range(frame);
  const auto gain = [](i64 sixteen_bits) { return 8 * static_cast<int>((sixteen_bits + 4) >> 3); };
  const auto chroma = [&](int index, i64 sign) {
    const i64 stated = sign * sws_getCoefficients(frame.colorspace)[index];
    return gain(full ? stated * 224 / 255 : stated);
  };
  const int luma = gain(full ? 1 << 16 : (i64{255} << 16) / 219);
  YuvMatrix matrix{
      .gains = {{luma, chroma(1, 1), 0}, {luma, chroma(2, -1), chroma(3, -1)}, {luma, 0, chroma(0, 1)}},
      .term_bits = 16};
  for (int row = 0; row < 3; ++row) {
    for (int term = 0; term < 3; ++term)
      matrix.offsets[row][term] = -matrix.gains[row][term] * (term > 0 ? 128 : (full ? 0 : 16));
  }
  return matrix;
}

void pack_nv12(const AVFrame& frame, const Slot& slot) {
  const auto plane = [&](int index, int step) {
    return cv::Mat(frame.height / step, frame.width / step, CV_8UC1, frame.data[index],
                   frame.linesize[index]);
  };
  plane(0, 1).copyTo(cv::Mat(frame.height, frame.width, CV_8UC1, slot.pixels));
  cv::Mat chroma(frame.height / 2, frame.width / 2, CV_8UC2, slot.row<u8>(frame.height));
  cv::merge(std::vector{plane(1, 2), plane(2, 2)}, chroma);
}

}  // namespace voxscope
