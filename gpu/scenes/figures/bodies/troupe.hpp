#pragma once

#include <memory>

#include "gpu/device/buffer.hpp"
#include "gpu/scenes/figures/bodies/beads.hpp"
#include "gpu/scenes/figures/bodies/posture.hpp"
#include "gpu/scenes/figures/bodies/sheets.hpp"
#include "gpu/scenes/figures/bodies/standing.hpp"

namespace voxscope::bodies {

struct FleshBuffers {
  explicit FleshBuffers(Device& device)
      : columns(device), skins(device), beads(device, {kBeads, kBones}), swatches(device, {kSwatches}) {}

  Flesh view() { return {columns.view(), skins.view(), beads.view(), swatches.view()}; }

  Buffer<Column> columns;
  Buffer<Skin> skins;
  Buffer<Ball> beads;
  Buffer<Swatch> swatches;
};

/// One person on the stage, as a frame hands them to the next.
struct Body {
  u32 id = 0;
  u8 key = 0;
  Posture posture;
  Skeleton skeleton;
  float plane = 0;                      ///< Its z on the stage.
  float drop = 0;                       ///< How far below its place in the picture it stands.
  float speed = 0;                      ///< To the right, in cubes a second.
  float gone_s = 0;                     ///< Since it was last seen.
  std::shared_ptr<FleshBuffers> flesh;  ///< Someone who has gone keeps that of their last frame.
};

/// The part of the stage that bodies may fill.
struct Room {
  int floor;         ///< The first y above it.
  Range<int> depth;  ///< In z.
  float stretch;     ///< Of every body's depth.
};

/// Makes the bodies of a frame's people in two steps, between which their trunks and heads are inflated.
class Troupe {
 public:
  struct Frame {
    CubeGrid grid;
    Planes<const u8> planes;
    DeviceView<Sighting> sightings;
    std::span<const Person> people;  ///< By the bits of their keys.
    float focal = 0;                 ///< In pixels. 0: the sightings have no distances.
    float seconds = 0;               ///< Since the frame before.
    Room room;
  };

  /// A bit for each slice of `regions` that holds a head.
  static constexpr u32 kHeadSlices = 0x55555554;

  explicit Troupe(Device& device) : device_(device) {}

  /// Poses and places everybody. Those in view come first, from back to front. It waits for the device only
  /// if there are distances. `now` may hold old bodies, whose memory serves again.
  void pose(const Frame& frame, std::span<const Body> before, std::vector<Body>& now);
  /// Writes two slices of `regions` for each body in view, after the first slice.
  void share_out(const Frame& frame, std::span<const Body> now, DeviceView<u32> regions);
  Cast finish(const Frame& frame, std::span<const Body> now, DeviceView<const u32> regions,
              DeviceView<const int> squares);

 private:
  Islands islands_of(std::size_t index, Size3 extent) {
    return {parents_.view().row(static_cast<int>(index)), extent.x};
  }

  Device& device_;
  std::vector<const Body*> earlier_;  ///< For each body in view. Null for a newcomer.
  Buffer<Widths> widths_{device_, {kBeads, kHands}};
  Buffer<u32> parents_{device_};
  Buffer<FaceDepth> face_{device_};
};

}  // namespace voxscope::bodies
