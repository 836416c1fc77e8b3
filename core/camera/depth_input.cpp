#include "core/camera/depth_input.hpp"

#include <cstring>

#include <fmt/core.h>
#include "core/base/error.hpp"

namespace voxscope {
namespace {

constexpr float kUsualFocalInWidths = 525.0F / 640;  // 63 degrees across, as a Kinect and most webcams have.
constexpr float kUsualBaselineMetres = 0.06F;
constexpr int kUsualDisparities = 128;

bool holds_distances(PixelFormat format) {
  return format == PixelFormat::Grey16 || format == PixelFormat::Float32;
}

/// From the disparity of infinity, which is negative where the eyes converge.
void choose_disparities(CameraModel& camera, const DepthSettings& settings, int width) {
  const auto reach = static_cast<float>(width);
  camera.least_disparity = static_cast<int>(std::floor(clamped(-camera.disparity_offset, -reach, reach)));
  if (camera.disparities == 0) camera.disparities = greater(kUsualDisparities, width / 10);
  const int wanted = lesser(settings.disparities.value_or(camera.disparities), width);
  camera.disparities = lesser(wanted + greater(-camera.least_disparity, 0), kMaxDisparities);
}

}  // namespace

bool gives_depth(const FrameSet& frames, const Settings& settings) {
  const bool is_asked = needs_depth(settings.view) || settings.depth != DepthSettings{};
  return !settings.oct.enabled &&
         (frames.depth || frames.right || (is_asked && holds_distances(frames.colour.view.format)));
}

CameraModel usual_camera(Size2 size) {
  const float focal = kUsualFocalInWidths * static_cast<float>(greater(size.width, size.height));
  return {.pinhole = {focal, focal, static_cast<float>(size.width - 1) / 2,
                      static_cast<float>(size.height - 1) / 2},
          .is_assumed = true};
}

CameraUse camera_use(const FrameSet& frames, const Settings& settings) {
  return {.size = frames.colour.view.size,
          .is_pair = static_cast<bool>(frames.right),
          .is_depth = !frames.depth && !frames.right && gives_depth(frames, settings),
          .depth = frames.depth ? frames.depth.view.size : Size2{},
          .is_swapped = settings.file.swap_eyes,
          .is_cropped = settings.depth.cropped,
          .baseline_m = settings.depth.baseline};
}

CameraModel camera_of(const FrameSet& frames, const Settings& settings, const Calibration* calibration) {
  const CameraUse use = camera_use(frames, settings);
  CameraModel camera;
  if (calibration != nullptr) {
    camera = (*calibration)(use);
  } else if (frames.camera) {
    camera = *frames.camera;
  } else {
    camera = usual_camera(use.size);
  }
  if (const std::optional<Pinhole>& given = settings.depth.intrinsics) {
    if (camera.remaps[0] || camera.remaps[1] || camera.depth_sensor)
      throw Error(
          "--calibration corrects the picture, so --intrinsics would not describe it; give one of them");
    if (!use.is_cropped) check_pinhole(*given, use.size, false);
    camera.pinhole = *given, camera.is_assumed = false;
  }
  if (!use.depth.empty() && use.depth != use.size && !camera.depth_sensor) {
    throw Error(
        fmt::format("the depth image is {}x{} and the picture {}x{}; give them in one size, or a "
                    "--calibration of both sensors",
                    use.depth.width, use.depth.height, use.size.width, use.size.height));
  }
  camera.baseline_m = use.baseline_m.value_or(camera.baseline_m);
  if (use.is_pair && camera.baseline_m == 0)
    camera.baseline_m = kUsualBaselineMetres, camera.is_assumed = true;
  choose_disparities(camera, settings.depth, use.size.width);
  return camera;
}

float units_per_metre(const FrameSet& frames, const DepthSettings& settings, const CameraModel& camera) {
  if (settings.scale) return *settings.scale;
  if (frames.depth_scale < 0)
    throw Error(
        "the depth image states a scale that programs read in different ways; give --depth-scale, which is 1 "
        "if its stored values are metres");
  if (frames.depth_scale == 0 && is_float((frames.depth ? frames.depth : frames.colour).view.format))
    return 1;
  if (camera.depth_scale < 0)
    throw Error("the calibration states a depth scale whose meaning is not clear; give --depth-scale");
  if (camera.depth_scale > 0) return camera.depth_scale;
  return frames.depth_scale > 0 ? frames.depth_scale : 1000;
}

void check_images(const FrameSet& frames) {
  if (const Size2 left = frames.colour.view.size, right = frames.right.view.size;
      frames.right && right != left) {
    throw Error(fmt::format("the right image is {}x{} and the picture {}x{}; they must be of one size",
                            right.width, right.height, left.width, left.height));
  }
  if (const Size2 own = frames.colour.view.size, masks = frames.masks.view.size;
      frames.masks && masks != own) {
    throw Error(
        fmt::format("the masks are {}x{} and the picture {}x{}; resize them with the nearest neighbour",
                    masks.width, masks.height, own.width, own.height));
  }
  if (frames.depth && !holds_distances(frames.depth.view.format)) {
    throw Error(
        fmt::format("the depth image is of type {}, which holds no distances; give one of 16-bit or float "
                    "grey values, not a picture of it",
                    name_of(frames.depth.view.format)));
  }
}

float grey_at(const FrameView& frame, int x, int y) {
  if (!whole(frame.size).contains(x, y)) return 0;
  const int pixel = bytes_per_pixel(frame.format);
  const std::byte* at = frame.data + y * frame.pitch + x * pixel + (is_colour(frame.format) ? pixel / 3 : 0);
  return with_sample_type(frame.format, [&](auto value) {
    std::memcpy(&value, at, sizeof value);
    return static_cast<float>(value);
  });
}

}  // namespace voxscope
