#include "app/outputs/video_writer.hpp"

#include <fmt/core.h>

extern "C" {
#include <libavutil/opt.h>
}

#include <algorithm>
#include <cmath>

#include "app/formats/input_file.hpp"
#include "app/formats/output_file.hpp"
#include "app/formats/palette.hpp"
#include "app/outputs/picture_mat.hpp"
#include "app/sources/mat.hpp"
#include "app/sources/source.hpp"
#include "app/sources/video/demuxer.hpp"
#include "app/sources/video/libav.hpp"

namespace voxscope {

enum class VideoContainer { Mp4, Matroska, Webm, Gif };

namespace {

constexpr int kTicksPerSecond = 60000;  // Whole ticks a frame at the usual rates, 29.97 among them.
constexpr int kTicksPerMillisecond = kTicksPerSecond / 1000;

constexpr std::array kMuxers{"mp4", "matroska", "webm", "gif"};

VideoContainer container_of(const std::filesystem::path& file) {
  const std::string type = lower_extension(file);
  if (type == ".gif") return VideoContainer::Gif;
  if (type == ".webm") return VideoContainer::Webm;
  return type == ".mkv" ? VideoContainer::Matroska : VideoContainer::Mp4;
}

/// Gives a GIF's frame a palette of its own, whose last entry is transparent.
void fill_with_palette(const cv::Mat_<cv::Vec4b>& bgra, AVFrame& frame) {
  constexpr u8 kClear = 255, kLeastAlpha = 128;
  const auto colour_of = [](const cv::Vec4b& pixel) { return Rgba{pixel[2], pixel[1], pixel[0], 255}; };
  std::vector<Rgba> shown;
  for (const cv::Vec4b& pixel : bgra)
    if (pixel[3] >= kLeastAlpha) shown.push_back(colour_of(pixel));
  const Palette palette(shown, kClear);
  const std::span entries(reinterpret_cast<u32*>(frame.data[1]), AVPALETTE_COUNT);
  std::ranges::fill(entries, 0xFF000000);
  entries[kClear] = 0;
  for (std::size_t index = 0; const Rgba colour : palette.colours())
    entries[index++] |= u32{colour.red} << 16 | u32{colour.green} << 8 | colour.blue;
  cv::Mat_<u8> indices(bgra.rows, bgra.cols, frame.data[0], frame.linesize[0]);
  std::transform(bgra.begin(), bgra.end(), indices.begin(), [&](const cv::Vec4b& pixel) {
    return pixel[3] >= kLeastAlpha ? static_cast<u8>(palette.index_of(colour_of(pixel))) : kClear;
  });
}

Libav<AVFormatContext> new_container(const char* kind) {
  AVFormatContext* format = nullptr;
  avformat_alloc_output_context2(&format, nullptr, kind, nullptr);
  return owned(format);
}

int open_bytes(AVFormatContext& format, const OutputFile& file) {
  return avio_open(&format.pb, ("file:" + file.path().string()).c_str(), AVIO_FLAG_WRITE);
}

/// Copies a fragmented MP4 into an ordinary one, in which every player can seek. Where there is no room for
/// the copy, the fragments stay.
void defragment(const std::filesystem::path& file) try {
  Demuxer fragments(resolved(file), {});
  OutputFile output(file);
  const Libav<AVFormatContext> format = new_container("mp4");
  AVStream* stream = avformat_new_stream(format.get(), nullptr);
  if (stream == nullptr || avcodec_parameters_copy(stream->codecpar, fragments.stream().codecpar) < 0) return;
  stream->time_base = fragments.stream().time_base;
  if (open_bytes(*format, output) < 0 || avformat_write_header(format.get(), nullptr) < 0) return;
  for (const Libav<AVPacket> packet = owned(av_packet_alloc()); fragments.read(*packet);)
    if (av_write_frame(format.get(), packet.get()) < 0) return;
  if (!fragments.ended_early() && av_write_trailer(format.get()) >= 0 && avio_closep(&format->pb) >= 0)
    output.commit();
} catch (const OutputError&) {  // NOLINT(bugprone-empty-catch): the fragments are a whole video.
}

}  // namespace

/// Each frame goes to the file as a fragment of its own when the next one comes, so the video plays wherever
/// it is cut off.
class VideoWriter::Encoder {
 public:
  Encoder(const std::filesystem::path& file, double fps, Size2 size)
      : size_(size.width, size.height),
        output_(file),
        container_(container_of(file)),
        fps_(fps > 0 ? fps : kNominalRate) {
    silence_libav();
    format_->flush_packets = 1;
    check(open_bytes(*format_, output_));
  }

  void write(const Picture& picture, std::optional<double> time_s) {
    check_frame_size(picture.view.size.width, picture.view.size.height, output_.target().string());
    const double time = time_s.value_or(static_cast<double>(count_) / fps_);
    if (count_++ == 0) origin_s_ = time;
    const i64 ticks = std::llround((time - origin_s_) * kTicksPerSecond);
    const bool is_gif = container_ == VideoContainer::Gif;
    if (is_gif && ticks < earliest_) return;
    cv::Mat image = mat_of(picture, has_alpha());
    if (!started_) start(size_.empty() ? image.size() : size_, image.type());
    image = fitted(image, {codec_->width, codec_->height}, type_);

    check(av_frame_make_writable(frame_.get()));
    const u8* const planes[4]{image.data};
    const int pitches[4]{static_cast<int>(image.step[0])};
    is_gif ? fill_with_palette(image, *frame_)
           : check(sws_scale(scaler_.get(), planes, pitches, 0, image.rows, frame_->data, frame_->linesize));

    // Times must rise, by at least the millisecond in which Matroska counts. Browsers slow down a GIF of
    // more than 50 frames a second.
    frame_->pts = std::max(ticks, earliest_);
    earliest_ = frame_->pts + i64{kTicksPerMillisecond} * (is_gif ? 20 : 1);
    encode(frame_.get());
  }

  void finish() {
    if (!started_ || failed_) return;
    encode(nullptr);
    check(av_write_trailer(format_.get()));
    check(avio_closep(&format_->pb));
    output_.commit();
    if (container_ == VideoContainer::Mp4 && !output_.in_place()) defragment(output_.target());
  }

 private:
  bool has_alpha() const { return container_ == VideoContainer::Webm || container_ == VideoContainer::Gif; }

  void start(cv::Size size, int first_type) {
    const bool lossless = container_ == VideoContainer::Matroska && CV_MAT_DEPTH(first_type) == CV_16U;
    type_ = lossless ? first_type : (has_alpha() ? CV_8UC4 : CV_8UC3);
    open_codec(size, lossless);

    frame_->format = codec_->pix_fmt;
    frame_->width = size.width;
    frame_->height = size.height;
    check(av_frame_get_buffer(frame_.get(), 0));
    const AVPixelFormat deep = type_ == CV_16UC1 ? AV_PIX_FMT_GRAY16 : AV_PIX_FMT_BGR48;
    const AVPixelFormat usual = has_alpha() ? AV_PIX_FMT_BGRA : AV_PIX_FMT_BGR24;
    if (container_ != VideoContainer::Gif) {
      scaler_ =
          owned(sws_getContext(size.width, size.height, lossless ? deep : usual, size.width, size.height,
                               codec_->pix_fmt, SWS_BILINEAR | SWS_ACCURATE_RND, nullptr, nullptr, nullptr));
    }

    stream_ = avformat_new_stream(format_.get(), nullptr);
    check(stream_ != nullptr ? avcodec_parameters_from_context(stream_->codecpar, codec_.get())
                             : AVERROR(ENOMEM));
    stream_->time_base = codec_->time_base;
    stream_->avg_frame_rate = codec_->framerate;
    // Each muxer passes over the other's option.
    av_opt_set(format_->priv_data, "cluster_time_limit", "0", 0);
    av_opt_set(format_->priv_data, "movflags", "frag_every_frame+empty_moov+default_base_moof", 0);
    check(avformat_write_header(format_.get(), nullptr));
    started_ = true;
  }

  void open_codec(cv::Size size, bool lossless) {
    constexpr std::array kEncoders{"libx264", "libx264", "libvpx-vp9", "gif"};
    const char* name = lossless ? "ffv1" : kEncoders.at(static_cast<std::size_t>(container_));
    const AVCodec* codec = avcodec_find_encoder_by_name(name);
    if (codec == nullptr)
      throw Error(fmt::format("{}: this FFmpeg has no {}; choose another type of video",
                              output_.target().string(), name));
    codec_ = owned(avcodec_alloc_context3(codec));
    codec_->width = size.width;
    codec_->height = size.height;
    codec_->time_base = {1, kTicksPerSecond};
    codec_->framerate = av_d2q(fps_, 1 << 20);
    codec_->thread_count = 0;
    codec_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    if (lossless) {
      codec_->pix_fmt = type_ == CV_16UC1 ? AV_PIX_FMT_GRAY16 : AV_PIX_FMT_GBRP16;
    } else if (container_ == VideoContainer::Gif) {
      codec_->pix_fmt = AV_PIX_FMT_PAL8;
      // Frames have palettes of their own, so equal indices are no unchanged pixels.
      av_opt_set(codec_->priv_data, "gifflags", "0", 0);
    } else {
      // BT.601 is also what readers assume that ignore the tag, as OpenCV does.
      codec_->colorspace = AVCOL_SPC_SMPTE170M;
      codec_->color_range = AVCOL_RANGE_MPEG;
      codec_->max_b_frames = 0;
      codec_->bit_rate = 0;
      // Every player takes 4:2:0, but H.264's cannot hold an odd size.
      const bool is_even = size.width % 2 == 0 && size.height % 2 == 0;
      codec_->pix_fmt =
          has_alpha() ? AV_PIX_FMT_YUVA420P : (is_even ? AV_PIX_FMT_YUV420P : AV_PIX_FMT_YUV444P);
      // Either encoder would otherwise keep dozens of frames in memory.
      check(av_set_options_string(
          codec_->priv_data,
          has_alpha() ? "deadline=realtime,cpu-used=6,row-mt=1,lag-in-frames=0,auto-alt-ref=0,crf=17"
                      : "preset=veryfast,tune=zerolatency,crf=17",
          "=", ","));
    }
    check(avcodec_open2(codec_.get(), codec, nullptr));
  }

  /// Null drains the codec.
  void encode(const AVFrame* frame) {
    check(avcodec_send_frame(codec_.get(), frame));
    while (true) {
      const int result = avcodec_receive_packet(codec_.get(), packet_.get());
      if (result == AVERROR(EAGAIN) || result == AVERROR_EOF) return;
      check(result);
      packet_->duration = std::llround(kTicksPerSecond / fps_);
      av_packet_rescale_ts(packet_.get(), codec_->time_base, stream_->time_base);
      check(av_write_frame(format_.get(), packet_.get()));
      if (packets_++ == 0) continue;
      whole_bytes_ = avio_tell(format_->pb);
      output_.publish();
    }
  }

  void check(int result) {
    if (format_->pb != nullptr && format_->pb->error < 0) keep_whole_frames(AVUNERROR(format_->pb->error));
    if (result < 0) {
      throw Error(fmt::format("{}: cannot write the video: {}; check the disk", output_.target().string(),
                              describe_libav(result)));
    }
  }

  [[noreturn]] void keep_whole_frames(int cause) try {
    failed_ = true;
    if (whole_bytes_ > 0) output_.trim(whole_bytes_);
    fail_to_write(output_.target(), cause);
  } catch (const Error& error) {
    if (whole_bytes_ == 0) throw;
    throw Error(fmt::format("{}. The video keeps its first {} frames", error.what(), packets_ - 1));
  }

  cv::Size size_;
  OutputFile output_;
  VideoContainer container_;
  double fps_;
  Libav<AVFormatContext> format_ = new_container(kMuxers.at(static_cast<std::size_t>(container_)));
  Libav<AVCodecContext> codec_;
  Libav<SwsContext> scaler_;
  Libav<AVFrame> frame_ = owned(av_frame_alloc());
  Libav<AVPacket> packet_ = owned(av_packet_alloc());
  AVStream* stream_ = nullptr;
  bool started_ = false, failed_ = false;
  int type_ = CV_8UC3;  ///< What `scaler_` takes.
  i64 count_ = 0, packets_ = 0, earliest_ = 0;
  i64 whole_bytes_ = 0;  ///< Where the last whole fragment ends.
  double origin_s_ = 0;
};

VideoWriter::VideoWriter(const std::filesystem::path& file, double fps, Size2 size) {
  if (!is_video_output(file))
    throw Error(
        fmt::format("{}: unknown video type; end the name in .mp4, .mkv, .webm or .gif", file.string()));
  encoder_ = std::make_unique<Encoder>(file, fps, size);
}

VideoWriter::~VideoWriter() {
  try {
    finish();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): callers who care call finish.
  }
}

void VideoWriter::write(const Picture& picture, std::optional<double> time_s) {
  if (!encoder_) throw std::logic_error("VideoWriter::write after finish");
  encoder_->write(picture, time_s);
}

void VideoWriter::finish() {
  if (const std::unique_ptr<Encoder> encoder = std::move(encoder_)) encoder->finish();
}

}  // namespace voxscope
