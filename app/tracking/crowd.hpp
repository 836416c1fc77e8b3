#pragma once

#include "app/tracking/track_pairings.hpp"

namespace voxscope {

// What `--track-gate auto` learns from the many objects of one frame.

/// Fewer objects say little of each other.
constexpr std::size_t kLeastCrowd = 10;
/// The gate for those, in pixels, and the widest that a crowd's steps can call for.
constexpr float kWideGate = 50;

/// How far most of the segments lie from where they are `due`, if they have clearly moved as one. Else 0.
Vec2f common_shift(std::span<const Vec2f> due, std::span<const Blob> segments, float spacing);

/// Wide enough for the usual step from where objects are `due`, and at least a third of their spacing, within
/// which none can be taken for its neighbour.
float crowd_gate(std::span<const Vec2f> due, std::span<const Blob> segments, float spacing);

}  // namespace voxscope
