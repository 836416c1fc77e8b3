#include "app/calibration/rig.hpp"

#include <fmt/core.h>

#include "core/base/error.hpp"
#include "core/camera/depth_sensor.hpp"

namespace voxscope {
namespace {

// How far a corrected picture's middle may shrink to make room for its rim. A pair's distances need its
// detail.
constexpr double kLeastScale = 0.5, kLeastPairScale = 0.7;

void check_lens(const Lens& lens, Size2 size, const char* images, const CameraUse& use) {
  check_size(lens.size, size, images);
  if (!use.is_cropped) check_pinhole(lens.pinhole(), size, !lens.size.empty());
}

/// Where the partner lies in the picture's axes, in metres.
cv::Vec3d partner_position(const Motion& motion, const CameraUse& use) {
  constexpr Range<double> kLikelyMetres{0.001, 1};
  const cv::Vec3d position = motion.inverse().translation;
  const double length = cv::norm(position);
  if (length == 0 && use.is_pair) throw Error("its two cameras are in one place; calibrate them as a pair");
  if (length == 0) return position;
  if (use.baseline_m) return position * (*use.baseline_m / length);
  if (!motion.is_in_metres && (length > kLikelyMetres.high || (use.is_pair && length < kLikelyMetres.low))) {
    throw Error(
        fmt::format("it puts its cameras {:.4g} m apart, so its lengths seem to be in another unit; give "
                    "their distance in "
                    "metres with --baseline",
                    length));
  }
  return position;
}

CameraModel pair_model(Lens left, Lens right, Motion motion, const CameraUse& use) {
  if (use.is_swapped && motion.inverse().translation[0] < 0)
    std::swap(left, right), motion = motion.inverse();
  const cv::Vec3d baseline = partner_position(motion, use), across = cv::normalize(baseline);
  if (std::abs(across[0]) < greater(std::abs(across[1]), std::abs(across[2])))
    throw Error("its cameras are one above or behind the other; they must be side by side");
  if (across[0] < 0) {
    throw Error(
        "its second camera is left of its first; give the pictures in its order with --swap-eyes, or invert "
        "R and T "
        "if they lead from the second to the first");
  }
  // Rows run along the baseline, and both eyes turn equally far to look the same way.
  const cv::Vec3d ahead(0, 0, 1), down = cv::normalize((ahead + motion.rotation.t() * ahead).cross(across));
  const cv::Vec3d forwards = across.cross(down);
  const cv::Matx33d turn(across[0], across[1], across[2], down[0], down[1], down[2], forwards[0], forwards[1],
                         forwards[2]);
  const Correction one(std::move(left), use.size, turn),
      other(std::move(right), use.size, turn * motion.rotation.t());
  const Pinhole pinhole = one.widest(kLeastPairScale);
  // Eyes that converge each keep their own centre. Others share one, so that infinity has disparity 0.
  constexpr int kConvergingShare = 32;
  Pinhole second = pinhole;
  second.cx = other.centred(pinhole).cx;
  if (!other.is_idle(second) &&
      kConvergingShare * std::abs(second.cx - pinhole.cx) < static_cast<float>(use.size.width))
    second = pinhole;
  return {.pinhole = pinhole,
          .baseline_m = static_cast<float>(cv::norm(baseline)),
          .disparity_offset = second.cx - pinhole.cx,
          .remaps = {one.remap(pinhole), other.remap(second)}};
}

CameraModel single_model(const Lens& lens, Size2 size) {
  const Correction correction(lens, size);
  const Pinhole pinhole = correction.widest(kLeastScale);
  return {.pinhole = pinhole, .remaps = {correction.remap(pinhole)}};
}

}  // namespace

void check_size(Size2 own, Size2 size, const char* images) {
  if (!own.empty() && own != size) {
    throw Error(fmt::format(
        "the calibration is for {}x{} {}, and these are {}x{}; choose that size{}, or calibrate again",
        own.width, own.height, images, size.width, size.height,
        size == Size2{2 * own.width, own.height} || size == Size2{own.width, 2 * own.height}
            ? " or give --stereo"
            : ""));
  }
}

CameraModel model_of(Rig rig, const CameraUse& use) {
  check_lens(rig.picture, use.size, "frames", use);
  if (!rig.partner) return single_model(rig.picture, use.size);
  if (use.is_pair) {
    check_lens(*rig.partner, use.size, "frames", use);
    return pair_model(std::move(rig.picture), std::move(*rig.partner), rig.motion, use);
  }
  check_lens(*rig.partner, use.depth, "depth images", use);
  CameraModel model = single_model(rig.picture, use.size);
  const CameraModel sensor = single_model(*rig.partner, use.depth);
  const auto floats = [](double x, double y, double z) { return Vec3<double>{x, y, z}.as<float>(); };
  const auto axis = [&](int row) {
    return floats(rig.motion.rotation(row, 0), rig.motion.rotation(row, 1), rig.motion.rotation(row, 2));
  };
  const cv::Vec3d position = partner_position(rig.motion, use);
  model.remaps[1] = sensor.remaps[0];
  model.depth_sensor = std::make_shared<const DepthSensor>(
      DepthSensor{sensor.pinhole, axis(0), axis(1), axis(2), floats(position[0], position[1], position[2])});
  return model;
}

}  // namespace voxscope
