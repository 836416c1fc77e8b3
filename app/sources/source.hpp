#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "app/formats/volume_file.hpp"
#include "app/sources/frame_pool.hpp"
#include "core/base/error.hpp"
#include "core/frames/source_info.hpp"
#include "core/settings/settings.hpp"

namespace voxscope {

/// Frames a second, for the times and the pace of a source with no rate of its own.
constexpr double kNominalRate = 30;

/// When a frame is due, on screen or in a video of it. A time-lapse is played at the nominal rate.
inline double play_time_s(const SourceInfo& info, i64 index, double time_s) {
  return info.interval_s > 0 ? static_cast<double>(index) / kNominalRate : time_s;
}

/// Parses the value of `--raw`, such as "640x480:u16". Throws UsageError.
RawLayout parse_raw_layout(std::string_view text);

/// What `--pair-by` says of two sources.
enum class PairBy { Auto, Names, Start, Order };
inline constexpr std::array<const char*, 4> kPairByNames{"auto", "names", "start", "order"};

/// Which of a file's tracks or layers is read, or of a camera's formats.
enum class SourceRole { Picture, Depth, Masks, SecondTrack };

struct PictureList;

struct SourceOptions {
  std::optional<RawLayout> raw;
  std::string depth, right;  ///< A second SOURCE, with distances or the right eye. Empty: none.
  std::string masks;         ///< Likewise, of label images.
  PairBy pair_by = PairBy::Auto;
  SourceRole role = SourceRole::Picture;
  bool is_calibrated = false;  ///< A depth camera may then have another size than the one asked for.
  CameraSettings camera;
  /// If there is one, it has the last word on a camera's size. Empty: the size that the camera has.
  std::function<Size2(const std::vector<CameraMode>&, const SourceOptions&)> choose_size{};
  bool has_places = false;  ///< In pixels, so a size that nobody has chosen gets a warning.
  FileSettings file;
  bool skips_unreadable = false;  ///< A folder's bad picture is then a problem and a gap, not the end.
  bool pin = false;               ///< Set it for the CUDA backend. Frames then need not be plain.
  /// How long a camera or a stream may take to open, or stay silent.
  std::chrono::milliseconds timeout{5000};
  /// Ends any wait for a camera, a stream or a pipe. Capture sets its own.
  std::stop_token stop;
  /// Hashes of a live playlist's latest packets, by which a reconnection skips them. Capture sets it.
  std::shared_ptr<std::deque<std::size_t>> packets_seen;

  /// Whether frames may stay YUV, or on the GPU, since nothing on the host has to take them apart.
  bool keeps_yuv() const {
    return pin && role != SourceRole::Masks && !file.channel && file.stereo == StereoLayout::Off &&
           right.empty();
  }
};

/// Frames from one place, read on one thread. Capture reads one in the background.
class Source {
 public:
  virtual ~Source() = default;
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;

  const SourceInfo& info() const { return info_; }

  /// Takes the user's rate and channel, before the first read. Throws an Error if there is no such channel.
  void follow(const FileSettings& settings);
  /// The next frame, or null at the end or after a stop. Throws Error.
  std::shared_ptr<Frame> read();
  /// Makes frame `index` the next, or the last if there are fewer. Needs `info().seekable`.
  void seek(i64 index);
  /// The exact number of frames, which may take a pass over the file. None if endless or a pipe.
  virtual std::optional<i64> count_frames() { return info_.frames; }
  /// Null unless each frame is a file.
  virtual const PictureList* pictures() const { return nullptr; }
  /// Warnings since the last call, such as a file that ends early.
  std::vector<Problem> take_problems();

  /// A camera's own controls with their present values.
  virtual std::vector<CameraControl> controls() { return {}; }
  /// A name that the camera lacks, or a value that it refuses, is a warning.
  virtual void set_controls(const std::map<std::string, int>& /*values*/) {}

 protected:
  Source(SourceKind kind, std::string name, bool pin);

  /// Fills a `new_slot` with frame `index`, or returns an empty one at the end. It sets the frame's time
  /// if it knows better than to count at `fps`.
  virtual Slot produce(i64 index) = 0;
  /// Prepares for `produce(index)` and returns the index that will in fact come next.
  virtual i64 reposition(i64 index) { return index; }

  /// A slot whose index and time are preset for the frame being produced.
  Slot new_slot(Size2 size, PixelFormat format);
  Slot new_slot(const FrameView& contents);
  /// Likewise for YUV, whose chroma follows its luma.
  Slot new_slot(Size2 size, YuvPacking packing, const YuvMatrix& matrix);
  /// For pixels that lie elsewhere already.
  Slot slot_for(Image image) const;
  /// Adds a warning that starts with the source's name, unless it has been given before.
  void warn(std::string_view explanation, std::string remedy, Severity severity = Severity::Warning);

  /// Below one frame a second, the source is a time-lapse.
  void set_rate(double fps);
  /// Leaves a gap where the frame being produced would be.
  void skip() { ++next_index_; }
  /// Likewise, for one that cannot be read.
  void skip(const Error& cause);
  /// `channel` counts from 1.
  std::shared_ptr<Frame> channel_of(const Frame& colour, int channel);

  /// Passes on the warnings of a source that this one is made of.
  void adopt_problems(Source& part) {
    std::ranges::move(part.take_problems(), std::back_inserter(problems_));
  }

  SourceInfo info_;

 private:
  Slot stamped(Slot slot) const;

  FramePool pool_;
  std::optional<double> given_fps_;
  std::optional<int> channel_;
  i64 next_index_ = 0;
  std::vector<Problem> problems_;
  std::size_t problems_taken_ = 0;
};

/// Opens any SOURCE but a volume file (see `is_volume_file`). Throws an Error that names it and the cause.
std::unique_ptr<Source> open_source(const std::string& spec, const SourceOptions& given = {});

/// `spec` without any password. Use it wherever a source is shown, logged or saved.
std::string display_name(std::string_view spec);

/// Likewise for each word of a message.
std::string without_passwords(std::string_view text);

/// The first camera, else "demo".
std::string default_source();

}  // namespace voxscope
