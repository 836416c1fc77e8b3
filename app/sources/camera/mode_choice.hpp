#pragma once

#include "core/frames/source_info.hpp"
#include "core/settings/settings.hpp"

namespace voxscope {

/// The mode to ask the driver for, with one rate: the size nearest to the wish, or to `usual_size`, in the
/// first format that reaches the rate, uncompressed before MJPG and colour before grey. `offered` is not
/// empty.
CameraMode choose_mode(const std::vector<CameraMode>& offered, const CameraSettings& wish, Size2 usual_size);

/// The largest size up to `limit` at which colour reaches the rate. Failing that, the fastest.
Size2 best_size(const std::vector<CameraMode>& offered, const CameraSettings& wish, Size2 limit);

/// The modes whose pixels can be distances, or all if there are none.
std::vector<CameraMode> depth_modes(std::vector<CameraMode> offered);

/// Of the sizes that both offer, the nearest to `wish`. That itself if they share none.
Size2 shared_size(const std::vector<CameraMode>& first, const std::vector<CameraMode>& second, Size2 wish);

}  // namespace voxscope
