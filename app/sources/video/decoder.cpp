#include "app/sources/video/decoder.hpp"

#include <fmt/core.h>

extern "C" {
#include <libavutil/opt.h>
}

#include "app/sources/video/frame_converter.hpp"

namespace voxscope {
namespace {

bool is_camera_like_jpeg(const AVStream& stream) {
  const AVCodecParameters& stated = *stream.codecpar;
  const auto format = static_cast<AVPixelFormat>(stated.format);
  return stated.codec_id == AV_CODEC_ID_MJPEG && !FrameConverter(stream).turns() &&
         (format == AV_PIX_FMT_YUVJ420P || format == AV_PIX_FMT_YUVJ422P || format == AV_PIX_FMT_YUVJ444P);
}

}  // namespace

Decoder::Decoder(const std::string& spec, const SourceOptions& options, bool tries_gpu)
    : demuxer_(spec, options), jpeg_slots_(options.pin) {
  const AVCodecParameters* stated = demuxer_.stream().codecpar;
  if (stated->width > 0 && stated->height > 0)
    check_frame_size(stated->width, stated->height, demuxer_.name());
  const AVCodec* codec = avcodec_find_decoder(stated->codec_id);
  codec_ = owned(avcodec_alloc_context3(codec));
  int result = avcodec_parameters_to_context(codec_.get(), stated);
  codec_->pkt_timebase = demuxer_.stream().time_base;
  codec_->max_pixels = 2 * kMaxFramePixels;  // It counts the padding.
  codec_->thread_count = 0;
  // Each frame thread holds a frame back.
  if (demuxer_.live()) codec_->thread_type = FF_THREAD_SLICE;
  // A file keeps FFmpeg's pixels, which are OpenCV's, unless the user asks for the GPU.
  const bool is_jpeg = is_camera_like_jpeg(demuxer_.stream());
  if (is_jpeg && (demuxer_.live() || (tries_gpu && options.file.decoding == Decoding::Gpu))) {
    jpeg_.emplace(tries_gpu ? make_cuda_device : nullptr);
    codec_->thread_count = 1;  // It gets the odd damaged frame, and must not hold that back.
  } else if (tries_gpu) {
    try {
      if (is_jpeg)
        throw Error("Motion JPEG has slightly other pixels on the GPU, which --decode gpu accepts");
      if (!demuxer_.seekable()) throw Error("it cannot be read again, should NVDEC fail");
      nvdec_.emplace(demuxer_.stream(), *codec_);
    } catch (const Error& error) {
      gpu_refusal_ = error.what();
    }
  }
  if (result >= 0) result = avcodec_open2(codec_.get(), codec, nullptr);
  if (result < 0 && stated->codec_id == AV_CODEC_ID_RAWVIDEO)
    throw Error(demuxer_.name() + ": headerless frames need --raw WxH:TYPE, as in --raw 1024x1000:u16");
  if (result < 0) {
    throw Error(fmt::format("{}: cannot decode its {} video: {}; convert it to H.264", demuxer_.name(),
                            avcodec_get_name(stated->codec_id), describe_libav(result)));
  }
}

bool Decoder::decode_jpeg() {
  const Size2 stated{demuxer_.stream().codecpar->width, demuxer_.stream().codecpar->height};
  const Slot slot = jpeg_->decode({packet_->data, static_cast<std::size_t>(packet_->size)}, [&](Size2 size) {
    if (size != stated) throw Error("one field of a frame, or a damaged size");
    return jpeg_slots_.acquire(size, PixelFormat::Bgr8);
  });
  gpu_refusal_ = jpeg_->device_failure();
  if (!slot.frame) return false;
  jpeg_pixels_ = {slot.frame->view, slot.frame};
  av_frame_unref(frame_.get());
  frame_->width = stated.width, frame_->height = stated.height, frame_->format = AV_PIX_FMT_BGR24;
  frame_->pts = packet_->pts;
  frame_->best_effort_timestamp = packet_->pts != AV_NOPTS_VALUE ? packet_->pts : packet_->dts;
  return true;
}

bool Decoder::advance() {
  jpeg_pixels_ = {};
  // Each thread may report one failure while draining, but a broken codec may never stop.
  for (int failures = 0; failures < 256;) {
    if (nvdec_ && damaged_) gpu_refusal_ = "NVDEC refuses it or finds it damaged";
    if (nvdec_ && !gpu_refusal_.empty()) return false;
    const int result = avcodec_receive_frame(codec_.get(), frame_.get());
    if (result >= 0) {
      damaged_ = damaged_ || frame_->decode_error_flags != 0;
      if (nvdec_) gpu_refusal_ = Nvdec::fault_of(*frame_);
      if (nvdec_ && (damaged_ || !gpu_refusal_.empty())) continue;
      return true;
    }
    if (result == AVERROR_EOF) break;
    damaged_ = damaged_ || result != AVERROR(EAGAIN);
    if (result != AVERROR(EAGAIN) || draining_) {
      ++failures;
      continue;
    }
    failures = 0;
    draining_ = !demuxer_.read(*packet_);
    // To the codec an empty packet means the end.
    if (!draining_ && packet_->size == 0) continue;
    if (!draining_) packets_end_ = packet_->pos + packet_->size;
    if (!draining_ && jpeg_ && (packet_->flags & AV_PKT_FLAG_DISCARD) == 0 && decode_jpeg()) return true;
    if (avcodec_send_packet(codec_.get(), draining_ ? nullptr : packet_.get()) < 0) damaged_ = true;
  }
  return false;
}

bool Decoder::ended_early() const {
  // A Y4M has nothing after its last frame, and FFmpeg takes part of one for the end.
  const AVFormatContext& container = demuxer_.container();
  const bool has_rest =
      container.iformat == av_find_input_format("yuv4mpegpipe") && packets_end_ < avio_size(container.pb);
  return has_rest || demuxer_.ended_early();
}

bool Decoder::guesses_rate() const {
  // The demuxer of a bare stream has to be told a rate.
  const AVClass* options = demuxer_.container().iformat->priv_class;
  return codec_->framerate.num <= 0 && options != nullptr &&
         av_opt_find(static_cast<void*>(&options), "framerate", nullptr, 0, AV_OPT_SEARCH_FAKE_OBJ) !=
             nullptr;
}

bool Decoder::jump_to(i64 timestamp) {
  if (!demuxer_.seek(timestamp)) return false;
  avcodec_flush_buffers(codec_.get());
  draining_ = false;
  while (advance())
    if (frame_->best_effort_timestamp >= timestamp) return frame_->best_effort_timestamp == timestamp;
  return false;
}

}  // namespace voxscope
