#include "gpu/people/part_finder.hpp"

namespace voxscope::people {
namespace {

class FaceFinder final : public PartFinder {
 public:
  FaceFinder(Device& device, const Models& models)
      : PartFinder(device, models, ModelName::FaceLandmark, {BodyPart::Face}, {kPoints, kPresence}) {}

 private:
  static constexpr int kPoints = 0, kPresence = 1;
  // Points of the mesh.
  static constexpr int kNoseTip = 1, kChin = 152, kForehead = 10, kRightEyeCorner = 33, kLeftEyeCorner = 263;

  std::optional<Crop> crop_by_pose(const Points& pose, BodyPart /*part*/) const override {
    constexpr float kLeastRadius = 18;
    const auto between = [&](int a, int b) { return (pose[a].pixel + pose[b].pixel) * 0.5F; };
    const Vec2f eyes = between(joint::kLeftEye, joint::kRightEye);
    const Vec2f mouth = between(joint::kLeftMouth, joint::kLeftMouth + 1);
    const float ears = norm(pose[joint::kLeftEar].pixel - pose[joint::kLeftEar + 1].pixel);
    const float radius = greater(ears, 2 * norm(eyes - mouth));
    if (radius < kLeastRadius) return std::nullopt;
    return Crop{eyes * 0.65F + mouth * 0.35F, (eyes - mouth) * (radius / norm(eyes - mouth))};
  }

  Crop crop_by_landmarks(const Points& mesh) const override {
    const Crop tight = crop_round(mesh, mesh[kForehead].pixel - mesh[kChin].pixel);
    return {tight.centre, tight.up * 1.5F};
  }

  /// A first mesh places the face better than the pose does.
  void aim(Planes<const u8> frame, std::span<Sought> sought) override {
    show(network_, frame, sought);
    for (std::size_t shot = 0; shot < sought.size(); ++shot) {
      Crop& crop = sought[shot].crop;
      const Crop better = crop_by_landmarks(mesh_of(crop, shot));
      if (better.is_usable()) crop = {better.centre, better.up, crop.mirrored};
    }
  }

  Points read(const Crop& crop, std::size_t shot) const override {
    return network_.result(kPresence, shot)[0] > 0 ? mesh_of(crop, shot) : Points{};
  }

  /// The mesh has no scale of its own, so it gets that of an average adult's eyes.
  Points mesh_of(const Crop& crop, std::size_t shot) const {
    constexpr float kEyeCornersMetres = 0.09F;
    const std::span<const float> values = network_.result(kPoints, shot);
    const auto point = [&](std::size_t index) {
      return Vec3f{values[3 * index], values[3 * index + 1], values[3 * index + 2]};
    };
    const float scale =
        kEyeCornersMetres / greater(length(point(kLeftEyeCorner) - point(kRightEyeCorner)), 1.0F);
    const float presence = sigmoid(network_.result(kPresence, shot)[0]);
    Points mesh(kFacePoints);
    for (std::size_t index = 0; index < mesh.size(); ++index) {
      const Vec3f at = point(index);
      mesh[index] = {network_.pixel_of(crop, at.x, at.y), crop.turned((at - point(kNoseTip)) * scale),
                     presence};
    }
    return mesh;
  }
};

}  // namespace

std::unique_ptr<PartFinder> make_face_finder(Device& device, const Models& models) {
  return std::make_unique<FaceFinder>(device, models);
}

}  // namespace voxscope::people
