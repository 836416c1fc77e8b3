#pragma once

#include <optional>
#include <vector>

#include "app/sources/source.hpp"

namespace voxscope {

/// Frames belong together if they are at most this part of a frame's time apart: 20 ms at 30 frames a second.
constexpr double kPairedWithin = 0.6;

/// For each frame of the leader, the index of the partner's that belongs to it, or -1. Empty: its own index.
using Partners = std::vector<i64>;

/// Nothing where both sources time their frames as they come, as videos and cameras do. Throws an Error that
/// names --pair-by if the names leave it in doubt.
std::optional<Partners> find_partners(Source& leader, Source& partner, PairBy rule);

}  // namespace voxscope
