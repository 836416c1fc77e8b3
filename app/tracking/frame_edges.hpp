#pragma once

#include "app/tracking/track_pairings.hpp"

// Objects that leave the frame, and those that enter it.

namespace voxscope {

/// Whether a track, as predicted, is moving out over an edge that its box has reached.
bool is_leaving(const Blob& predicted, Vec2f velocity, Size2 frame);

/// Whether its centre is past the outermost pixels' too.
bool has_left(const Blob& predicted, Vec2f velocity, Size2 frame);

/// Whether a segment is at an edge, where the leaving track cannot have got to, even by turning back.
/// `travel` is how far the track was predicted to move since it was seen.
bool enters_elsewhere(const Blob& segment, const Blob& predicted, Vec2f travel, Size2 frame);

}  // namespace voxscope
