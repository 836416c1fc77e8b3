#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libswscale/swscale.h>
}

#include <memory>
#include <new>
#include <string>

namespace voxscope {

struct LibavDeleter {
  void operator()(AVBufferRef* buffer) const { av_buffer_unref(&buffer); }
  void operator()(AVCodecContext* codec) const { avcodec_free_context(&codec); }
  void operator()(AVIOContext* bytes) const { avio_close(bytes); }
  void operator()(AVFrame* frame) const { av_frame_free(&frame); }
  void operator()(AVPacket* packet) const { av_packet_free(&packet); }
  void operator()(SwsContext* scaler) const { sws_freeContext(scaler); }
  void operator()(AVFormatContext* format) const {
    if (format->iformat != nullptr) return avformat_close_input(&format);
    avio_closep(&format->pb);
    avformat_free_context(format);
  }
};

template <class T>
using Libav = std::unique_ptr<T, LibavDeleter>;

/// Owns what an allocating call returned.
template <class T>
Libav<T> owned(T* object) {
  if (object == nullptr) throw std::bad_alloc();
  return Libav<T>(object);
}

inline std::string describe_libav(int error) {
  char text[AV_ERROR_MAX_STRING_SIZE]{};
  return av_make_error_string(text, sizeof text, error);
}

/// FFmpeg's own messages would repeat ours, and may quote a URL with its password.
inline void silence_libav() { av_log_set_level(AV_LOG_QUIET); }

}  // namespace voxscope
