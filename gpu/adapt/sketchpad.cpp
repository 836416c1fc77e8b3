#include "gpu/adapt/sketchpad.hpp"

#include <cmath>

namespace voxscope {
namespace {

Vec3f proportions(const Sketch& sketch) { return proportions_of(sketch.sides, sketch.size); }

int in_elements(float radius, const Sketch& sketch) {
  return radius > 0 ? greater(static_cast<int>(std::lround(radius / sketch.unit())), 1) : 0;
}

ContrastSettings in_elements(ContrastSettings settings, const Sketch& sketch) {
  const auto sigma = [&](float pixels) { return lesser(pixels / sketch.unit(), 1.0F * kMaxSigma); };
  settings.blur = sigma(settings.blur);
  settings.flatten = in_elements(settings.flatten, sketch);
  settings.half_height = in_elements(settings.half_height, sketch);
  if (auto& band = settings.band_pass) band = {sigma(band->low), sigma(band->high)};
  return settings;
}

}  // namespace

void Sketchpad::load(const Sketch& sketch) {
  copy(*device_, contrast_.start(sketch.size, proportions(sketch)),
       packed(sketch.values.data(), sketch.size));
}

Sketch Sketchpad::filtered(Sketch sketch, const ContrastSettings& settings) {
  load(sketch);
  contrast_.apply(in_elements(settings, sketch));
  sketch.values = download(*device_, contrast_.values());
  return sketch;
}

Sketch Sketchpad::extremes(Sketch sketch, float radius, bool least) {
  load(sketch);
  sketch.values =
      download(*device_, contrast_.extremes(contrast_.values(), in_elements(radius, sketch), least));
  return sketch;
}

std::vector<ObjectSums> Sketchpad::objects(const Sketch& sketch, std::optional<double> least,
                                           const SegmentSettings& settings) {
  load(sketch);
  SegmentSettings scaled = settings;
  scaled.contrast = in_elements(settings.contrast, sketch);
  VolumeSegmenter::Job job{.values = ArrayView::of(contrast_.values(), sketch.size, VoxelType::U16),
                           .sides = proportions(sketch)};
  if (least) job.range = {*least, HUGE_VAL};
  VolumeSegmenter::Result result = segmenter_.run(job, scaled);
  labels_ = result.labels;
  return std::move(result.objects.rows);
}

}  // namespace voxscope
