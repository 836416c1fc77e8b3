#include "gpu/render/raycaster.hpp"

#include <numbers>

#include "gpu/device/for_each.hpp"

namespace voxscope {
namespace {

constexpr int kGpuPasses = 32;
constexpr int kCpuPasses = 8;
constexpr float kSunRadiusDegrees = 7;

/// The `pass`-th point of an evenly spread sequence in 0 to 1, which starts in the middle.
float spread(int pass, double step) { return static_cast<float>(std::fmod(0.5 + pass * step, 1.0)); }

Lighting lighting_for(const SceneFrame& frame, const RayCamera& camera, Size2 size,
                      const LightSettings& settings, int pass) {
  const Vec3f ahead =
      camera.direction(static_cast<float>(size.width) / 2, static_cast<float>(size.height) / 2);
  // Azimuth counts from the scene's own framing, so every scene is lit from the same side.
  const float azimuth = frame.home_yaw + settings.sun_azimuth;
  Lighting light{.per_unit = Vec3f{1, 1, 1} / frame.spacing,
                 .sun = frame.direction(azimuth, settings.sun_elevation),
                 .sky = frame.direction(0, 90),
                 .to_eye = normalised(ahead * frame.spacing) * -1,
                 .shadows = settings.shadows,
                 .occlusion = settings.occlusion};
  for (int point = 4 * pass; Vec3f& direction : light.disc) {
    const float reach = pass == 0 ? 0 : kSunRadiusDegrees * std::sqrt(spread(point, std::numbers::sqrt2));
    const float turn = 2 * std::numbers::pi_v<float> * spread(point++, std::numbers::phi);
    direction =
        frame.direction(azimuth + reach * std::cos(turn), settings.sun_elevation + reach * std::sin(turn)) *
        light.per_unit;
  }
  // A spiral over the sphere, shifted and turned anew for each sample.
  for (int ray = 0; ray < Lighting::kSkyRays; ++ray) {
    const float z = 2 * (static_cast<float>(ray) + spread(pass, std::numbers::e)) / Lighting::kSkyRays - 1;
    const float angle =
        2 * std::numbers::pi_v<float> * spread(pass * Lighting::kSkyRays + ray, std::numbers::phi);
    light.scatter[ray] = {std::sqrt(1 - z * z) * std::cos(angle), std::sqrt(1 - z * z) * std::sin(angle), z};
  }
  return light;
}

Sightline sightline_for(const SceneFrame& frame, const RayCamera& camera, const Highlight& highlight,
                        int pass) {
  const float voxel = std::cbrt(std::abs(frame.spacing.x * frame.spacing.y * frame.spacing.z));
  return {
      {}, frame.spacing, camera.pixel_angle / voxel, spread(pass, std::numbers::sqrt3), marks_of(highlight)};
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

}  // namespace

Drawing Raycaster::draw(const BuiltScene& scene, const Orbit& orbit, const LightSettings& light,
                        const Backdrop& backdrop, const Highlight& highlight, const DrawTarget& target,
                        bool refine, SceneReport& report) {
  const Stamp subject = subject_.of(scene.stamp, backdrop, orbit, light, highlight, target.size);
  Progress progress = std::exchange(progress_, {});  // Work that fails leaves no picture to add to.
  // A moving scene is not refined, so it saves the writing of its sums. Once it stops, it starts them anew.
  const bool is_moving = progress.subject != subject && progress.passes > 0 && !progress.is_refined;
  if (progress.subject != subject) {
    progress = {subject, target.draft.empty() ? target.size : target.draft};
  } else if (progress.size != target.size && (refine || target.draft.empty())) {
    progress = {subject, target.size};
  }
  const int most_passes = device_.is_cuda() ? kGpuPasses : kCpuPasses;
  const int first = progress.passes;
  progress.passes = lesser(first == 0 ? target.samples : first + (refine ? 1 : 0), most_passes);
  if (progress.passes > first) progress.picture = new_stamp(), progress.is_refined = first > 0;

  const SceneFrame& frame = scene.report.frame;
  const Size2 size = progress.size;
  const RayCamera camera = camera_for(frame, orbit, size);
  sums_.resize(size);
  const Sampler<Rgba>& behind = backdrop_.get(backdrop, [&]() -> Sampler<Rgba> {
    if (!backdrop) return {};
    backdrop_texture_.resize(backdrop->size);
    copy(device_, backdrop_texture_.view(), backdrop->view());
    device_.synchronise();
    return backdrop_texture_.sampler();
  });
  Drawing drawing =
      canvas_.show(progress.picture, {size, target.gl_buffer, target.to_host}, [&](DeviceView<Rgba> pixels) {
        const int summed = std::exchange(progress.summed, is_moving ? 0 : progress.passes);
        Film film{sums_.view(), pixels, behind, summed, backdrop && backdrop->pixels[0].alpha == 0};
        if (progress.passes == summed) return for_each(device_, kernels::kRaycast, pixels.extent, film);
        for (int pass = summed; pass < progress.passes; ++pass) {
          // The plastic number's powers spread points evenly over a square.
          const Vec2f offset{spread(pass, 0.7548776662), spread(pass, 0.5698402910)};
          film.keeps_sums = ++film.samples < progress.passes || !is_moving;
          scene.raycast({camera,
                         offset,
                         sightline_for(frame, camera, highlight, pass),
                         lighting_for(frame, camera, size, light, pass),
                         {light.material, light.palette},
                         film});
        }
      });
  progress_ = progress;
  camera_ = report.camera = camera;
  report.in_sight = is_in_sight(frame.size, camera, size);
  report.samples = progress.passes;
  report.finished = progress.passes == most_passes;
  return drawing;
}

void find_first_hits(Device& device, const Octree& tree, const RayCamera& camera, DeviceView<FirstHit> hits) {
  for_each(device, kernels::kRaycast, hits.extent, FindFirstHit{tree, camera, {0.5F, 0.5F}, hits});
}

}  // namespace voxscope
