#include <algorithm>

#include "gpu/people/part_finder.hpp"

namespace voxscope::people {
namespace {

class HandFinder final : public PartFinder {
 public:
  HandFinder(Device& device, const Models& models)
      : PartFinder(device, models, ModelName::HandLandmark, {BodyPart::LeftHand, BodyPart::RightHand},
                   {kPoints, kPresence, kMetres}),
        recrop_(device, models, ModelName::HandRecrop, 2 * kMostPeople, {kPoints}) {}

 private:
  static constexpr int kPoints = 0, kPresence = 1, kMetres = 3;

  /// Leaves room for the fingers, and scales.
  static Crop opened(Vec2f centre, Vec2f up, float scale) { return {centre + up * 0.2F, up * scale}; }

  std::optional<Crop> crop_by_pose(const Points& pose, BodyPart part) const override {
    constexpr float kLeastVisibility = 0.1F, kLeastRadius = 18;
    const int side = joint_of(part) - joint::kLeftWrist;
    const Landmark& wrist = pose[joint_of(part)];
    const Vec2f knuckles =
        (pose[joint::kLeftIndex + side].pixel * 2 + pose[joint::kLeftPinky + side].pixel) * (1.0F / 3);
    Crop crop = opened(knuckles, knuckles - wrist.pixel, 2.7F);
    // A hand that points at the camera has its knuckles on its wrist.
    const float least = norm(pose[joint::kLeftShoulder].pixel - pose[joint::kLeftShoulder + 1].pixel) / 2;
    crop.up = crop.up * greater(1.0F, least / crop.radius());
    if (wrist.visibility < kLeastVisibility || crop.radius() < kLeastRadius) return std::nullopt;
    return crop;
  }

  Crop crop_by_landmarks(const Points& hand) const override {
    // The fingertips move too much to go by.
    constexpr std::array kSteady{0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18};
    std::array<Landmark, kSteady.size()> palm;
    std::ranges::transform(kSteady, palm.begin(), [&](int point) { return hand[point]; });
    const Vec2f knuckles = (hand[5].pixel + hand[13].pixel) * 0.25F + hand[9].pixel * 0.5F;
    const Crop tight = crop_round(palm, knuckles - hand[0].pixel);
    return opened(tight.centre, tight.up, 2);
  }

  void aim(Planes<const u8> frame, std::span<Sought> sought) override {
    show(recrop_, frame, sought);
    for (std::size_t shot = 0; shot < sought.size(); ++shot) {
      Crop& crop = sought[shot].crop;
      const std::span<const float> points = recrop_.result(kPoints, shot);
      const Vec2f centre = recrop_.pixel_of(crop, points[0], points[1]);
      const Crop better = opened(centre, centre - recrop_.pixel_of(crop, points[2], points[3]), 1);
      if (better.is_usable()) crop = {better.centre, better.up, crop.mirrored};
    }
  }

  Points read(const Crop& crop, std::size_t shot) const override {
    const float presence = network_.result(kPresence, shot)[0];
    if (!(presence > 0.5F)) return {};
    const std::span<const float> points = network_.result(kPoints, shot),
                                 metres = network_.result(kMetres, shot);
    Points hand(kHandPoints);
    for (std::size_t index = 0; index < hand.size(); ++index) {
      const std::size_t x = 3 * index;
      hand[index] = {
          network_.pixel_of(crop, points[x], points[x + 1]),
          crop.turned({metres[x] - metres[0], metres[x + 1] - metres[1], metres[x + 2] - metres[2]}),
          presence};
    }
    return hand;
  }

  /// Both crops may have closed in on one hand. It is then that of the nearer wrist.
  void settle(Person& person) const override {
    const Points &left = person[BodyPart::LeftHand], &right = person[BodyPart::RightHand];
    if (left.empty() || right.empty()) return;
    float apart = 0;
    for (std::size_t index = 0; index < left.size(); ++index)
      apart += norm(left[index].pixel - right[index].pixel);
    if (apart / kHandPoints > crop_by_landmarks(left).radius() / 5) return;
    const auto gap = [&](BodyPart part) {
      return norm(person[part][0].pixel - person[BodyPart::Pose][joint_of(part)].pixel);
    };
    person[gap(BodyPart::LeftHand) > gap(BodyPart::RightHand) ? BodyPart::LeftHand : BodyPart::RightHand]
        .clear();
  }

  CropNetwork recrop_;
};

}  // namespace

std::unique_ptr<PartFinder> make_hand_finder(Device& device, const Models& models) {
  return std::make_unique<HandFinder>(device, models);
}

}  // namespace voxscope::people
