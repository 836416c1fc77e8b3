#include "app/setup/camera_size.hpp"

#include <algorithm>
#include <cmath>

#include "app/calibration/calibration_file.hpp"
#include "app/sources/camera/mode_choice.hpp"
#include "app/sources/camera/pixel_formats.hpp"
#include "core/base/error.hpp"
#include "core/camera/camera_use.hpp"

namespace voxscope {
namespace {

CameraUse use_of(const CameraMode& mode, const Settings& settings, bool has_partner) {
  const StereoLayout layout = settings.file.stereo;
  return {.size = {mode.size.width / (layout == StereoLayout::SideBySide ? 2 : 1),
                   mode.size.height / (layout == StereoLayout::TopBottom ? 2 : 1)},
          .is_pair = has_partner || layout != StereoLayout::Off,
          .is_depth = pixels_of_format(mode.format) == PixelFormat::Grey16,
          .is_swapped = settings.file.swap_eyes,
          .is_cropped = settings.depth.cropped,
          .baseline_m = settings.depth.baseline};
}

/// Not every calibration states its size, so each size is tried. Empty if none is known to be right.
Size2 calibrated_size(const std::vector<CameraMode>& offered, const Settings& settings, bool has_partner) {
  const DepthSettings& depth = settings.depth;
  if (depth.calibration_file.empty() && !depth.intrinsics) return {};
  const Calibration calibration = depth.intrinsics ? Calibration() : read_calibration(depth.calibration_file);
  Size2 best;
  float least = INFINITY;
  for (const CameraMode& mode : offered) {
    try {
      const CameraUse use = use_of(mode, settings, has_partner);
      const Pinhole pinhole = depth.intrinsics ? *depth.intrinsics : calibration(use).pinhole;
      if (depth.intrinsics && !use.is_cropped) check_pinhole(pinhole, use.size, false);
      if (mode.size == settings.camera.size) return mode.size;
      // A cropped picture's principal point tells nothing of its size.
      if (use.is_cropped && !best.empty() && best != mode.size) return {};
      const float off_centre = std::hypot(2 * pinhole.cx / static_cast<float>(use.size.width) - 1,
                                          2 * pinhole.cy / static_cast<float>(use.size.height) - 1);
      if (off_centre < least) least = off_centre, best = mode.size;
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it is for another size.
    }
  }
  return best;
}

}  // namespace

bool has_pixel_places(const Settings& settings) {
  const MeasureSettings& measure = settings.measure;
  return !settings.segments.roi.empty() || !settings.segments.arena.empty() || !measure.zones.empty() ||
         !measure.lines.empty() || measure.pixel_size || settings.segments.reference_is_file();
}

Size2 camera_size_for(const std::vector<CameraMode>& offered, const Settings& settings, bool has_partner,
                      bool has_gpu) {
  if (const Size2 size = calibrated_size(offered, settings, has_partner); !size.empty()) return size;
  const bool is_for_people = settings.view == View::Figures ||
                             settings.segments.mode == SegmentMode::People ||
                             settings.segments.mode == SegmentMode::Foreground;
  const bool is_measuring = has_pixel_places(settings) || settings.depth != DepthSettings{} || has_partner ||
                            settings.file.stereo != StereoLayout::Off;
  if (!settings.camera.size.empty() || !is_for_people || is_measuring) return settings.camera.size;
  return best_size(offered, settings.camera, has_gpu ? Size2{1920, 1080} : Size2{640, 480});
}

Size2 depth_size_for(const std::vector<CameraMode>& offered, const Settings& settings) {
  if (settings.depth.calibration_file.empty()) return settings.camera.size;
  const Calibration calibration = read_calibration(settings.depth.calibration_file);
  for (const CameraMode& mode : offered) {
    try {
      CameraUse use = use_of({"YUYV", settings.camera.size}, settings, false);
      use.depth = mode.size;
      if (calibration(use).depth_sensor) return mode.size;
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it is for another size.
    }
  }
  return settings.camera.size;
}

}  // namespace voxscope
