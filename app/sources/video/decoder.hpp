#pragma once

#include <optional>
#include "app/sources/camera/motion_jpeg.hpp"
#include "app/sources/video/demuxer.hpp"
#include "app/sources/video/nvdec.hpp"

namespace voxscope {

/// The decoded frames of a file or URL, in the order in which they are shown.
class Decoder {
 public:
  Decoder(const std::string& spec, const SourceOptions& options, bool tries_gpu = false);

  /// Decodes the next frame into `frame()`. False at the end.
  bool advance();
  /// Decodes up to the frame with this timestamp. False if it was missed, which leaves the place unknown.
  bool jump_to(i64 timestamp);

  const AVFrame& frame() const { return *frame_; }
  const Demuxer& demuxer() const { return demuxer_; }
  /// The pixels of a frame that was decoded as a camera's MJPG is. `frame()` then has only their size and
  /// time.
  const Image& jpeg_pixels() const { return jpeg_pixels_; }
  /// Null unless the frames are on the GPU.
  Nvdec* nvdec() { return nvdec_ ? &*nvdec_ : nullptr; }
  /// Why the GPU was tried in vain. If NVDEC had begun, this decoder gives no more frames.
  const std::string& gpu_refusal() const { return gpu_refusal_; }
  /// Whether the codec has skipped or patched anything.
  bool damaged() const { return damaged_; }
  /// Whether the end, once it is reached, came too early.
  bool ended_early() const;
  /// Whether the file states neither times nor a rate, so that those given are FFmpeg's default.
  bool guesses_rate() const;

 private:
  bool decode_jpeg();

  Demuxer demuxer_;
  std::optional<MotionJpeg> jpeg_;
  FramePool jpeg_slots_;
  Image jpeg_pixels_;
  std::optional<Nvdec> nvdec_;
  std::string gpu_refusal_;
  Libav<AVCodecContext> codec_;
  Libav<AVPacket> packet_ = owned(av_packet_alloc());
  Libav<AVFrame> frame_ = owned(av_frame_alloc());
  i64 packets_end_ = 0;  ///< In the file.
  bool draining_ = false, damaged_ = false;
};

}  // namespace voxscope
