#include "gpu/scenes/volume/slice_view.hpp"

#include "gpu/render/picture_pixels.hpp"
#include "gpu/scenes/volume/loaded_volume.hpp"
#include "gpu/scenes/volume/slice_pixels.hpp"

namespace voxscope {

Drawing SliceView::draw(Device& device, const SceneInput& input, const PictureRequest& request,
                        Canvas& canvas, const DrawTarget& target) {
  const Settings& settings = input.settings();
  LoadedVolume& volume = *input.volume;
  const Stamped<LabeledVolume>& labeled = volume.objects(settings);
  const Stamped<VolumeSummary>& summary = volume.summary(settings.volume);
  const SliceLayout layout(input.frame.input().volume->header(settings.measure.pixel_size));
  const Vec3i crosshair = greatest_of(least_of(request.crosshair, layout.size.vec() - thrice(1)), {});
  // The automatic levels hide the background, which a slice is there to show.
  const Range<float> levels = settings.volume.levels.value_or(
      Range{lesser(summary.values.low, summary.levels.low), summary.levels.high});
  const Stamp picture =
      picture_.of(summary.stamp, labeled.stamp, settings.measure.pixel_size, request, target.size);
  return canvas.show(picture, target, [&](DeviceView<Rgba> pixels) {
    for_each(device, kernels::kPicture, pixels.extent,
             SlicePixel{layout, request.origin, request.scale, crosshair, request.highlight.track,
                        volume.store().values(), volume.step(), volume.store().palette(), levels,
                        settings.volume.colour_map, labeled.labels, pixels},
             pixels.size().area() * sizeof(Rgba));
  });
}

}  // namespace voxscope
