#include "gpu/render/raycaster.hpp"

#include <numbers>

#include "gpu/device/for_each.hpp"

namespace voxscope {
namespace {

constexpr int kGpuPasses = 32;
constexpr int kCpuPasses = 8;
constexpr float kSunRadiusDegrees = 5;

/// The `pass`-th point of an evenly spread sequence in 0 to 1, which starts in the middle.
float spread(int pass, double step) { return static_cast<float>(std::fmod(0.5 + pass * step, 1.0)); }

Lighting lighting_for(const SceneFrame& frame, const RayCamera& camera, Size2 size,
                      const LightSettings& settings, int pass) {
  const float reach = pass == 0 ? 0 : kSunRadiusDegrees * std::sqrt(spread(pass, std::numbers::sqrt2));
  const float turn = 2 * std::numbers::pi_v<float> * spread(pass, std::numbers::phi);
  const Vec3f ahead =
      camera.direction(static_cast<float>(size.width) / 2, static_cast<float>(size.height) / 2);
  // Azimuth counts from the scene's own framing, so every scene is lit from the same side.
  const float azimuth = frame.home_yaw + settings.sun_azimuth + reach * std::cos(turn);
  return {.spacing = frame.spacing,
          .sun = frame.direction(azimuth, settings.sun_elevation + reach * std::sin(turn)),
          .sky = frame.direction(0, 90),
          .to_eye = normalised(ahead * frame.spacing) * -1,
          .sun_strength = 0.72F,
          .voxels_a_pixel =
              camera.pixel_angle / std::cbrt(std::abs(frame.spacing.x * frame.spacing.y * frame.spacing.z)),
          .shadows = settings.shadows,
          .occlusion = settings.occlusion,
          .jitter = spread(pass, std::numbers::sqrt3)};
}

bool is_in_sight(Size3 scene, const RayCamera& camera, Size2 size) {
  // A distant scene could lie between the rays that are tried, but then its centre is in the picture.
  const std::optional<Vec2f> centre = camera.project(scene.vec().as<float>() * 0.5F);
  if (centre && Range<float>{0, static_cast<float>(size.width)}.contains(centre->x) &&
      Range<float>{0, static_cast<float>(size.height)}.contains(centre->y))
    return true;
  constexpr int kSteps = 16;
  for (int i = 0; i < (kSteps + 1) * (kSteps + 1); ++i) {
    const Vec3f at = position_in({kSteps + 1, kSteps + 1}, i).as<float>() * (1.0F / kSteps);
    const Range<float> within =
        time_within({camera.eye, camera.direction(at.x * size.width, at.y * size.height)}, scene);
    if (within.low < within.high) return true;
  }
  return false;
}

void run_pass(Device& device, const SceneVoxels& scene, const Pass& pass) {
  const auto run = [&]<class Look>(const Look& look) {
    for_each(device, kernels::kRaycast, pass.target.extent, RaycastPixel<Look>{look, pass});
  };
  const auto* volume = std::get_if<VolumeVoxels>(&scene);
  if (volume != nullptr && volume->mode != VolumeMode::Surface) return run(SeenThrough{*volume});
  std::visit(run, scene);
}

}  // namespace

Marks marks_of(const Highlight& highlight) {
  return {highlight.segment, highlight.track, highlight.colour.has_value(),
          highlight.colour.value_or(Vec3i{})};
}

void Raycaster::draw(const SceneVoxels& scene, const Settings& settings, const Highlight& highlight,
                     DeviceView<Rgba> target, SceneReport& report) {
  const SceneFrame frame = frame_of(scene);
  const Shot shot{camera_for(frame, settings.orbit, target.size()), target.size(), settings.light, highlight};
  if (shot_ != shot) passes_ = 0;
  shot_.reset();
  sums_.resize(shot.size);
  shot_ = shot;

  const int most_passes = device_.is_cuda() ? kGpuPasses : kCpuPasses;
  if (passes_ == most_passes) {
    for_each(device_, kernels::kRaycast, target.extent, ResolvePixel{sums_.view(), target});
  } else {
    // The plastic number's powers spread points evenly over a square.
    const Vec2f offset{spread(passes_, 0.7548776662), spread(passes_, 0.5698402910)};
    run_pass(device_, scene,
             {shot.camera, offset, lighting_for(frame, shot.camera, shot.size, shot.light, passes_),
              marks_of(highlight), passes_ == 0, sums_.view(), target});
    ++passes_;
  }
  report.camera = shot.camera;
  report.in_sight = is_in_sight(frame.size, shot.camera, shot.size);
  report.samples = passes_;
  report.finished = passes_ == most_passes;
}

void find_first_hits(Device& device, const Octree& tree, const RayCamera& camera, DeviceView<FirstHit> hits) {
  for_each(device, kernels::kRaycast, hits.extent, FindFirstHit{tree, camera, {0.5F, 0.5F}, hits});
}

}  // namespace voxscope
