#pragma once

#include "core/camera/camera_use.hpp"
#include "core/frames/frame_set.hpp"
#include "core/settings/settings.hpp"

// How a frame set gives distances under the settings.

namespace voxscope {

/// Whether they have a depth image or a second eye, or hold distances themselves and are asked for them.
bool gives_depth(const FrameSet& frames, const Settings& settings);

/// A guess, for frames of this size.
CameraModel usual_camera(Size2 size);

CameraUse camera_use(const FrameSet& frames, const Settings& settings);

/// The calibration's model, else the source's own, else a usual one. The settings override each. Throws an
/// Error if the calibration or the settings are for other frames.
CameraModel camera_of(const FrameSet& frames, const Settings& settings, const Calibration* calibration);

/// The stored value of a distance of one metre.
float units_per_metre(const FrameSet& frames, const DepthSettings& settings, const CameraModel& camera);

/// Throws an Error unless the images of a set can be used together.
void check_images(const FrameSet& frames);

/// The grey value or the green one of a frame on the host. 0 outside it.
float grey_at(const FrameView& frame, int x, int y);

}  // namespace voxscope
