#include "app/calibration/rig_fields.hpp"

#include <algorithm>
#include <regex>

#include <fmt/core.h>

#include "app/calibration/lens_fields.hpp"
#include "app/calibration/motion_fields.hpp"
#include "core/base/error.hpp"

namespace voxscope {
namespace {

using Names = std::vector<std::string>;

bool has_name(const Names& names, std::string_view name) { return std::ranges::count(names, name) > 0; }

/// The cameras that may have taken a picture: one, or a left and a right one.
Names eyes_in(const Fields& fields, bool is_pair) {
  Names names = cameras_in(fields);
  if (!is_pair && has_name(names, "colour")) return {"colour"};
  if (has_name(names, "left") && has_name(names, "right")) return {"left", "right"};
  if (names.size() > 1) std::erase(names, "depth");
  if (names.size() > 2)
    throw Error(fmt::format("it has {} cameras; keep only those that took these pictures", names.size()));
  if (names.size() == 2 && names[1] == "left") std::swap(names[0], names[1]);
  return names;
}

/// What `voxscope calibrate` writes, which is of a left and a right eye and in metres.
bool is_own_file(const Fields& fields) {
  const Names keys{"imagewidth", "imageheight", "m1", "d1", "m2", "d2", "r", "t", "avgreprojectionerror"};
  return std::ranges::equal(fields.all(), keys, {}, &Field::key);
}

Rig pair_in(const Fields& fields, const CameraUse& use) {
  const Names eyes = eyes_in(fields, true);
  Lens left = lens_in(fields, eyes.front()), right = lens_in(fields, eyes.back());
  if (const std::optional<double> offset = fields.number("", "doffs"))
    right.matrix(0, 2) = left.matrix(0, 2) + *offset;
  std::optional<Motion> motion = motion_in(fields, eyes.front(), eyes.back());
  if (motion) motion->is_in_metres |= is_own_file(fields);
  const bool is_half = is_half_of_pair(fields, eyes.front());
  if (!motion && use.baseline_m && !is_half) motion = Motion{.translation = {-1, 0, 0}};
  if (motion) return {std::move(left), std::move(right), *motion};
  throw Error(fmt::format("{}{}",
                          eyes.size() == 1 ? "it has one camera of the pair; put the other's file beside it, "
                                             "named alike but for left and right"
                                           : "it does not say where its second camera is; give R and T",
                          is_half ? "" : ", or give --baseline if the eyes look the same way"));
}

/// Which of two numbered cameras is the depth sensor, as their sizes or their ROS topics tell.
std::optional<int> depth_among(const Fields& fields, const Names& two, const CameraUse& use) {
  const auto has_topic = [&](int camera, const char* pattern) {
    const Field* topic = fields.own(two[camera], "rostopic");
    return topic != nullptr && std::regex_search(topic->words[0].substr(0, 200), std::regex(pattern));
  };
  for (const int depth : {0, 1}) {
    if (use.depth != use.size && lens_in(fields, two[depth]).size == use.depth) return depth;
    if (has_topic(depth, "depth|infra|\\bir\\b") && has_topic(1 - depth, "colou?r|rgb")) return depth;
  }
  return std::nullopt;
}

Rig sensors_in(const Fields& fields, const CameraUse& use) {
  Names two = eyes_in(fields, false);
  int depth = 0;
  if (has_name(cameras_in(fields), "depth") && two.front() != "depth") {
    two = {"depth", two.front()};
  } else if (two.size() == 1 || two.front() == "left" || is_own_file(fields) ||
             fields.any("baseline") != nullptr) {
    return {lens_in(fields, two.front())};
  } else if (const std::optional<int> told = depth_among(fields, two, use)) {
    depth = *told;
  } else {
    throw Error(
        "it has two cameras, and does not say whether one is the depth sensor; name them color and depth, or "
        "keep "
        "only the picture's if the depth is aligned to that");
  }
  const Lens picture = lens_in(fields, two[1 - depth]), sensor = lens_in(fields, two[depth]);
  const Field* aligned = fields.any("aligned");
  if ((aligned != nullptr && aligned->is_true()) ||
      (use.depth == use.size &&
       (sensor.matrix == picture.matrix || (!sensor.size.empty() && sensor.size != use.depth))))
    return {picture};
  const std::optional<Motion> motion = motion_in(fields, two[0], two[1]);
  if (!motion) {
    throw Error(
        "it does not say where the depth sensor is; add depth_to_color with its rotation and translation, or "
        "aligned: true if the depth is aligned to the picture already");
  }
  return {picture, sensor, depth == 0 ? motion->inverse() : *motion};
}

}  // namespace

Rig rig_in(const Fields& fields, const CameraUse& use) {
  if (use.is_pair) return pair_in(fields, use);
  if (!use.depth.empty()) return sensors_in(fields, use);
  if (use.is_depth && has_name(cameras_in(fields), "depth")) return {lens_in(fields, "depth")};
  const Names eyes = eyes_in(fields, false);
  const std::optional<int> depth =
      eyes.size() == 2 ? depth_among(fields, eyes, {.size = use.size, .depth = use.size}) : std::nullopt;
  return {lens_in(fields, eyes[depth ? (use.is_depth ? *depth : 1 - *depth) : 0])};
}

}  // namespace voxscope
