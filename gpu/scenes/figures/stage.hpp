#pragma once

#include <tuple>

#include "core/frames/frame_set.hpp"
#include "core/frames/history.hpp"
#include "gpu/scenes/figures/bodies/troupe.hpp"
#include "gpu/scenes/figures/inflation.hpp"
#include "gpu/scenes/figures/rain/rain.hpp"
#include "gpu/scenes/figures/shape.hpp"

namespace voxscope {

/// From a frame's segments and people to what stands on the stage.
class FigureStage {
 public:
  struct Frame {
    CubeGrid grid;
    Planes<const u8> planes;
    FrameLayout layout;
    Moment moment;
    DeviceView<const u32> labels;
    bool joins_all = false;  ///< Segments that touch make one figure.
    float thickness = 100;   ///< Of inflated figures, in percent.
    /// By the bits of `keys`. Empty where segments are never people, and then the stage is shallower.
    std::span<const Person> people{};
    DeviceView<const u8> keys{};
    float stretch = 1;                 ///< Of the depth of bodies.
    DeviceView<const float> metres{};  ///< Without data where the source has no depth.
    float focal = 0;                   ///< Of its camera, in pixels.
    bool rains = false, has_floor = true;
  };

  explicit FigureStage(Device& device) : device_(device) {}

  /// The shape has a wall and a floor.
  FiguresShape run(const Frame& frame);
  DeviceView<const Sighting> sightings() const { return sightings_.view(); }

 private:
  struct State {
    explicit State(Device& device) : cells(device) {}
    std::size_t bytes() const;

    Buffer<Cell> cells;
    std::vector<bodies::Body> bodies;
    double time_s = 0;
  };

  Device& device_;
  History<State, std::tuple<FrameLayout, Size2>> states_;
  Buffer<Sighting> sightings_{device_};
  Buffer<u32> regions_{device_};
  Buffer<Inflation::Node> nodes_{device_};
  Buffer<int> squares_{device_};
  bodies::Troupe troupe_{device_};
  rain::Rain rain_{device_};
};

}  // namespace voxscope
