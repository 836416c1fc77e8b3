#pragma once

#include "gpu/image/channel_pixels.hpp"
#include "gpu/image/device_frame.hpp"

namespace voxscope {

/// The rows of a YUV frame on the device.
struct YuvRows {
  DeviceFrame frame;

  VOXSCOPE_HD const u8* luma(int y) const { return reinterpret_cast<const u8*>(frame.bytes.row(y)); }
  VOXSCOPE_HD const u8* chroma(int y) const {
    return frame.packing == YuvPacking::Nv12 ? luma(frame.size.height + y / 2) : nullptr;
  }
  VOXSCOPE_HD Vec3i at(int x, int y) const { return yuv_at(frame.packing, luma(y), chroma(y), x); }
};

/// Converts a span of a row and splits it into planes.
struct SplitYuv {
  static constexpr int kSpan = 16;
  using Span = Pack<u8, kSpan>;
  YuvRows rows;
  Planes<u8> planes;
  bool mirror;

  VOXSCOPE_HD void operator()(int span, int y) const {
    const int x = span * kSpan;
    if (mirror)
      return convert(x, y, [&](int i) { return rows.at(greater(0, rows.frame.size.width - 1 - x - i), y); });
    if (rows.frame.packing == YuvPacking::Yuyv) {
      const auto pairs = Pack<u8, 2 * kSpan>::load(rows.luma(y) + 2 * x);
      return convert(x, y, [&](int i) { return yuv_at(YuvPacking::Yuyv, pairs.at, nullptr, i); });
    }
    const Span luma = Span::load(rows.luma(y) + x);
    const Span chroma = Span::load(rows.chroma(y) + x);
    convert(x, y, [&](int i) { return yuv_at(YuvPacking::Nv12, luma.at, chroma.at, i); });
  }

  template <class Read>
  VOXSCOPE_HD void convert(int x, int y, const Read& read) const {
    Span spans[3];
    VOXSCOPE_UNROLL
    for (int i = 0; i < kSpan; ++i) {
      const Vec3i yuv = read(i);
      VOXSCOPE_UNROLL
      for (int channel = 0; channel < 3; ++channel)
        spans[channel].at[i] =
            x + i < rows.frame.size.width ? rows.frame.matrix.channel(2 - channel, yuv) : 0;
    }
    VOXSCOPE_UNROLL
    for (int channel = 0; channel < 3; ++channel) spans[channel].store(planes.channel[channel].row(y) + x);
  }
};

/// For the steps that come before the split.
struct YuvToBgr {
  YuvRows rows;
  DeviceView<std::byte> bgr;

  VOXSCOPE_HD void operator()(int x, int y) const {
    const Vec3i yuv = rows.at(x, y);
    VOXSCOPE_UNROLL
    for (int channel = 0; channel < 3; ++channel)
      bgr(3 * x + channel, y) = std::byte{rows.frame.matrix.channel(channel, yuv)};
  }
};

}  // namespace voxscope
