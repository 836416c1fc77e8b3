#include "app/sources/source.hpp"
#include "core/clock.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace voxscope {

Source::Source(SourceKind kind, std::string name, bool pin) : pool_(pin) {
  info_.kind = kind;
  info_.name = std::move(name);
}

std::shared_ptr<Frame> Source::read() {
  if (std::shared_ptr<Frame> frame = produce(next_index_).frame) {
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

Slot Source::stamped(Slot slot) const {
  slot.frame->index = next_index_;
  slot.frame->time_s = static_cast<double>(next_index_) / (info_.fps > 0 ? info_.fps : kNominalRate);
  return slot;
}

void Source::warn(std::string_view explanation, std::string remedy) {
  Problem problem{.severity = Severity::Warning,
                  .stage = "capture",
                  .explanation = fmt::format("{}: {}", info_.name, explanation),
                  .remedy = std::move(remedy)};
  if (std::ranges::find(problems_, problem) == problems_.end()) problems_.push_back(std::move(problem));
}

}  // namespace voxscope
