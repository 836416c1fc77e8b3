#pragma once

#include <memory>
#include <tuple>

#include "core/frames/frame_set.hpp"
#include "core/frames/history.hpp"
#include "gpu/device/device.hpp"
#include "gpu/voxels/slice_ring.hpp"

namespace voxscope {

/// A History of the latest frames' slices. They share one `Store`, where a frame's index says which is its
/// slice, so the state of each frame is only the store and where its run began.
template <class Store>
class SliceHistory {
 public:
  struct Shape {
    FrameLayout layout;
    int step;  ///< Pixels per cell.
    int length;
    std::size_t slice_bytes;
    bool operator==(const Shape&) const = default;
  };

  /// The caller sizes the store for the ring, writes the newest slice, and empties the `missing` before it.
  struct Step {
    Store& store;
    SliceRing ring;
    int missing;
  };

  Step step(Device& device, const Moment& moment, const Shape& shape) {
    const int spares = kFramesInFlight +
                       static_cast<int>(lesser<std::size_t>(moment.reach, kHistoryBytes / shape.slice_bytes));
    const i64 index = moment.id.index;
    const auto run = runs_.step(moment, {shape, spares});
    // The frame before keeps its slices under other settings, which may yet be changed back.
    const bool same_epoch = run.earlier != nullptr && run.earlier->epoch == moment.id.epoch;
    earlier_ = same_epoch ? run.earlier->slices.lock() : nullptr;
    const bool continues = run.before != nullptr && earlier_ && earlier_->furthest - index <= spares;
    if (continues) {
      current_ = earlier_;
    } else if (current_ && current_ != earlier_) {
      // Moving the memory cuts off the frames that knew it.
      current_ = std::make_shared<Slices>(Slices{std::move(current_->store), index, index});
    } else {
      current_ = std::make_shared<Slices>(Slices{Store(device), index, index});
    }
    current_->furthest = greater(current_->furthest, index);
    run.now = {current_, moment.id.epoch};

    const int capacity = shape.length + spares;
    const i64 age = index - current_->first;
    return {current_->store,
            {shape.length, capacity, static_cast<int>(lesser<i64>(age + 1, shape.length)),
             static_cast<int>(age % capacity)},
            continues ? static_cast<int>(lesser<i64>(run.elapsed, shape.length)) - 1 : 0};
  }

 private:
  struct Slices {
    Store store;
    i64 first, furthest;
  };
  struct Run {
    std::weak_ptr<Slices> slices;
    Stamp epoch = 0;

    static std::size_t bytes() { return sizeof(Run); }
  };

  History<Run, std::tuple<Shape, int>> runs_;
  std::shared_ptr<Slices> earlier_, current_;
};

}  // namespace voxscope
