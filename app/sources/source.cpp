#include "app/sources/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "app/formats/stack_reader.hpp"
#include "app/sources/mat.hpp"
#include "core/base/clock.hpp"
#include "core/base/text.hpp"
#include "core/frames/volume.hpp"

namespace voxscope {
namespace {

PixelFormat channel_format(PixelFormat format) {
  return is_colour(format) ? format_for(sample_type(format), false) : format;
}

}  // namespace

Source::Source(SourceKind kind, std::string name, bool pin) : pool_(pin) {
  info_.kind = kind;
  info_.name = std::move(name);
}

void Source::follow(const FileSettings& settings) {
  if (is_colour(info_.format)) info_.channels = std::max(info_.channels, 3);
  check_channel(settings.channel, info_.channels, info_.name);
  channel_ = settings.channel;
  if (channel_) info_.format = channel_format(info_.format);
  if (!settings.fps || info_.endless) return;
  given_fps_ = as_written(*settings.fps);
  set_rate(*given_fps_);
}

void Source::set_rate(double fps) {
  info_.fps = fps < 1 ? 0 : fps;
  info_.interval_s = fps < 1 ? 1 / fps : 0;
}

std::shared_ptr<Frame> Source::channel_of(const Frame& colour, int channel) {
  check_channel(channel, 3, info_.name);
  const Slot slot = pool_.acquire(colour.view.size, channel_format(colour.view.format));
  const FrameView view = slot.frame->view;
  cv::Mat grey = as_mat(view);
  cv::extractChannel(as_mat(colour.view), grey, 3 - channel);
  *slot.frame = colour;
  slot.frame->view = view;
  return slot.frame;
}

std::shared_ptr<Frame> Source::read() {
  if (std::shared_ptr<Frame> frame = produce(next_index_).frame) {
    if (channel_ && is_colour(frame->view.format)) frame = channel_of(*frame, *channel_);
    if (given_fps_) frame->time_s = static_cast<double>(frame->index) / *given_fps_;
    frame->captured = Clock::now();
    ++next_index_;
    if (info_.frames) info_.frames = std::max(*info_.frames, next_index_);
    return frame;
  }
  if (!info_.endless) info_.frames = next_index_;
  return nullptr;
}

void Source::seek(i64 index) {
  if (!info_.seekable) throw Error(fmt::format("{}: this source cannot seek", info_.name));
  if (info_.frames) index = std::min(index, *info_.frames - 1);
  next_index_ = reposition(std::max<i64>(index, 0));
}

std::vector<Problem> Source::take_problems() {
  return {problems_.begin() + std::exchange(problems_taken_, problems_.size()), problems_.end()};
}

Slot Source::new_slot(Size2 size, PixelFormat format) {
  check_frame_size(size.width, size.height, info_.name);
  return stamped(pool_.acquire(size, format));
}

Slot Source::new_slot(const FrameView& contents) { return stamped(pool_.copy_of(contents)); }

Slot Source::new_slot(Size2 size, YuvPacking packing, const YuvMatrix& matrix) {
  check_frame_size(size.width, size.height, info_.name);
  FrameView view{.size = size, .packing = packing, .matrix = matrix};
  view.pitch = view.row_bytes();
  const Slot slot =
      pool_.acquire({static_cast<int>(view.pitch), size.height + view.chroma_rows()}, PixelFormat::Grey8);
  view.data = slot.pixels;
  view.chroma = slot.pixels + view.pitch * size.height;
  slot.frame->view = view;
  return stamped(slot);
}

Slot Source::slot_for(Image image) const {
  const auto held = std::make_shared<std::pair<Frame, Image>>(Frame{image.view}, std::move(image));
  return stamped({{held, &held->first}});
}

Slot Source::stamped(Slot slot) const {
  slot.frame->index = next_index_;
  slot.frame->time_s = static_cast<double>(next_index_) / (info_.fps > 0 ? info_.fps : kNominalRate);
  return slot;
}

void Source::skip(const Error& cause) {
  problems_.push_back({.stage = "capture", .explanation = cause.what()});
  skip();
}

void Source::warn(std::string_view explanation, std::string remedy, Severity severity) {
  Problem problem = warning("capture", fmt::format("{}: {}", info_.name, explanation), std::move(remedy));
  problem.severity = severity;
  if (std::ranges::find(problems_, problem) == problems_.end()) problems_.push_back(std::move(problem));
}

}  // namespace voxscope
