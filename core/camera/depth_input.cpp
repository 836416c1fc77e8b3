#include "core/camera/depth_input.hpp"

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

CameraModel camera_of(const FrameSet& frames, const DepthSettings& settings, const Calibration* calibration) {
  const Size2 size = frames.colour.view.size;
  const auto is_pair = static_cast<bool>(frames.right);
  CameraModel camera;
  if (calibration != nullptr) {
    camera = (*calibration)(size, is_pair);
  } else if (frames.camera) {
    camera = *frames.camera;
  } else {
    camera = usual_camera(size);
  }
  if (settings.intrinsics) camera.pinhole = *settings.intrinsics, camera.is_assumed = false;
  camera.baseline_m = settings.baseline.value_or(camera.baseline_m);
  if (is_pair && camera.baseline_m == 0) camera.baseline_m = kUsualBaselineMetres, camera.is_assumed = true;
  if (camera.disparities == 0) camera.disparities = greater(kUsualDisparities, size.width / 10);
  camera.disparities =
      lesser(settings.disparities.value_or(camera.disparities), lesser(size.width, kMaxDisparities));
  return camera;
}

float units_per_metre(const FrameSet& frames, const DepthSettings& settings) {
  const PixelFormat format = (frames.depth ? frames.depth : frames.colour).view.format;
  return settings.scale.value_or(frames.depth_scale > 0 ? frames.depth_scale
                                                        : (is_float(format) ? 1.0F : 1000.0F));
}

void check_images(const FrameSet& frames) {
  const Size2 size = frames.colour.view.size;
  for (const auto& [image, name] :
       {std::pair{&frames.depth, "depth image"}, {&frames.right, "right image"}}) {
    if (const Size2 own = image->view.size; *image && own != size) {
      throw Error(fmt::format("the {} is {}x{} and the picture {}x{}; they must be of one size", name,
                              own.width, own.height, size.width, size.height));
    }
  }
  if (frames.depth && !holds_distances(frames.depth.view.format)) {
    throw Error(
        fmt::format("the depth image is of type {}, which holds no distances; give one of 16-bit or float "
                    "grey values, not a picture of it",
                    name_of(frames.depth.view.format)));
  }
}

}  // namespace voxscope
