#pragma once

#include "app/sources/video/libav.hpp"
#include "core/frames/frame_set.hpp"

#include <string>

namespace voxscope {

/// Decoding on the GPU, through FFmpeg, for the codecs whose standards fix every pixel.
class Nvdec {
 public:
  /// Prepares a codec that has not been opened, or throws an Error that says why it cannot.
  Nvdec(const AVStream& stream, AVCodecContext& codec);

  /// Why a decoded frame is not one for the engine. Empty if it is.
  static std::string fault_of(const AVFrame& frame);

  /// A copy on the GPU, since the decoder has few surfaces and the engine holds several frames.
  Image keep(const AVFrame& frame);

 private:
  Libav<AVBufferRef> device_, pool_;
  Size2 size_;
};

}  // namespace voxscope
