#include "app/calibration/rig.hpp"

#include <fmt/core.h>
#include <opencv2/calib3d.hpp>

#include "core/base/error.hpp"
#include "core/camera/depth_input.hpp"

namespace voxscope {
namespace {

Pinhole pinhole_of(const cv::Mat_<float>& matrix) {
  const Pinhole pinhole{matrix(0, 0), matrix(1, 1), matrix(0, 2), matrix(1, 2)};
  if (!(pinhole.fx > 0 && pinhole.fy > 0) || !cv::checkRange(matrix))
    throw Error("its focal length is not above 0, so the camera was never calibrated");
  return pinhole;
}

void check_size(const Rig& rig, Size2 frame) {
  if (!rig.size.empty() && rig.size != frame) {
    throw Error(fmt::format(
        "the calibration is for {}x{} frames, and these are {}x{}; choose that size{}, or calibrate again",
        rig.size.width, rig.size.height, frame.width, frame.height,
        frame.width == 2 * rig.size.width || frame.height == 2 * rig.size.height ? " or give --stereo" : ""));
  }
  if (!rig.size.empty() || rig.left.matrix.empty()) return;
  const Pinhole own = pinhole_of(rig.left.matrix);
  if (std::abs(own.cx / frame.width - 0.5F) > 0.15F || std::abs(own.cy / frame.height - 0.5F) > 0.15F) {
    throw Error(
        fmt::format("its centre ({:.0f}, {:.0f}) is far from the middle of these {}x{} frames, so it seems "
                    "to be for another "
                    "size; if not, add image_width and image_height to it",
                    own.cx, own.cy, frame.width, frame.height));
  }
}

void rectify(Rig& rig, cv::Size size) {
  Lens &left = rig.left, &right = rig.right;
  if (rig.is_fisheye) {
    cv::Mat unused;
    cv::fisheye::stereoRectify(left.matrix, left.distortion, right.matrix, right.distortion, size,
                               rig.rotation, rig.translation, left.rectification, right.rectification,
                               left.projection, right.projection, unused, cv::CALIB_ZERO_DISPARITY);
  } else {
    cv::stereoRectify(left.matrix, left.distortion, right.matrix, right.distortion, size, rig.rotation,
                      rig.translation, left.rectification, right.rectification, left.projection,
                      right.projection, cv::noArray(), cv::CALIB_ZERO_DISPARITY, 0);
  }
}

std::shared_ptr<const Remap> remap_of(const Lens& lens, bool is_fisheye, Size2 size) {
  if (!is_fisheye && lens.projection.empty() && cv::norm(lens.distortion) == 0) return nullptr;
  const cv::Mat wanted = lens.projection.empty() ? lens.matrix : lens.projection;
  cv::Mat_<float> xs, ys;
  const cv::Size sides{size.width, size.height};
  is_fisheye ? cv::fisheye::initUndistortRectifyMap(lens.matrix, lens.distortion, lens.rectification, wanted,
                                                    sides, CV_32F, xs, ys)
             : cv::initUndistortRectifyMap(lens.matrix, lens.distortion, lens.rectification, wanted, sides,
                                           CV_32F, xs, ys);
  const auto fixed = [](float at) {
    return static_cast<int>(std::lround(clamped(at, -1e5F, 1e5F) * kRemapOne));
  };
  const auto remap = std::make_shared<Remap>(size);
  for (int y = 0; y < size.height; ++y)
    for (int x = 0; x < size.width; ++x) (*remap)(x, y) = {fixed(xs(y, x)), fixed(ys(y, x))};
  return remap;
}

}  // namespace

CameraModel model_of(Rig rig, Size2 frame, bool is_pair) {
  check_size(rig, frame);
  CameraModel model = usual_camera(frame);
  model.disparities = rig.disparities;
  if (rig.left.matrix.empty()) return model;
  model.is_assumed = false;
  model.pinhole = pinhole_of(rig.left.matrix);
  model.baseline_m = static_cast<float>(rig.baseline_m);
  model.disparity_offset = static_cast<float>(rig.disparity_offset);
  if (is_pair && !rig.rotation.empty() && !rig.translation.empty()) rectify(rig, {frame.width, frame.height});
  if (is_pair && !rig.right.projection.empty()) {
    model.pinhole = pinhole_of(rig.left.projection);
    const cv::Mat_<float> right = rig.right.projection;
    model.baseline_m = -right(0, 3) / right(0, 0);
    model.disparity_offset = right(0, 2) - model.pinhole.cx;
    if (right(1, 3) != 0) throw Error("its cameras are one above the other; they must be side by side");
    if (!(model.baseline_m > 0))
      throw Error(
          "its second camera is not right of its first, so the eyes were swapped; calibrate again with "
          "--swap-eyes");
  } else {
    rig.left.projection = rig.left.rectification = cv::Mat();
    rig.right = rig.left;
  }
  model.remaps = {remap_of(rig.left, rig.is_fisheye, frame),
                  is_pair ? remap_of(rig.right, rig.is_fisheye, frame) : nullptr};
  return model;
}

}  // namespace voxscope
