#include "gpu/people/pose_estimator.hpp"

#include <algorithm>

#include "gpu/device/for_each.hpp"
#include "gpu/people/detector.hpp"

namespace voxscope::people {
namespace {

enum PoseOutput { PosePoints, PosePresence, PoseMask, PoseHeat, PoseMetres };

/// The most visibility of a point on somebody else. A hand is still sought there.
constexpr float kGuessed = 0.3F;

}  // namespace

PoseEstimator::PoseEstimator(Device& device, const Models& models)
    : device_(device),
      network_(device, models, ModelName::PoseLandmark, kMostPeople, {PosePoints, PosePresence, PoseMetres}) {
}

DeviceView<const float> PoseEstimator::masks() { return network_.network().output(PoseMask); }

std::vector<PoseEstimate> PoseEstimator::estimate(Planes<const u8> frame, std::span<const Shot> shots,
                                                  const Owners& owners) {
  const int count = static_cast<int>(shots.size());
  network_.run(frame, shots, owners);
  const Network& network = network_.network();
  RefinePoint refine{network.output(PosePoints), network.output(PoseHeat), {}, owners, places_.target()};
  std::ranges::copy(shots, refine.shots.begin());
  for_each(device_, kRefine, {kModelPoints, count}, refine);
  for_each(device_, kCount, {CountMask::kSpans, count},
           CountMask{masks(), refine.shots, owners, extent_of(frame.size()), counts_.target()});
  device_.synchronise();
  std::vector<PoseEstimate> estimates;
  estimates.reserve(shots.size());
  for (std::size_t shot = 0; shot < shots.size(); ++shot) estimates.push_back(read(shots[shot].crop, shot));
  return estimates;
}

PoseEstimate PoseEstimator::read(const Crop& crop, std::size_t shot) const {
  const std::span<const float> points = network_.result(PosePoints, shot);
  const std::span<const float> metres = network_.result(PoseMetres, shot);
  const std::span<const PointPlace> places = places_.values().subspan(shot * kModelPoints);
  PoseEstimate estimate{
      .next = body_crop(places[kPosePoints].pixel, places[kPosePoints + 1].pixel, crop.mirrored)};
  if (!estimate.next.is_usable()) return estimate;
  estimate.presence = network_.result(PosePresence, shot)[0];
  for (std::size_t point = 0; point < kPosePoints; ++point) {
    estimate.landmarks.push_back(
        {places[point].pixel, crop.turned({metres[3 * point], metres[3 * point + 1], metres[3 * point + 2]}),
         lesser(sigmoid(points[point * kPointValues + 3]), places[point].is_hidden ? kGuessed : 1.0F)});
  }
  estimate.core =
      Core::of((places[joint::kLeftEar].pixel + places[joint::kLeftEar + 1].pixel) * 0.5F, estimate.next);
  const auto total = [&](u8 MaskCounts::* count) {
    float sum = 0;
    for (const MaskCounts& span : counts_.values().subspan(shot * CountMask::kSpans, CountMask::kSpans))
      sum += static_cast<float>(span.*count);
    return sum;
  };
  estimate.clarity = total(&MaskCounts::sure) / (total(&MaskCounts::possible) + 1);
  estimate.taken = total(&MaskCounts::taken) / (total(&MaskCounts::likely) + 1);
  return estimate;
}

}  // namespace voxscope::people
