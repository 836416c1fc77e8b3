#include "gpu/stages.hpp"

#include "gpu/render/picture_pixels.hpp"

namespace voxscope {

constexpr int kCoarsestReduction = 16;

Pipeline::Stages::Stages(Device& backend)
    : device(backend),
      input(backend),
      oct(backend),
      channels(backend),
      segmenter(backend),
      scenes(backend),
      raycaster(backend),
      tracks(backend),
      picked(backend) {}

void Pipeline::Stages::split(const Settings& settings) {
  const SplitKey key{settings.input, settings.oct};
  if (split_key == key) return;
  const DeviceFrame& frame = input.current();
  split_key.reset();
  analysis_key.reset();
  voxels.reset();
  const Layout new_layout{frame.size, frame.format, settings.input.mirror, settings.oct.enabled};
  if (std::exchange(layout, new_layout) != new_layout) {
    forget_history();
    scene.reduction = 1;
  }

  if (settings.oct.enabled) {
    floats = with_spectra([&](auto spectra) { return oct.reconstruct(spectra, settings.oct, oct_curves); });
    channels.split_decibels(floats, settings.oct.db_range, settings.input.mirror);
  } else {
    floats = frame.format == PixelFormat::Float32 ? frame.samples<float>() : DeviceView<const float>{};
    channels.split(frame, settings.input);
  }
  split_key = key;
}

void Pipeline::Stages::analyse(const Settings& settings) {
  if (volume) return;
  split(settings);
  if (analysis_key == settings.segments) return;
  analysis_key.reset();
  analysis_pending = false;
  voxels.reset();
  segmenter.run(channels, settings.segments);
  analysis_key = settings.segments;
  analysis_pending = true;
}

SceneInput Pipeline::Stages::scene_input() const {
  return {channels,         segmenter.map(), floats, layout.mirror, {tracks.data(), {track_count}, 0},
          !scene_has_frame, scene.reduction};
}

void Pipeline::Stages::update_scene(const Settings& settings) {
  analyse(settings);
  const SceneKey key{settings.view,    settings.relief,
                     settings.colours, settings.trails,
                     settings.volume,  settings.view == View::Colours ? highlight.segment : 0};
  if (voxels && scene_key == key) return;
  voxels.reset();
  voxels = volume ? scenes.build(*volume, scene.reduction, settings.volume)
                  : scenes.build(scene_input(), settings, key.selected_segment);
  scene_key = key;
  scene_has_frame = true;
  scene.frame = frame_of(*voxels);
  scene.volume = scenes.volume() != nullptr ? std::optional(scenes.volume()->summary()) : std::nullopt;
  scene.samples = 0;
  scene.finished = false;
  raycaster.restart();
}

void Pipeline::Stages::draw_scene(const Settings& settings, DeviceView<Rgba> target) {
  update_scene(settings);
  if (!target.size().empty()) raycaster.draw(*voxels, settings, highlight, target, scene);
}

void Pipeline::Stages::draw_picture(const Settings& settings, const PictureRequest& request,
                                    DeviceView<Rgba> target) {
  if (volume) throw Error("a volume has no 2D views; use --view volume");
  analyse(settings);
  for_each(device, kernels::kPicture, target.extent,
           PicturePixel{request.view,
                        request.origin,
                        request.scale,
                        request.outlines,
                        marks_of(request.highlight),
                        {settings.colours.space, settings.colours.bins},
                        channels.colour_tables(),
                        channels.shown(),
                        channels.sampler(),
                        segmenter.map(),
                        target},
           target.size().area() * sizeof(Rgba));
}

bool Pipeline::Stages::collect() {
  if (std::exchange(analysis_pending, false) && !segmenter.collect(analysis)) {
    analysis_key.reset();
    return false;
  }
  if (voxels && scenes.grow_if_overflowed()) {
    voxels.reset();
    return false;
  }
  scene.leaves = scenes.leaf_count();
  return true;
}

void Pipeline::Stages::discard_scene() {
  voxels.reset();
  scenes.discard();
}

void Pipeline::Stages::forget_history() {
  segmenter.forget_history();
  analysis_key.reset();
  // The relief has no history, and keeping it spares a looping file the allocations.
  if (!volume && scene_key && scene_key->view != View::Relief) discard_scene();
}

void Pipeline::Stages::within_memory(const std::function<void()>& work) {
  while (true) {
    try {
      return work();
    } catch (const DeviceError& error) {
      if (error.kind() != DeviceError::Kind::OutOfMemory) throw;
      discard_scene();
      if (scene.reduction == kCoarsestReduction) {
        scene.reduction = 1;
        throw;
      }
      scene.reduction *= 2;
    }
  }
}

const Channels& Pipeline::Stages::analysed_channels() const {
  if (volume || !analysis_key) throw Error("no frame has been analysed yet");
  return channels;
}

const SceneVoxels& Pipeline::Stages::built_scene() const {
  if (!voxels) throw Error("no scene has been built yet");
  return *voxels;
}

}  // namespace voxscope
