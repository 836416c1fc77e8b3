#pragma once

#include "app/sources/source.hpp"
#include "app/sources/video/libav.hpp"

namespace voxscope {

/// The packets of one video track of a file or URL. No call waits longer than the time-out,
/// but for the next segment of a playlist.
class Demuxer {
 public:
  Demuxer(const std::string& spec, const SourceOptions& options);
  Demuxer(const Demuxer&) = delete;
  Demuxer& operator=(const Demuxer&) = delete;

  /// False at the end or after a stop. A network failure throws.
  bool read(AVPacket& packet);
  /// Goes to a key frame at or before this timestamp, if it can.
  bool seek(i64 timestamp);

  const AVFormatContext& container() const { return *format_; }
  const AVStream& stream() const { return *stream_; }
  const std::string& name() const { return name_; }
  /// 0 if unknown.
  double fps() const;
  double duration_s() const;
  /// A stream with no stated end. A playlist can state one later, and is then no longer live.
  bool live() const;
  bool seekable() const;
  /// Whether each packet is one frame with a timestamp of its own. Broadcast and bare streams may be cut
  /// or joined anywhere, so theirs need not be.
  bool orderly() const;
  /// Whether the end, once `read` has reached it, came before the one that the file states.
  bool ended_early() const;

 private:
  void open(const std::string& url);
  void open_download(const std::string& url);
  void find_stream(SourceRole role);
  bool segmented() const;
  bool playlist_has_ended() const;
  bool is_repeat(const AVPacket& packet);
  void restart_clock();
  [[noreturn]] void fail(int error) const;

  std::string spec_, name_;
  bool network_;
  std::chrono::milliseconds timeout_;
  std::stop_token stop_;
  std::shared_ptr<std::deque<std::size_t>> packets_seen_;
  std::chrono::steady_clock::time_point deadline_;
  std::chrono::duration<double> segment_wait_{};  ///< What a playlist may take beyond the time-out.
  bool caught_up_ = false, playlist_ended_ = false;
  Libav<AVFormatContext> format_;
  AVStream* stream_ = nullptr;
  double reached_s_ = 0;  ///< The end of the latest packet of any stream.
  bool cut_ = false;      ///< The last read failed, or gave part of a packet.
};

}  // namespace voxscope
