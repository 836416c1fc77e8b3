#pragma once

#include <optional>

#include "core/base/view.hpp"
#include "gpu/scenes/figures/bodies/skeleton.hpp"
#include "gpu/voxels/cube_grid.hpp"

namespace voxscope::bodies {

namespace joint {
using namespace voxscope::joint;
constexpr int kLeftElbow = 13, kLeftHip = 23, kLeftKnee = 25, kLeftAnkle = 27, kLeftHeel = 29, kLeftToe = 31;
}  // namespace joint

constexpr float kLegMetres = 0.9F;
constexpr float kEaseSeconds = 0.25F;  ///< For a limb or a face to come or go.

/// What a depth source says of one person.
struct Ranging {
  HostImage<float> metres;  ///< For each cube. 0: it is not theirs, or has no distance.
  float focal = 0;          ///< In cubes.
};

/// A person's landmarks in the skeleton's coordinates, steadied, and with what is lost carried on.
struct Posture {
  struct Hand {
    std::array<Vec3f, kHandPoints> points;  ///< From the wrist.
    float metre = 1;                        ///< More than the body's where it is nearer.
    float lost_s = 0;
    float staleness =
        0;  ///< It grows with time and with movement while the hand is lost. At 1 its shape is given up.
    bool was_found = false;
    float trust = 0;  ///< 1 while it is found. It falls to 0 as the hand turns into a guess.
  };
  struct Limb {
    bool is_wanted = false;
    float presence = 0;  ///< It follows that, from 0 to 1.
  };

  float width = 0, height = 0;  ///< Of the frame.
  float metre = 1;
  std::array<Vec3f, kPosePoints> joints;
  std::array<float, kPosePoints> visibility{};
  std::array<Limb, 2> arms, palms;  ///< Without its palm, an arm ends in a stub.
  Limb legs;
  std::array<Hand, 2> hands;
  std::vector<Vec3f> face;  ///< Its z counts from the tip of the nose. Empty: there is none.
  float face_metre = 1, face_weight = 0;
  float reversed_s = 0;                          ///< For how long the pose has faced the other way.
  float plane_distance = 0, measured_metre = 0;  ///< As in a Skeleton.

  /// Between a landmark on the left and its partner.
  Vec3f middle(int left) const { return mix(joints.at(left), joints.at(left + 1), 0.5F); }
  /// The shoulders' width in metres, as the picture has it. Negative from behind.
  float facing() const {
    using namespace joint;
    const Vec3f up = direction_or(flat(middle(kLeftShoulder) - middle(kLeftHip)), {});
    return cross(joints[kLeftShoulder] - joints[kLeftShoulder + 1], up).z / metre;
  }
  /// In the picture, in metres.
  float from_spine(int point) const {
    const Vec3f chest = flat(middle(joint::kLeftShoulder)), hips = flat(middle(joint::kLeftHip));
    return length(flat(joints.at(point)) - mix(chest, hips, share_along(chest, hips, joints.at(point)))) /
           metre;
  }
  /// The cubes that a metre covers, as well as it is known.
  float nearness() const { return measured_metre > 0 ? measured_metre : metre; }
};

/// Whether a body can be built on these landmarks.
bool has_usable_pose(const Person& person);

/// `before` is the posture of `seconds` ago. It and `ranging` may be null.
Posture posture_of(const Person& person, const CubeGrid& grid, const Ranging* ranging, const Posture* before,
                   float seconds);

/// The pose network now and then takes a back for a front. Nobody turns round between two frames, so the last
/// posture is carried along until the network insists.
void keep_facing(Posture& now, const Posture& before, float seconds);

/// A limb that the landmarks do not support is left to the inflated outline. `before` may be null.
void judge_limbs(Posture& now, const Posture* before, std::span<const Landmark> pose, float seconds);

/// Moves each joint that the camera sees to its measured distance, and those beyond it along with it.
void measure_depths(Posture& posture, const Ranging& ranging);

Skeleton skeleton_of(const Posture& posture);
FacePoints face_points_of(const Posture& posture, const Skeleton& skeleton);

/// Draws in the limbs that would reach beyond this range of z.
void confine(Skeleton& skeleton, Range<float> room);

}  // namespace voxscope::bodies
