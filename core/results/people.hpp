#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "core/base/geometry.hpp"

// People's landmarks, in the order that MediaPipe's models give them.

namespace voxscope {

constexpr int kMostPeople = 6;

struct Landmark {
  Vec2f pixel;           ///< In the picture, where pixel centres are whole numbers. It may lie outside.
  Vec3f metres;          ///< Estimated, from between the hips: x to the right, y down and z away.
  float visibility = 0;  ///< From 0 to 1.
  bool operator==(const Landmark&) const = default;
};

/// Left and right are the person's own, also in a mirrored picture.
enum class BodyPart { Pose, Face, LeftHand, RightHand };
constexpr std::array kBodyParts{BodyPart::Pose, BodyPart::Face, BodyPart::LeftHand, BodyPart::RightHand};
constexpr int kPosePoints = 33, kFacePoints = 468, kHandPoints = 21;

/// Some of the pose's landmarks. Each on the left is followed by its partner on the right, but for the eyes.
namespace joint {
constexpr int kNose = 0, kLeftEye = 2, kRightEye = 5, kLeftEar = 7, kLeftMouth = 9, kLeftShoulder = 11,
              kLeftWrist = 15, kLeftPinky = 17, kLeftIndex = 19;
}  // namespace joint

/// How many of them to find. Each step costs another network.
enum class Landmarks { Pose, PoseAndHands, All };

struct Person {
  u32 id = 0;  ///< Theirs for as long as they are followed. Their Segment has it too.
  std::array<std::vector<Landmark>, kBodyParts.size()> parts;  ///< Empty: not seen, or not asked for.
  bool operator==(const Person&) const = default;

  std::vector<Landmark>& operator[](BodyPart part) { return parts[static_cast<std::size_t>(part)]; }
  const std::vector<Landmark>& operator[](BodyPart part) const {
    return parts[static_cast<std::size_t>(part)];
  }
};

/// "pose", "face", "left_hand" or "right_hand".
std::string_view name_of(BodyPart part);
/// Such as "left_wrist". The points of the face have none.
std::string_view landmark_name(BodyPart part, int index);

struct Bone {
  int from, to;
};
/// The face has none.
std::span<const Bone> bones_of(BodyPart part);

}  // namespace voxscope
