#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/sources/openers.hpp"
#include "app/sources/spec.hpp"
#include "app/sources/video/decoder.hpp"
#include "app/sources/video/deinterlace.hpp"
#include "app/sources/video/frame_converter.hpp"
#include "core/base/clock.hpp"

namespace voxscope {
namespace {

/// What one pass over a file's packets tells, without decoding them.
struct Survey {
  std::vector<i64> timestamps;  ///< In the order shown.
  bool exact = false;           ///< Frame N has timestamp N, and there are no others.
};

Survey survey_packets(const std::string& spec, const SourceOptions& options) {
  Demuxer demuxer(spec, options);
  const Libav<AVPacket> packet = owned(av_packet_alloc());
  Survey survey;
  while (demuxer.read(*packet)) {
    if ((packet->flags & AV_PKT_FLAG_DISCARD) == 0 && packet->size > 0)
      survey.timestamps.push_back(packet->pts != AV_NOPTS_VALUE ? packet->pts : packet->dts);
  }
  std::ranges::sort(survey.timestamps);
  survey.exact = demuxer.orderly() && !demuxer.ended_early() && !survey.timestamps.empty() &&
                 std::ranges::adjacent_find(survey.timestamps) == survey.timestamps.end();
  return survey;
}

/// Frames per tick, counted between the first tick and the last, which may be partly filled. 0 if too few.
double frames_per_tick(const std::vector<i64>& timestamps) {
  if (timestamps.empty()) return 0;
  const auto first = std::ranges::upper_bound(timestamps, timestamps.front());
  const auto last = std::ranges::lower_bound(timestamps, timestamps.back());
  return first < last
             ? static_cast<double>(last - first) / (static_cast<double>(*last) - static_cast<double>(*first))
             : 0;
}

/// A video file or a network stream.
class VideoSource final : public Source {
 public:
  VideoSource(const std::string& spec, const SourceOptions& options)
      : Source(is_url(spec) ? SourceKind::Stream : SourceKind::Video, display_name(spec), options.pin),
        spec_(spec),
        options_(options),
        tries_gpu_(options.keeps_yuv() && options.file.decoding != Decoding::Cpu) {
    if (!tries_gpu_ && options.file.decoding == Decoding::Gpu)
      leave_gpu(options.pin ? "a channel or a stereo pair is taken on the host"
                            : "the CPU backend is in use");
    rewind();
    converter_.emplace(demuxer().stream());
    info_.size = converter_->size_of(decoder_->frame());
    info_.format = FrameConverter::format_of(decoder_->frame());
    info_.endless = demuxer().live();
    info_.seekable = demuxer().seekable();
    if (!info_.endless) info_.frames = estimate_frames();
  }

  std::optional<i64> count_frames() override {
    if (info_.endless) return {};
    if (survey().exact) return info_.frames = std::ssize(survey().timestamps);
    Decoder decoder(spec_, options_);
    i64 count = 0;
    while (decoder.advance()) ++count;
    warn_of_faults(decoder, true);
    return info_.frames = count;
  }

 private:
  const Demuxer& demuxer() const { return decoder_->demuxer(); }

  const Survey& survey() {
    if (!survey_) survey_ = survey_packets(spec_, options_);
    return *survey_;
  }

  std::optional<i64> estimate_frames() {
    constexpr std::uintmax_t kQuickToSurvey = 64 << 20;
    std::error_code no_file;
    if (std::filesystem::file_size(spec_, no_file) <= kQuickToSurvey) return std::ssize(survey().timestamps);
    if (demuxer().stream().nb_frames > 0) return demuxer().stream().nb_frames;
    const i64 estimate = std::llround(demuxer().duration_s() * fps_);
    return estimate > 0 ? std::optional(estimate) : std::nullopt;
  }

  double tick_s() const { return av_q2d(demuxer().stream().time_base); }

  double own_fps() {
    // Matroska counts milliseconds, and FFmpeg reports no rate above that of the clock.
    const double stated = demuxer().fps();
    if (stated < 1000 || stated * tick_s() < 0.999 || !demuxer().seekable()) return stated;
    return std::max(stated, frames_per_tick(survey().timestamps) / tick_s());
  }

  void leave_gpu(const std::string& reason) {
    tries_gpu_ = false;
    warn("it is decoded on the CPU, since " + reason, "",
         options_.file.decoding == Decoding::Gpu ? Severity::Warning : Severity::Note);
  }

  /// Decodes frame `index`, the next one. Where the GPU gives up, the CPU starts again and catches up.
  bool decode(std::unique_ptr<Decoder>& decoder, i64 index) {
    bool has_frame = decoder->advance();
    if (decoder->gpu_refusal().empty()) return has_frame;
    if (tries_gpu_) leave_gpu(decoder->gpu_refusal());
    if (decoder->nvdec() == nullptr) return has_frame;
    decoder = std::make_unique<Decoder>(spec_, options_);
    for (i64 done = 0; done <= index && (done == 0 || has_frame); ++done) has_frame = decoder->advance();
    return has_frame;
  }

  /// Leaves frame 0 in the decoder.
  void rewind() {
    auto decoder = std::make_unique<Decoder>(spec_, options_, tries_gpu_);
    if (!decode(decoder, 0)) {
      throw Error(
          fmt::format("{}: no frame in it can be decoded; check that another program plays it, or give "
                      "--raw if it is headerless",
                      info_.name));
    }
    decoder_ = std::move(decoder);
    if (fps_ == 0) info_.fps = fps_ = own_fps();
    held_ = 0;
    time_s_ = stated_s_ = 0;
    origin_ = decoder_->frame().best_effort_timestamp;
    // An AVI only counts its frames, and one with B-frames seems to start late.
    const bool has_start = decoder_->frame().pts != AV_NOPTS_VALUE && origin_ != AV_NOPTS_VALUE;
    start_s_ = has_start ? static_cast<double>(origin_) * tick_s() : 0;
    shift_s_ = 0;
    started_ = Clock::now();
  }

  double stated_time_s() const {
    const AVRational unit = demuxer().stream().time_base;
    const double ticks =
        static_cast<double>(decoder_->frame().best_effort_timestamp) - static_cast<double>(origin_);
    return ticks * unit.num / unit.den;
  }

  bool advance() {
    if (!decode(decoder_, held_ + 1)) return false;
    ++held_;
    const double period = 1 / (fps_ > 0 ? fps_ : kNominalRate);
    if (info_.endless && fps_ == 0) {
      time_s_ = seconds_since(started_);
    } else if (origin_ == AV_NOPTS_VALUE || decoder_->frame().best_effort_timestamp == AV_NOPTS_VALUE) {
      time_s_ += period;
    } else {
      time_s_ = next_time_s(period);
    }
    return true;
  }

  double next_time_s(double period) {
    constexpr double kLongestGapS = 10, kLeastStepS = 2e-6;
    const double before = std::exchange(stated_s_, stated_time_s());
    const double gap = stated_s_ + shift_s_ - time_s_;
    // Recordings that were joined each keep their own clock. Time runs on across the joint.
    if (demuxer().orderly() ? stated_s_ < before : gap <= 0 || gap > kLongestGapS)
      shift_s_ = time_s_ + period - stated_s_;
    const double stated = stated_s_ + shift_s_;
    if (stated > time_s_ && period > 0.999 * tick_s()) return stated;
    // Frames that share a timestamp follow each other at their rate, as far as one tick from it allows.
    const double step = std::min(period, (stated + tick_s() - time_s_) / 2);
    return std::max(time_s_ + std::max(step, kLeastStepS), stated - tick_s() / 2);
  }

  Slot produce(i64 index) override {
    const bool ended = held_ < index && !advance();
    if (ended && demuxer().live() && !options_.stop.stop_requested())
      throw Error(
          fmt::format("{}: the server closed the stream; check that it is still running", info_.name));
    warn_of_faults(*decoder_, ended);
    at_end_ = ended;
    if (ended) return {};

    const Image ready =
        decoder_->nvdec() != nullptr ? decoder_->nvdec()->keep(decoder_->frame()) : decoder_->jpeg_pixels();
    Slot slot = ready ? slot_for(ready) : converted();
    slot.frame->time_s = time_s_;
    if (info_.endless || decoder_->guesses_rate()) return slot;
    slot.frame->file_time = {start_s_, time_s_, !demuxer().orderly()};
    return slot;
  }

  Slot converted() {
    const Libav<AVFrame> progressive =
        is_interlaced(decoder_->frame()) ? deinterlaced(decoder_->frame()) : nullptr;
    if (progressive) {
      warn("it is interlaced, so each frame is rebuilt from its first field",
           "FFmpeg's yadif=1 filter gives a frame per field");
    }
    const AVFrame& frame = progressive ? *progressive : decoder_->frame();
    if (options_.keeps_yuv() && converter_->suits_nv12(frame)) {
      Slot slot = new_slot(converter_->size_of(frame), YuvPacking::Nv12, yuv_matrix_of(frame));
      pack_nv12(frame, slot);
      return slot;
    }
    Slot slot = new_slot(converter_->size_of(frame), FrameConverter::format_of(frame));
    if (!converter_->convert(frame, slot))
      throw Error(
          fmt::format("{}: its pixel format is not supported; convert it to H.264 or FFV1", info_.name));
    return slot;
  }

  i64 reposition(i64 index) override {
    constexpr i64 kQuickerToDecode = 16;
    bool lost = std::exchange(at_end_, false) || index < held_;
    if (index > 0 && (lost || index > held_ + kQuickerToDecode) && survey().exact) {
      index = std::min(index, std::ssize(survey().timestamps) - 1);
      lost = !decoder_->jump_to(survey().timestamps[index]);
      held_ = index;
      time_s_ = stated_s_ = stated_time_s();
    }
    if (lost) rewind();
    while (held_ < index) {
      if (advance()) continue;
      if (options_.stop.stop_requested()) return index;
      // There are fewer frames than estimated, and the decoder has let go of the last.
      info_.frames = held_ + 1;
      index = held_;
      rewind();
    }
    return index;
  }

  void warn_of_faults(const Decoder& decoder, bool ended) {
    if (decoder.guesses_rate() && !options_.file.fps && !info_.endless && info_.frames != 1)
      warn(fmt::format("it states no frame rate, so {:g} fps is a guess", fps_), "--fps sets it");
    if (ended && !options_.stop.stop_requested() && decoder.ended_early())
      warn("the file ends early, so only the frames before the cut are read", "copy or download it again");
    else if (decoder.damaged())
      warn("some frames are damaged, and were patched or left out", "check the recording or the connection");
  }

  std::string spec_;
  SourceOptions options_;
  bool tries_gpu_;
  std::unique_ptr<Decoder> decoder_;
  std::optional<FrameConverter> converter_;
  std::optional<Survey> survey_;
  i64 held_ = 0;  ///< The index of the frame in the decoder.
  bool at_end_ = false;
  i64 origin_ = 0;  ///< The timestamp of frame 0.
  double fps_ = 0;  ///< The file's own, whatever the user gave.
  double start_s_ = 0, time_s_ = 0, stated_s_ = 0, shift_s_ = 0;
  Clock::time_point started_;
};

}  // namespace

std::unique_ptr<Source> open_video(const std::string& spec, const SourceOptions& options) {
  return std::make_unique<VideoSource>(spec, options);
}

}  // namespace voxscope
