#include "gpu/frame/current_frame.hpp"

#include <fmt/core.h>

#include <bit>

#include "gpu/segment/modes.hpp"

namespace voxscope {

void CurrentFrame::configure(const Settings& settings, const OctCurves& curves) {
  settings_ = settings;
  curves_ = curves;
}

void CurrentFrame::show(const Input& input) {
  if (input.moment.stamp == input_.moment.stamp) return;
  uploaded_ = input.volume ? DeviceFrameSet{} : uploads_.on_device(input.frames, input.moment);
  input_ = input;
  tracks_.reset();
  segmenter_.modes().next_frame();
  invalidate();
}

void CurrentFrame::set_frugal(bool frugal) {
  if (std::exchange(frugal_, frugal) != frugal) invalidate();
}

void CurrentFrame::abandon() {
  segmenter_.modes().clear();
  invalidate();
}

Moment CurrentFrame::moment() const {
  Moment moment = input_.moment;
  if (frugal_) moment.reach = 0;
  return moment;
}

const DeviceFrame& CurrentFrame::colour() const {
  if (input_.volume) throw Error("this needs a frame; a volume has only the 3D view, --view volume");
  if (uploaded_.colour.size.empty()) throw Error("there is no frame to work on yet");
  return uploaded_.colour;
}

const DeviceFrame& CurrentFrame::spectra() const {
  if (!is_colour(colour().format)) return colour();
  throw Error(
      "OCT needs one value a sample, but these frames are in colour; give a grey source or --raw WxH:u16");
}

const Stamped<FramePlanes>& CurrentFrame::planes() {
  const InputSettings& input = settings_.input;
  const OctSettings& oct = settings_.oct;
  return planes_.get(stamp_, input, oct, curves_, [&] {
    const DeviceFrame& frame = colour();
    FramePlanes made{&channels_, {}, layout_of(input_.frames.colour.view, input.mirror, oct.enabled)};
    if (oct.enabled) {
      made.floats = with_spectra([&](auto samples) { return oct_.reconstruct(samples, oct, curves_); });
      channels_.split_decibels(made.floats, oct.db_range, input.mirror);
    } else {
      if (is_float(frame.format)) made.floats = frame.samples<float>();
      channels_.split(frame, input);
    }
    return made;
  });
}

const Stamped<FramePlanes>& CurrentFrame::depth_planes() {
  const DeviceFrame& depth = uploaded_.depth;
  if (depth.size.empty()) return planes();
  const InputSettings& input = settings_.input;
  return depth_planes_.get(planes().stamp, input, [&] {
    if (const Size2 size = planes().layout.size; depth.size != size) {
      throw Error(fmt::format("the depth image is {}x{} and the picture {}x{}; they must be of one size",
                              depth.size.width, depth.size.height, size.width, size.height));
    }
    if (!depth_channels_) depth_channels_.emplace(device_);
    depth_channels_->split(depth, input);
    return FramePlanes{&*depth_channels_, {}, layout_of(input_.frames.depth.view, input.mirror, false)};
  });
}

const Stamped<Segmentation>& CurrentFrame::segments(Lane lane) {
  const Stamped<FramePlanes>& picture = planes();
  device_.launches().use_lane(lane);
  used_segments_.reset();  // So that the old value's host memory can serve again.
  const Stamped<Segmentation>& made = segments_.get(picture.stamp, settings_.segments, background_, [&] {
    return segmenter_.run(
        {*picture.channels, settings_.segments, picture.layout, moment(), background_, find_faces_});
  });
  used_segments_ = made;
  return made;
}

void CurrentFrame::keep_up_segments() {
  if (info_of(settings_.segments.mode).has_history) segments();
}

const Stamped<DeviceView<const u32>>& CurrentFrame::tracks() {
  return device_tracks_.get(tracks_, [&]() -> DeviceView<const u32> {
    const int count = tracks_ ? static_cast<int>(tracks_->numbers.size()) : 0;
    if (count == 0) return {};
    if (count > track_numbers_.extent().x)
      track_numbers_.resize(Size3{static_cast<int>(std::bit_ceil(tracks_->numbers.size()))});
    const DeviceView<u32> numbers = track_numbers_.view().crop({0, 0, count, 1});
    copy(device_, numbers, packed(tracks_->numbers.data(), {count}));
    device_.synchronise();
    return numbers;
  });
}

DeviceView<const float> CurrentFrame::mean_spectrum() {
  return with_spectra([&](auto samples) { return oct_.mean_spectrum(samples); });
}

}  // namespace voxscope
