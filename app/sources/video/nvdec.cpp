#include "app/sources/video/nvdec.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "app/sources/video/deinterlace.hpp"
#include "app/sources/video/frame_converter.hpp"
#include "core/base/error.hpp"
#include "gpu/device/cuda/services.hpp"

extern "C" {
#include <libavutil/hwcontext.h>
}
#if VOXSCOPE_HAS_CUDA
#include <libavutil/hwcontext_cuda.h>
#endif

namespace voxscope {
namespace {

void require(int result, std::string_view step) {
  if (result < 0) throw Error(fmt::format("FFmpeg cannot {}: {}", step, describe_libav(result)));
}

AVHWFramesContext& frames_of(const AVBufferRef* reference) {
  return *reinterpret_cast<AVHWFramesContext*>(reference->data);
}

void check_stream(const AVStream& stream) {
  constexpr std::array kExact{AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_VP8, AV_CODEC_ID_VP9};
  const AVCodecParameters& stated = *stream.codecpar;
  if (std::ranges::count(kExact, stated.codec_id) == 0)
    throw Error(fmt::format("it is {}, and NVDEC is used for H.264, HEVC, VP8 and VP9",
                            avcodec_get_name(stated.codec_id)));
  if (stated.format != AV_PIX_FMT_YUV420P && stated.format != AV_PIX_FMT_YUVJ420P)
    throw Error("it is not 8-bit YUV 4:2:0");
  if (FrameConverter(stream).turns()) throw Error("it has to be turned");
}

Libav<AVBufferRef> open_device() {
#if VOXSCOPE_HAS_CUDA
  Libav<AVBufferRef> device(av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_CUDA));
  if (!device) throw Error("this FFmpeg was built without CUDA");
  static_cast<AVCUDADeviceContext*>(reinterpret_cast<AVHWDeviceContext*>(device->data)->hwctx)->cuda_ctx =
      static_cast<CUcontext>(context_for_decoder());
  require(av_hwdevice_ctx_init(device.get()), "use CUDA");
  return device;
#else
  throw Error("this build has no CUDA backend");
#endif
}

}  // namespace

Nvdec::Nvdec(const AVStream& stream, AVCodecContext& codec) {
  check_stream(stream);
  device_ = open_device();
  codec.hw_device_ctx = owned(av_buffer_ref(device_.get())).release();
  codec.get_format = [](AVCodecContext* /*codec*/, const AVPixelFormat* offered) {
    while (*offered != AV_PIX_FMT_CUDA && *offered != AV_PIX_FMT_NONE) ++offered;
    return *offered;
  };
  // Enough that the next frames are under way while one is awaited. Each takes one of NVDEC's 32 surfaces.
  codec.thread_count = 3;
}

std::string Nvdec::fault_of(const AVFrame& frame) {
  if (frame.format != AV_PIX_FMT_CUDA || frames_of(frame.hw_frames_ctx).sw_format != AV_PIX_FMT_NV12)
    return "NVDEC gives no NV12 for it";
  if (is_interlaced(frame)) return "it is interlaced";
  if (frame.width % 2 != 0 || frame.height % 2 != 0 || frame.crop_left + frame.crop_top != 0)
    return "its size is odd or its corner cropped";
  return {};
}

Image Nvdec::keep(const AVFrame& frame) {
  if (const Size2 size{frame.width, frame.height}; size != size_) {
    pool_ = owned(av_hwframe_ctx_alloc(device_.get()));
    AVHWFramesContext& pool = frames_of(pool_.get());
    pool.format = AV_PIX_FMT_CUDA, pool.sw_format = AV_PIX_FMT_NV12, pool.width = size.width,
    pool.height = size.height;
    require(av_hwframe_ctx_init(pool_.get()), "keep frames on the GPU");
    size_ = size;
  }
  const std::shared_ptr<AVFrame> copy = owned(av_frame_alloc());
  require(av_hwframe_get_buffer(pool_.get(), copy.get(), 0), "keep a frame on the GPU");
  require(av_hwframe_transfer_data(copy.get(), &frame, 0), "copy a frame on the GPU");
  if constexpr (kHasCuda) wait_for_decoder();
  const auto plane = [&](int index) { return reinterpret_cast<const std::byte*>(copy->data[index]); };
  return {{plane(0), size_, static_cast<std::size_t>(copy->linesize[0]), PixelFormat::Bgr8, true,
           YuvPacking::Nv12, plane(1), yuv_matrix_of(frame)},
          copy};
}

}  // namespace voxscope
