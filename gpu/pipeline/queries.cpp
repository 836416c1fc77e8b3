#include <cmath>
#include "gpu/pipeline/stages.hpp"
#include "gpu/render/scene_queries.hpp"
#include "gpu/scenes/volume/volume_store.hpp"

namespace voxscope {

DeviceView<const u32> Pipeline::device_labels() {
  run({.segments = true, .keep_up = false});
  LoadedVolume* volume = stages_->scene_input().volume;
  return volume != nullptr ? volume->objects(stages_->frame.settings()).labels
                           : stages_->frame.segments().map.labels;
}

HostImage<u32> Pipeline::labels() {
  stages_->frame.planes();  // It refuses a volume.
  return download_image(stages_->device, device_labels());
}

Volume Pipeline::volume_labels() {
  const DeviceView<const u32> labels = device_labels();
  Volume volume = stages_->frame.input().volume->header(stages_->frame.settings().measure.pixel_size);
  volume.type = VoxelType::U32;
  volume.data.resize(volume.size.count() * sizeof(u32));
  copy(stages_->device, packed(reinterpret_cast<u32*>(volume.data.data()), volume.size), labels);
  stages_->device.synchronise();
  return volume;
}

PixelProbe Pipeline::probe(Vec2i pixel) {
  run({.segments = true, .keep_up = false});
  const Channels& channels = *stages_->frame.planes().channels;
  if (!whole(channels.size()).contains(pixel.x, pixel.y)) return {};
  const Rect area{pixel.x, pixel.y, 1, 1};
  const auto read = [&](auto view) { return download(stages_->device, view.crop(area)).front(); };
  const Vec3i value = channels.with_stored([&](auto planes) {
    return Vec3i{read(planes.channel[0]), read(planes.channel[1]), read(planes.channel[2])};
  });
  PixelProbe probe{value, colours_in(area).pixels.front(), read(stages_->frame.segments().map.labels)};
  if (const float metres = stages_->frame.has_depth() ? read(stages_->frame.depth().metres) : 0; metres > 0)
    probe.position = stages_->frame.depth().point(pixel.x, pixel.y, metres);
  if (const FramePlanes& planes = stages_->frame.planes(); planes.layout.oct) {
    const int line = planes.layout.mirror ? planes.layout.size.width - 1 - pixel.x : pixel.x;
    probe.decibels = download_one(stages_->device, planes.floats.row(pixel.y) + line);
  }
  return probe;
}

HostImage<Rgba> Pipeline::colours_in(Rect area) {
  const Planes<const u8> planes = stages_->frame.planes().channels->shown();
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

HostImage<Rgba> Pipeline::full_picture(const PictureRequest& request) {
  run({.segments = shows_segments(request), .keep_up = false});
  CurrentFrame& frame = stages_->frame;
  return *stages_->full_view.draw(frame, request, {frame.planes().layout.size}).pixels;
}

std::array<Histogram, 3> Pipeline::channel_histograms(ColourSpace space) {
  return stages_->frame.planes().channels->histograms(space);
}

Histogram Pipeline::value_histogram() {
  run({.segments = true, .keep_up = false});
  Channels& channels = *stages_->frame.planes().channels;
  const FilteredValues filtered = stages_->frame.segments().filtered;
  WhiteLevel white = channels.white();
  white.given <<= filtered.fraction_bits;
  return filtered.or_stored(channels, [&](auto planes) { return channels.value_histogram(planes, white); });
}

std::vector<float> Pipeline::profile(Vec2f from, Vec2f to) {
  return stages_->frame.planes().channels->with_stored([&](auto planes) {
    const auto read = [&](int channel) { return download_image(stages_->device, planes.channel[channel]); };
    const std::array images{read(0), read(1), read(2)};
    const float length = std::hypot(to.x - from.x, to.y - from.y);
    std::vector<float> values;
    for (int step = 0; static_cast<float>(step) <= length; ++step) {
      const float share = static_cast<float>(step) / greater(length, 1.0F);
      const int x = clamped<int>(std::lround(std::lerp(from.x, to.x, share)), 0, planes.size().width - 1);
      const int y = clamped<int>(std::lround(std::lerp(from.y, to.y, share)), 0, planes.size().height - 1);
      values.push_back(static_cast<float>(luma(images[0](x, y), images[1](x, y), images[2](x, y))));
    }
    return values;
  });
}

OctLine Pipeline::oct_line(int line) {
  Device& device = stages_->device;
  const FramePlanes& depth = stages_->frame.planes();
  if (!depth.layout.oct) return {};
  const Size2 size = depth.layout.size;
  line = clamped(line, 0, size.width - 1);
  if (depth.layout.mirror) line = size.width - 1 - line;
  return {stages_->frame.with_spectra([&](auto spectra) {
            const auto samples = download(device, spectra.crop({0, line, spectra.extent.x, 1}));
            return std::vector<float>(samples.begin(), samples.end());
          }),
          download(device, depth.floats.crop({line, 0, 1, size.height}))};
}

std::vector<float> Pipeline::oct_mean_spectrum() {
  return download(stages_->device, stages_->frame.mean_spectrum());
}

Volume Pipeline::frame_values() {
  VolumeStore slice(stages_->device);
  slice.stack(stages_->frame.planes(), 1);
  return slice.to_host();
}

const BuiltScene& Pipeline::finished_scene(bool is_export) {
  run({.scene = true, .highlight = stages_->highlight});
  Scene* const scene = stages_->scene();
  if (scene == nullptr) throw Error("a 2D view has no scene");
  // An export holds no more than the picture does, so it fits.
  SceneInput input = stages_->scene_input();
  input.is_export = is_export;
  const BuiltScene& built = scene->build(input);
  stages_->device.synchronise();
  return built;
}

std::optional<ScenePick> Pipeline::pick(Vec2f position) {
  const std::optional<RayCamera>& camera = stages_->scene_view.camera();
  if (!camera || stages_->scene() == nullptr) return std::nullopt;
  return pick_in(stages_->device, finished_scene(), *camera, position, stages_->picked);
}

VoxelModel Pipeline::scene_model() {
  VoxelModel model = model_of(stages_->device, finished_scene(true));
  if (const ColourScheme palette = stages_->frame.settings().light.palette; palette != ColourScheme::Full) {
    for (VoxelModel::Voxel& voxel : model.voxels)
      voxel.colour = to_rgba(in_palette(palette, to_unit(voxel.colour), Surface::Part::Subject));
  }
  return model;
}

Volume Pipeline::scene_values() {
  if (const std::shared_ptr<const Volume>& volume = stages_->frame.input().volume)
    return Volume(*volume).with_sides(stages_->frame.settings().measure.pixel_size);
  std::optional<Volume> own = finished_scene().values();
  return own ? *std::move(own) : brightness_of(scene_model());
}

Mesh Pipeline::scene_mesh() {
  std::optional<Mesh> mesh = finished_scene().mesh();
  if (!mesh) throw Error("only the points and the world have a shape in metres; choose one of those views");
  return *std::move(mesh);
}

std::vector<TimedPose> Pipeline::camera_path() {
  return current_scan() != nullptr ? current_scan()->trajectory() : std::vector<TimedPose>{};
}

HostImage<float> Pipeline::depth_values(View view) {
  const DepthMap& depth = stages_->frame.depth();
  if (view == View::Disparity && depth.disparities.data == nullptr)
    throw Error("only a stereo pair has disparities; choose the depth view");
  return download_image(stages_->device, view == View::Disparity ? depth.disparities : depth.metres);
}

}  // namespace voxscope
