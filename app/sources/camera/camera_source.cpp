#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "app/sources/camera/mode_choice.hpp"
#include "app/sources/camera/motion_jpeg.hpp"
#include "app/sources/camera/v4l2_stream.hpp"
#include "app/sources/openers.hpp"
#include "core/base/clock.hpp"
#include "core/base/text.hpp"

namespace voxscope {
namespace {

using namespace std::chrono_literals;
using Seconds = std::chrono::duration<double>;

constexpr std::string_view kDamageRemedy = "check the cable, or lower the size or the rate";

std::string device_path(const std::string& spec) {
  constexpr std::string_view kPrefix = "camera:";
  if (!spec.starts_with(kPrefix)) return spec;
  const std::optional<int> number = number_in<int>(spec.substr(kPrefix.size()));
  if (!number || number < 0)
    throw UsageError(
        fmt::format("{}: a camera is named by its number, as in camera:0; see `voxscope sources`", spec));
  return fmt::format("/dev/video{}", *number);
}

/// Numbers and times frames from 0 by the driver's count and clock, which know of the frames that it dropped
/// and are free of our own delays. Where a driver keeps neither, arrivals stand in.
class DriverTimeline {
 public:
  /// Takes every buffer from the first good one on.
  void advance(const FilledBuffer& buffer) {
    index_ += started() ? std::max(1, static_cast<int>(buffer.sequence - sequence_)) : 1;
    sequence_ = buffer.sequence;
  }

  /// For the latest buffer, if it is good. A damaged one's time cannot be trusted.
  void stamp(const FilledBuffer& buffer, Frame& frame) {
    const Clock::time_point now = Clock::now();
    if (index_ > 0)
      time_ +=
          buffer.time > good_stamp_ && good_stamp_ > 0s ? buffer.time - good_stamp_ : now - good_arrival_;
    good_stamp_ = buffer.time;
    good_arrival_ = now;
    frame.index = index_;
    frame.time_s = Seconds(time_).count();
    // Most drivers read the steady clock, by which two cameras can be paired.
    const bool is_steady = std::chrono::abs(now.time_since_epoch() - buffer.time) < 1s;
    frame.clock_s = is_steady ? Seconds(buffer.time).count() : Seconds(now.time_since_epoch()).count();
  }

  bool started() const { return index_ >= 0; }

 private:
  i64 index_ = -1;
  u32 sequence_ = 0;
  Clock::duration time_{}, good_stamp_{};
  Clock::time_point good_arrival_;
};

class CameraSource final : public Source {
 public:
  CameraSource(const std::string& spec, const SourceOptions& options)
      : Source(SourceKind::Camera, spec, options.pin),
        device_(device_path(spec)),
        options_(options),
        jpeg_(options.pin ? make_cuda_device : nullptr) {
    if (!device_.captures_video())
      device_.fail("this node carries no pictures; see `voxscope sources` for the one that does");
    info_.name = fmt::format("{} ({})", device_.card(), device_.path());
    info_.endless = true;
    info_.camera_modes = device_.modes();
    if (info_.camera_modes.empty()) device_.fail(kNoFormatAdvice);

    const std::vector<CameraMode> suited =
        options.role == SourceRole::Depth ? depth_modes(info_.camera_modes) : info_.camera_modes;
    CameraSettings wish = options.camera;
    if (options.choose_size) wish.size = options.choose_size(suited, options);
    layout_ = device_.set_mode(choose_mode(suited, wish, device_.current_mode().size));
    if (!is_readable_format(layout_.format)) device_.fail(kNoFormatAdvice);
    info_.camera_format = layout_.format;
    info_.format = pixels_of_format(layout_.format);
    info_.size = layout_.size;
    const std::vector<float> rates = device_.current_mode().rates;
    info_.fps = rates.empty() ? 0 : rates.front();
    warn_if_not_granted(options.camera);
    if (options.has_places && wish.size.empty()) {
      warn(fmt::format("places and scales are in pixels, and the camera is at {}x{}, as it was last left",
                       info_.size.width, info_.size.height),
           "if they are for another size, give that as --camera-size");
    }
    stream_.emplace(device_);
    set_controls(options.camera.controls);
  }

  std::vector<CameraControl> controls() override { return device_.controls(); }

  void set_controls(const std::map<std::string, int>& values) override {
    if (values.empty()) return;
    for (const std::string& refusal : device_.set_controls(values))
      warn(refusal, "the source panel shows this camera's controls");
  }

 private:
  void warn_if_not_granted(const CameraSettings& wish) {
    const auto differs = [this](const std::string& asked, const std::string& granted) {
      warn(fmt::format("asked for {}, granted {}", asked, granted), "`voxscope sources` lists its modes");
    };
    const auto text = [](Size2 size) { return fmt::format("{}x{}", size.width, size.height); };
    if (!wish.size.empty() && wish.size != info_.size) differs(text(wish.size), text(info_.size));
    if (wish.rate > 0 && std::abs(info_.fps - wish.rate) > 0.02 * wish.rate)
      differs(fmt::format("{:g} fps", wish.rate), fmt::format("{:g} fps", info_.fps));
    if (!wish.format.empty() && lower_case(wish.format) != lower_case(info_.camera_format))
      differs(wish.format, info_.camera_format);
  }

  Slot produce(i64 /*index*/) override {
    // A slow rate is no stall.
    const Seconds patience = std::max<Seconds>(options_.timeout, Seconds(info_.fps > 0 ? 3 / info_.fps : 0));
    const auto deadline = Clock::now() + patience;
    Slot slot;
    int damaged = 0;
    while (!slot.frame && !options_.stop.stop_requested()) {
      if (Clock::now() > deadline) fail_for_silence(patience, damaged);
      stream_->take(20ms, [&](const FilledBuffer& buffer) {
        slot = buffer.flagged ? Slot{} : picture_in(buffer.bytes);
        // Many cameras start with a partial frame, which is no cause for a warning.
        if (slot.frame || timeline_.started()) timeline_.advance(buffer);
        if (slot.frame) return timeline_.stamp(buffer, *slot.frame);
        ++damaged;
        if (timeline_.started())
          warn("some frames arrive torn or damaged, and are left out", std::string(kDamageRemedy));
      });
    }
    return slot;
  }

  /// Empty if the bytes are not a whole picture.
  Slot picture_in(std::span<const u8> bytes) {
    if (is_jpeg_format(layout_.format)) {
      Slot slot = jpeg_.decode(bytes, [this](Size2 size) { return new_slot(size, info_.format); });
      if (!jpeg_.device_failure().empty())
        warn("it is decoded on the CPU, since " + jpeg_.device_failure(), "", Severity::Note);
      return slot;
    }
    if (const YuvPacking packing = packing_of(layout_); packing != YuvPacking::None && options_.keeps_yuv()) {
      const Slot slot = new_slot(layout_.size, packing, yuv_matrix_of(layout_));
      return copy_yuv(layout_, bytes, slot) ? slot : Slot{};
    }
    Slot slot = new_slot(layout_.size, info_.format);
    return convert_buffer(layout_, bytes, slot) ? slot : Slot{};
  }

  [[noreturn]] void fail_for_silence(Seconds silence, int damaged) const {
    if (damaged > 0) {
      device_.fail(fmt::format("no whole frame has come for {:.2g} s, only {} damaged; {}", silence.count(),
                               damaged, kDamageRemedy));
    }
    device_.fail(
        fmt::format("the camera has stalled, with no frame for {:.2g} s; check its cable", silence.count()));
  }

  V4l2Device device_;
  SourceOptions options_;
  MotionJpeg jpeg_;
  BufferLayout layout_;
  std::optional<V4l2Stream> stream_;
  DriverTimeline timeline_;
};

}  // namespace

std::unique_ptr<Source> open_camera(const std::string& spec, const SourceOptions& options) {
  return std::make_unique<CameraSource>(spec, options);
}

Size2 shared_camera_size(const std::string& spec, const SourceOptions& options) {
  V4l2Device first(device_path(spec)), second(device_path(options.depth + options.right));
  if (!first.captures_video() || !second.captures_video()) return options.camera.size;
  const Size2 wish = options.choose_size ? options.choose_size(first.modes(), options) : options.camera.size;
  const bool has_depth = !options.depth.empty();
  if (has_depth && options.is_calibrated && !wish.empty()) return wish;
  return shared_size(first.modes(), has_depth ? depth_modes(second.modes()) : second.modes(),
                     wish.empty() ? first.current_mode().size : wish);
}

}  // namespace voxscope
