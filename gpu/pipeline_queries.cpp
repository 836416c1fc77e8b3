#include "gpu/render/scene_queries.hpp"
#include "gpu/stages.hpp"

namespace voxscope {

HostImage<u32> Pipeline::labels() {
  stages_->analysed_channels();
  return download_image(stages_->device, stages_->segmenter.map().labels);
}

PixelProbe Pipeline::probe(Vec2i pixel) {
  const Channels& channels = stages_->analysed_channels();
  if (!whole(channels.size()).contains(pixel.x, pixel.y)) return {};
  const Rect area{pixel.x, pixel.y, 1, 1};
  const auto read = [&](auto view) { return download(stages_->device, view.crop(area)).front(); };
  const Vec3i value = channels.with_stored([&](auto planes) {
    return Vec3i{read(planes.channel[0]), read(planes.channel[1]), read(planes.channel[2])};
  });
  return {value, colours_in(area).pixels.front(), read(stages_->segmenter.map().labels)};
}

HostImage<Rgba> Pipeline::colours_in(Rect area) {
  const Planes<const u8> planes = stages_->analysed_channels().shown();
  area = intersection(area, whole(planes.size()));
  if (area.empty()) return {};
  const auto read = [&](int channel) {
    return download(stages_->device, planes.channel[channel].crop(area));
  };
  const std::array<std::vector<u8>, 3> values{read(0), read(1), read(2)};
  HostImage<Rgba> image(area.size());
  for (std::size_t i = 0; i < image.pixels.size(); ++i)
    image.pixels[i] = {values[0][i], values[1][i], values[2][i], 255};
  return image;
}

std::array<Histogram, 3> Pipeline::channel_histograms(ColourSpace space) {
  stages_->analysed_channels();
  return stages_->channels.histograms(space);
}

Histogram Pipeline::value_histogram() {
  return stages_->segmenter.value_histogram(stages_->analysed_channels());
}

std::optional<ScenePick> Pipeline::pick(Vec2f position) {
  if (!stages_->voxels || stages_->scene.samples == 0) return std::nullopt;
  return pick_in(stages_->device, *stages_->voxels, stages_->scene.camera, position, stages_->picked);
}

OctLine Pipeline::oct_line(int line) {
  Stages& stages = *stages_;
  const Size2 size = stages.analysed_channels().size();
  if (!stages.layout.oct) return {};
  line = clamped(line, 0, size.width - 1);
  if (stages.layout.mirror) line = size.width - 1 - line;
  return {stages.with_spectra([&](auto spectra) {
            const auto samples = download(stages.device, spectra.crop({0, line, spectra.extent.x, 1}));
            return std::vector<float>(samples.begin(), samples.end());
          }),
          download(stages.device, stages.floats.crop({line, 0, 1, size.height}))};
}

std::vector<float> Pipeline::oct_mean_spectrum() {
  return download(stages_->device,
                  stages_->with_spectra([&](auto spectra) { return stages_->oct.mean_spectrum(spectra); }));
}

Volume Pipeline::frame_values(const Settings& settings) {
  stages_->split(settings);
  SceneInput input = stages_->scene_input();
  input.reduction = 1;
  VolumeStore slice(stages_->device);
  slice.stack(input, 1);
  return slice.to_host();
}

VoxelModel Pipeline::scene_model() {
  return model_of(stages_->device, stages_->built_scene(), stages_->scene.leaves);
}

Volume Pipeline::scene_values() {
  if (stages_->volume) return *stages_->volume;
  stages_->built_scene();
  if (VolumeScene* stack = stages_->scenes.volume()) return stack->store().to_host();
  return brightness_of(scene_model());
}

}  // namespace voxscope
