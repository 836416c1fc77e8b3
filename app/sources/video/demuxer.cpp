#include "app/sources/video/demuxer.hpp"

#include <fmt/core.h>

extern "C" {
#include <libavutil/pixdesc.h>
}

#include <algorithm>
#include <array>
#include <cstdio>

#include "app/formats/output_file.hpp"
#include "app/sources/mask_frames.hpp"
#include "app/sources/spec.hpp"
#include "core/base/clock.hpp"
#include "core/base/text.hpp"

namespace voxscope {
namespace {

/// FFmpeg also plays a song's cover, and renders a text file as a terminal would.
bool is_footage(const AVStream& stream) {
  const AVCodecID codec = stream.codecpar->codec_id;
  return (stream.disposition & AV_DISPOSITION_ATTACHED_PIC) == 0 && codec != AV_CODEC_ID_NONE &&
         codec != AV_CODEC_ID_ANSI && codec != AV_CODEC_ID_BINTEXT && codec != AV_CODEC_ID_IDF;
}

/// H.264 can be lossless in one profile alone.
bool is_lossy(const AVCodecParameters& codec) {
  constexpr int kHigh444Predictive = 244;
  if (codec.codec_id == AV_CODEC_ID_H264) return codec.profile != kHigh444Predictive;
  const AVCodecDescriptor* known = avcodec_descriptor_get(codec.codec_id);
  return known != nullptr && (known->props & AV_CODEC_PROP_LOSSY) != 0;
}

bool is_deep_grey(const AVStream* stream) {
  const AVPixFmtDescriptor* layout =
      av_pix_fmt_desc_get(static_cast<AVPixelFormat>(stream->codecpar->format));
  return layout != nullptr && layout->nb_components == 1 && layout->comp[0].depth > 8;
}

bool is_titled_depth(const AVStream* stream) {
  const AVDictionaryEntry* title = av_dict_get(stream->metadata, "title", nullptr, 0);
  return title != nullptr && lower_case(title->value).find("depth") != std::string::npos;
}

/// Of several video tracks. An Azure Kinect records COLOR, DEPTH and IR, and the last two are of one type.
AVStream* track_for(SourceRole role, const AVFormatContext& format, AVStream* main, std::string_view name) {
  std::vector<AVStream*> tracks(format.streams, format.streams + format.nb_streams);
  std::erase_if(tracks, [](const AVStream* stream) {
    return stream->codecpar->codec_type != AVMEDIA_TYPE_VIDEO || !is_footage(*stream);
  });
  const auto prefer = [&](const auto& is_suited) {
    if (std::ranges::any_of(tracks, is_suited)) std::erase_if(tracks, std::not_fn(is_suited));
  };
  if (role == SourceRole::Depth) {
    prefer(is_deep_grey);
    prefer(is_titled_depth);
    if (tracks.size() == 1 || !is_deep_grey(tracks[0])) return tracks[0];
    throw Error(
        fmt::format("{}: {} of its tracks may be depth; copy the right one out with ffmpeg -map, and give "
                    "that to --depth",
                    name, tracks.size()));
  }
  prefer(std::not_fn(is_titled_depth));
  prefer(std::not_fn(is_deep_grey));
  // FFmpeg goes by bit rates, which say nothing of which eye is which.
  const auto has_main_size = [&](const AVStream* stream) {
    return stream->codecpar->width == main->codecpar->width;
  };
  prefer(has_main_size);
  return tracks[role == SourceRole::SecondTrack && tracks.size() > 1 ? 1 : 0];
}

std::string_view network_remedy(int error) {
  if (error == AVERROR_HTTP_UNAUTHORIZED || error == AVERROR_HTTP_FORBIDDEN)
    return "check the user name and password";
  if (error == AVERROR_PROTOCOL_NOT_FOUND) return "use an rtsp://, http:// or https:// address";
  return "check the address, the network and that the server is sending video";
}

}  // namespace

Demuxer::Demuxer(const std::string& spec, const SourceOptions& options)
    : spec_(spec),
      name_(display_name(spec)),
      network_(is_url(spec)),
      timeout_(options.timeout),
      stop_(options.stop),
      packets_seen_(options.packets_seen) {
  silence_libav();
  const std::size_t scheme = spec.find(':');
  // The prefix keeps a colon in a file's name from being read as a protocol.
  const std::string url =
      network_ ? lower_case(spec.substr(0, scheme)) + spec.substr(scheme) : "file:" + spec;
  open(url);
  // An MP4 usually has its index at the end, and simple servers cannot go back from there.
  if (network_ && !live() && !seekable() && format_->iformat == av_find_input_format("mp4"))
    open_download(url);
  find_stream(options.role);
}

void Demuxer::open(const std::string& url) {
  format_.reset();
  AVFormatContext* format = owned(avformat_alloc_context()).release();
  format->interrupt_callback.opaque = this;
  format->interrupt_callback.callback = [](void* opaque) -> int {
    const auto& self = *static_cast<Demuxer*>(opaque);
    return self.stop_.stop_requested() || (self.network_ && Clock::now() > self.deadline_);
  };
  // The default of five seconds would be both a wait and a lag behind the live picture.
  if (network_) format->max_analyze_duration = AV_TIME_BASE / 2;

  AVDictionary* settings = nullptr;
  av_dict_set(&settings, "rtsp_flags", "prefer_tcp", 0);
  av_dict_set(&settings, "pattern_type", "none", 0);  // A percent sign is part of the name.
  restart_clock();
  const int result = avformat_open_input(&format, url.c_str(), nullptr, &settings);
  av_dict_free(&settings);
  if (result < 0) fail(result);
  format_.reset(format);
}

void Demuxer::open_download(const std::string& url) {
  const AVIOInterruptCB interrupt = format_->interrupt_callback;
  format_.reset();
  restart_clock();
  AVIOContext* opened = nullptr;
  if (const int result = avio_open2(&opened, url.c_str(), AVIO_FLAG_READ, &interrupt, nullptr); result < 0)
    fail(result);
  const Libav<AVIOContext> download(opened);

  // The copy has no name, so it goes when the demuxer closes it.
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> copy(std::tmpfile(), std::fclose);
  std::array<u8, 1 << 16> piece{};
  bool written = copy != nullptr;
  for (int count = 0; written && (count = avio_read(opened, piece.data(), piece.size())) > 0; restart_clock())
    written = std::fwrite(piece.data(), count, 1, copy.get()) == 1;
  if (!written || std::fflush(copy.get()) != 0) fail_to_write("the download in /tmp", errno);
  if (opened->error < 0) fail(opened->error);
  open(fmt::format("file:/proc/self/fd/{}", fileno(copy.get())));
}

void Demuxer::find_stream(SourceRole role) {
  // Probing decodes, so first refuse what the header already gives away.
  for (unsigned i = 0; i < format_->nb_streams; ++i) {
    const AVCodecParameters& stated = *format_->streams[i]->codecpar;
    if (stated.width > 0 && stated.height > 0) check_frame_size(stated.width, stated.height, name_);
  }
  restart_clock();
  if (const int result = avformat_find_stream_info(format_.get(), nullptr); result < 0) fail(result);
  const int index = av_find_best_stream(format_.get(), AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
  if (index < 0 || !is_footage(*format_->streams[index]))
    throw Error(
        fmt::format("{}: there is no video in it; name a video, an image or a folder of images", name_));
  stream_ = track_for(role, *format_, format_->streams[index], name_);
  if (role == SourceRole::Masks && is_lossy(*stream_->codecpar))
    refuse_lossy_masks(name_, avcodec_get_name(stream_->codecpar->codec_id));
}

bool Demuxer::read(AVPacket& packet) {
  restart_clock();
  while (true) {
    av_packet_unref(&packet);
    const int result = av_read_frame(format_.get(), &packet);
    if (stop_.stop_requested()) return false;
    if (result < 0) {
      if (segmented() && Clock::now() > deadline_) fail(result);
      playlist_ended_ = playlist_ended_ || (segmented() && live() && playlist_has_ended());
      // Some demuxers report a broken connection as a plain end.
      const int cause = format_->pb != nullptr && format_->pb->error < 0 ? format_->pb->error : result;
      // And FFmpeg 5 reports the end of a reply that stated no length as an error.
      const bool closed =
          cause == AVERROR_EOF || (network_ && cause == AVERROR(EIO) && avio_size(format_->pb) <= 0);
      if (network_ && !closed) fail(cause);
      cut_ = cut_ || !closed;
      return false;
    }
    cut_ = (packet.flags & AV_PKT_FLAG_CORRUPT) != 0;
    const i64 timestamp = std::max(packet.pts, packet.dts);
    if (timestamp != AV_NOPTS_VALUE) {
      const double end = static_cast<double>(timestamp) + static_cast<double>(packet.duration);
      reached_s_ = std::max(reached_s_, end * av_q2d(format_->streams[packet.stream_index]->time_base));
    }
    if (packet.stream_index != stream_->index) continue;
    if (!segmented()) return true;
    // A playlist comes in bursts. FFmpeg does not tell their length, but none is longer than all so far.
    constexpr std::chrono::duration<double> kLongestWait(30);
    const std::chrono::duration<double> frame_time(1 / (fps() > 0 ? fps() : kNominalRate));
    segment_wait_ = std::min(segment_wait_ + 2 * frame_time, kLongestWait);
    if (!is_repeat(packet)) return true;
    restart_clock();
  }
}

bool Demuxer::segmented() const {
  const std::string_view format = format_->iformat->name;
  return network_ && (format == "hls" || format == "dash");
}

/// FFmpeg reports a playlist that was finished, and one that cannot be fetched, alike.
bool Demuxer::playlist_has_ended() const try {
  return !Demuxer(spec_, {.timeout = timeout_, .stop = stop_}).live();
} catch (const Error&) {
  return false;
}

/// A playlist that is opened again starts some segments back.
bool Demuxer::is_repeat(const AVPacket& packet) {
  constexpr std::size_t kRemembered = 1 << 14;
  if (!packets_seen_) return false;
  const std::string_view bytes(reinterpret_cast<const char*>(packet.data), packet.size);
  const std::size_t hash = std::hash<std::string_view>()(bytes) ^ static_cast<std::size_t>(packet.pts);
  if (!caught_up_ && std::ranges::count(*packets_seen_, hash) > 0) return true;
  caught_up_ = true;
  if (live()) packets_seen_->push_back(hash);
  if (packets_seen_->size() > kRemembered) packets_seen_->pop_front();
  return false;
}

bool Demuxer::seek(i64 timestamp) {
  restart_clock();
  return av_seek_frame(format_.get(), stream_->index, timestamp, AVSEEK_FLAG_BACKWARD) >= 0;
}

double Demuxer::fps() const {
  // Motion JPEG over HTTP has no clock; FFmpeg makes one up.
  if (live() && stream_->codecpar->codec_id == AV_CODEC_ID_MJPEG) return 0;
  const AVRational rate = stream_->avg_frame_rate.num > 0 ? stream_->avg_frame_rate : stream_->r_frame_rate;
  return rate.den > 0 ? av_q2d(rate) : 0;
}

double Demuxer::duration_s() const {
  return static_cast<double>(std::max<i64>(format_->duration, 0)) / AV_TIME_BASE;
}

bool Demuxer::live() const {
  const bool has_duration =
      format_->duration > 0 || (format_->nb_streams > 0 && format_->streams[0]->nb_frames > 0);
  // A playlist has a size even when what it lists is live.
  const bool has_size = format_->pb != nullptr && !segmented() && avio_size(format_->pb) > 0;
  return network_ && !has_duration && !has_size && !playlist_ended_;
}

bool Demuxer::seekable() const {
  return !network_ ||
         (format_->pb != nullptr && (format_->pb->seekable & AVIO_SEEKABLE_NORMAL) != 0 && !live());
}

bool Demuxer::orderly() const {
  return (format_->iformat->flags & (AVFMT_TS_DISCONT | AVFMT_NOTIMESTAMPS)) == 0;
}

bool Demuxer::ended_early() const {
  if (stop_.stop_requested()) return false;
  if (cut_) return true;
  const AVIndexEntry* last = avformat_index_get_entry(stream_, avformat_index_get_entries_count(stream_) - 1);
  const i64 size = format_->pb != nullptr ? avio_size(format_->pb) : 0;
  if (last != nullptr && size > 0 && last->pos + last->size > size) return true;
  const double slack_s = std::max(0.25, 2 / std::max(fps(), 0.01));
  return format_->duration_estimation_method == AVFMT_DURATION_FROM_STREAM &&
         reached_s_ + slack_s < duration_s();
}

void Demuxer::restart_clock() {
  deadline_ = Clock::now() + timeout_ + std::chrono::duration_cast<Clock::duration>(segment_wait_);
}

void Demuxer::fail(int error) const {
  if (!network_) {
    throw Error(
        fmt::format("{}: not a video or an image, or a damaged or unfinished one ({}); for headerless "
                    "frames give --raw WxH:TYPE",
                    name_, describe_libav(error)));
  }
  const std::string cause = Clock::now() > deadline_
                                ? fmt::format("timed out after {:.3g} s",
                                              std::chrono::duration<double>(timeout_ + segment_wait_).count())
                                : describe_libav(error);
  throw Error(fmt::format("{}: cannot read the stream: {}; {}", name_, cause, network_remedy(error)));
}

}  // namespace voxscope
