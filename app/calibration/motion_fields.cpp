#include "app/calibration/motion_fields.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <opencv2/calib3d.hpp>

#include "app/calibration/lens_fields.hpp"
#include "core/base/error.hpp"
#include "core/base/units.hpp"

namespace voxscope {
namespace {

cv::Matx33d checked_rotation(const cv::Matx33d& matrix, const Field& field) {
  if (!(cv::norm(matrix * matrix.t() - cv::Matx33d::eye()) < 0.02 && cv::determinant(matrix) > 0))
    throw Error(fmt::format("{} is no rotation", field.name()));
  return matrix;
}

cv::Matx33d rotation_of(const Field& field) {
  cv::Matx33d matrix;
  if (field.key == "om" || field.key == "rvec") {
    cv::Rodrigues(field.numbers({3}), matrix);
    return matrix;
  }
  return checked_rotation(cv::Matx33d(field.numbers({9}).data()), field);
}

bool is_still(const cv::Matx33d& rotation) { return cv::norm(rotation - cv::Matx33d::eye()) < 1e-6; }

Motion transform_of(const Field& field) {
  std::vector<double> numbers = field.numbers({16, 12});
  if (numbers.size() == 12) numbers.insert(numbers.end(), {0, 0, 0, 1});
  cv::Matx44d matrix(numbers.data());
  if (cv::norm(matrix.get_minor<1, 3>(3, 0)) > 1e-9) matrix = matrix.t();
  return {checked_rotation(matrix.get_minor<3, 3>(0, 0), field), {matrix(0, 3), matrix(1, 3), matrix(2, 3)}};
}

/// Gives the translation in metres, if the file states its unit.
Motion in_metres(Motion motion, const Fields& fields, std::string unit) {
  if (const Field* stated = fields.any("unit"); unit.empty() && stated != nullptr) unit = stated->words[0];
  if (const std::optional<double> ratio = length_ratio(unit, "m"))
    motion.translation *= *ratio, motion.is_in_metres = true;
  return motion;
}

/// Kalibr's, EuRoC's and ORB-SLAM's, whose keys say which way they lead.
std::optional<Motion> named_motion(const Fields& fields, const std::string& first,
                                   const std::string& second) {
  if (const Field* chain = fields.own(second, "chain")) return transform_of(*chain);
  if (const Field* pose = fields.any("from second")) return transform_of(*pose).inverse();
  for (const std::string_view kind : {"to body", "from body"}) {
    const Field *one = fields.own(first, kind), *other = fields.own(second, kind);
    if (one == nullptr || other == nullptr) continue;
    return kind == "to body" ? transform_of(*other).inverse() * transform_of(*one)
                             : transform_of(*other) * transform_of(*one).inverse();
  }
  return std::nullopt;
}

/// A transform, or a rotation and a translation, among the fields of `holder`.
std::optional<Motion> held_motion(const Fields& fields, const std::string& holder, const std::string& first) {
  const auto directed = [&](const Motion& motion, const Field& field) {
    if (holder == "colour" && field.direction == 0 && cv::norm(motion.translation) > 0) {
      throw Error(fmt::format(
          "{} does not say which way it leads; put it under depth_to_color or color_to_depth", field.name()));
    }
    return in_metres(field.direction < 0 ? motion.inverse() : motion, fields, field.unit);
  };
  const Field *rotation = fields.own(holder, "rotation"), *translation = fields.own(holder, "translation");
  if (rotation == nullptr || translation == nullptr || rotation->direction != translation->direction) {
    const Field* transform = fields.own(holder, "transform");
    return transform != nullptr ? std::optional(directed(transform_of(*transform), *transform))
                                : std::nullopt;
  }
  // MATLAB multiplies from the other side, and RealSense lists columns.
  const Field* centre = fields.own(first, "cx");
  const bool by_columns = rotation->key == "rotationofcamera2" ||
                          (rotation->words.size() == 9 && is_transposed(fields, first)) ||
                          (centre != nullptr && centre->key == "ppx" && !rotation->has_rows);
  const cv::Matx33d matrix = rotation_of(*rotation);
  return directed({by_columns ? matrix.t() : matrix, cv::Vec3d(translation->numbers().data())}, *translation);
}

std::optional<Motion> plain_motion(const Fields& fields, const std::string& first,
                                   const std::string& second) {
  if (std::optional<Motion> shared = held_motion(fields, "", first)) return shared;
  std::optional<Motion> found;
  for (const std::string& holder : {first, second}) {
    const std::optional<Motion> own = held_motion(fields, holder, first);
    if (!own || (cv::norm(own->translation) == 0 && is_still(own->rotation))) continue;
    if (found)
      throw Error("each camera has a pose, and it does not say in what axes; give R and T between the two");
    found = own;
  }
  return found;
}

/// From a camera's own axes to those of its rectified pair.
std::optional<Motion> to_rectified(const Fields& fields, const std::string& camera) {
  const Field* projection = fields.own(camera, "projection");
  if (projection == nullptr) return std::nullopt;
  const Field* turn = fields.own(camera, "rectification");
  if (turn == nullptr) turn = fields.own(camera, "rotation");
  const cv::Matx34d matrix(projection->numbers().data());
  const cv::Vec3d shift(matrix(0, 3), matrix(1, 3), matrix(2, 3));
  return Motion{turn != nullptr ? rotation_of(*turn) : cv::Matx33d::eye(),
                -(matrix.get_minor<3, 3>(0, 0).inv() * shift)};
}

/// Of eyes that look the same way.
std::optional<Motion> baseline_motion(const Fields& fields, const std::string& first) {
  const Field* baseline = fields.any("baseline");
  const auto apart = [](double length) { return Motion{cv::Matx33d::eye(), {-length, 0, 0}}; };
  if (baseline == nullptr) {
    const std::optional<double> product = fields.number(first, "bf");
    return product ? std::optional(apart(*product / lens_in(fields, first).matrix(0, 0))) : std::nullopt;
  }
  const double length = baseline->numbers()[0];
  const Field* matrix = fields.own(first, "matrix");
  const bool is_middlebury = matrix != nullptr && matrix->key == "cam0" && baseline->unit.empty();
  Motion motion = in_metres(apart(length), fields, is_middlebury ? "mm" : baseline->unit);
  if (is_middlebury && length < 1) motion.is_in_metres = false;
  return motion;
}

}  // namespace

std::optional<Motion> motion_in(const Fields& fields, const std::string& first, const std::string& second) {
  if (first == second) return baseline_motion(fields, first);
  if (const std::optional<Motion> named = named_motion(fields, first, second))
    return in_metres(*named, fields, "");
  if (std::optional<Motion> plain = plain_motion(fields, first, second)) return plain;
  const std::optional<Motion> one = to_rectified(fields, first), other = to_rectified(fields, second);
  if (one && other && one->translation != other->translation)
    return in_metres(other->inverse() * *one, fields, "");
  for (const Field& field : fields.all()) {
    if ((field.kind == "translation" && cv::norm(field.numbers()) > 0) ||
        (field.kind == "rotation" && !is_still(rotation_of(field))))
      throw Error(fmt::format("{} is only a part of what leads from one camera to the other; give R and T",
                              field.name()));
  }
  const bool is_rectified = lens_in(fields, first).is_pinhole() && lens_in(fields, second).is_pinhole();
  return is_rectified && first != "depth" ? baseline_motion(fields, first) : std::nullopt;
}

bool is_half_of_pair(const Fields& fields, const std::string& camera) {
  const std::optional<Motion> motion = to_rectified(fields, camera);
  return motion && !is_still(motion->rotation);
}

}  // namespace voxscope
