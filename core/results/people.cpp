#include "core/results/people.hpp"

namespace voxscope {

std::string_view name_of(BodyPart part) {
  constexpr std::array<std::string_view, kBodyParts.size()> kNames{"pose", "face", "left_hand", "right_hand"};
  return kNames.at(static_cast<std::size_t>(part));
}

std::string_view landmark_name(BodyPart part, int index) {
  // clang-format off
  static constexpr std::array<std::string_view, kPosePoints> kPose{
      "nose", "left_eye_inner", "left_eye", "left_eye_outer", "right_eye_inner", "right_eye", "right_eye_outer",
      "left_ear", "right_ear", "mouth_left", "mouth_right", "left_shoulder", "right_shoulder", "left_elbow",
      "right_elbow", "left_wrist", "right_wrist", "left_pinky", "right_pinky", "left_index", "right_index",
      "left_thumb", "right_thumb", "left_hip", "right_hip", "left_knee", "right_knee", "left_ankle",
      "right_ankle", "left_heel", "right_heel", "left_foot_index", "right_foot_index"};
  static constexpr std::array<std::string_view, kHandPoints> kHand{
      "wrist", "thumb_cmc", "thumb_mcp", "thumb_ip", "thumb_tip", "index_mcp", "index_pip", "index_dip",
      "index_tip", "middle_mcp", "middle_pip", "middle_dip", "middle_tip", "ring_mcp", "ring_pip", "ring_dip",
      "ring_tip", "pinky_mcp", "pinky_pip", "pinky_dip", "pinky_tip"};
  // clang-format on
  if (part == BodyPart::Face) return "";
  return part == BodyPart::Pose ? kPose.at(index) : kHand.at(index);
}

std::span<const Bone> bones_of(BodyPart part) {
  // clang-format off
  static constexpr auto kPose = std::to_array<Bone>({
      {11, 12}, {12, 24}, {24, 23}, {23, 11}, {11, 13}, {13, 15}, {12, 14}, {14, 16},
      {23, 25}, {25, 27}, {27, 29}, {29, 31}, {24, 26}, {26, 28}, {28, 30}, {30, 32}});
  static constexpr auto kHand = std::to_array<Bone>({
      {0, 1}, {1, 2}, {2, 3}, {3, 4}, {0, 5}, {5, 6}, {6, 7}, {7, 8}, {5, 9}, {9, 10}, {10, 11}, {11, 12},
      {9, 13}, {13, 14}, {14, 15}, {15, 16}, {13, 17}, {0, 17}, {17, 18}, {18, 19}, {19, 20}});
  // clang-format on
  if (part == BodyPart::Face) return {};
  return part == BodyPart::Pose ? std::span<const Bone>(kPose) : kHand;
}

}  // namespace voxscope
