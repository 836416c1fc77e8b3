#include "app/window/stand_in.hpp"

#include <memory>

#include "ui/platform/window.hpp"

namespace voxscope {

StandIn::StandIn(std::function<void(double)> work)
    : thread_([this, work = std::move(work)](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
          ui::Window::wait_for_wake(kPatienceSeconds / 2);  // A signal wakes nobody.
          const std::scoped_lock lock(working_);
          if (is_held_ && seconds_since(held_since_) >= patience_s_) work(seconds_since(held_since_));
        }
      }) {}

void StandIn::cover(const std::function<void()>& wait) {
  held_since_ = Clock::now();
  is_held_ = true;
  const auto take_over = [](StandIn* self) {
    self->is_held_ = false;
    const std::scoped_lock lock(self->working_);
    // A screen that has just been this slow will be so again.
    self->patience_s_ = seconds_since(self->held_since_) > 5 * kPatienceSeconds ? 0 : kPatienceSeconds;
  };
  const std::unique_ptr<StandIn, decltype(take_over)> however_it_ends(this, take_over);
  wait();
}

}  // namespace voxscope
