#pragma once

#include <vector>

#include "app/sources/frame_pool.hpp"
#include "app/sources/video/libav.hpp"

namespace voxscope {

/// Turns decoded frames into upright grey or BGR ones, by the colour matrix and range that each states.
/// A frame that states none gets exactly the pixels that OpenCV gives.
class FrameConverter {
 public:
  explicit FrameConverter(const AVStream& stream);

  Size2 size_of(const AVFrame& frame) const;
  static PixelFormat format_of(const AVFrame& frame);
  /// Fills a slot of that size and format. False if FFmpeg cannot convert such pixels.
  bool convert(const AVFrame& frame, const Slot& slot);

  /// Whether the frame can go to the GPU as NV12.
  bool suits_nv12(const AVFrame& frame) const;
  bool turns() const { return transpose_ || flip_x_ || flip_y_; }

 private:
  struct Input {
    int width = 0, height = 0, format = 0, matrix = 0, range = 0;
    bool operator==(const Input&) const = default;
  };

  bool prepare(const AVFrame& frame);

  bool transpose_ = false, flip_x_ = false, flip_y_ = false;  ///< Applied in this order.
  Input input_;
  Libav<SwsContext> scaler_;
  std::vector<std::byte> scratch_;
};

/// What `convert` does to 8-bit YUV 4:2:0.
YuvMatrix yuv_matrix_of(const AVFrame& frame);

/// Fills a slot of NV12 from such a frame.
void pack_nv12(const AVFrame& frame, const Slot& slot);

}  // namespace voxscope
