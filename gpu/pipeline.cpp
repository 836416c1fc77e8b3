#include "gpu/pipeline.hpp"

#include <fmt/core.h>

#include <bit>

#include "gpu/stages.hpp"

namespace voxscope {
namespace {

/// Does some work now, and keeps it for `finish` to repeat.
template <class Stages>
void request(Stages& stages, std::function<void()> work) {
  try {
    stages.within_memory(work);
  } catch (const Error&) {
    stages.requests.clear();  // Their targets may not outlive the exception.
    throw;
  }
  stages.requests.push_back(std::move(work));
}

}  // namespace

Pipeline::Pipeline(Device& device) : stages_(std::make_unique<Stages>(device)) {}
Pipeline::~Pipeline() = default;

void Pipeline::upload(const FrameView& frame) {
  stages_->within_memory([&] { stages_->input.upload(frame); });
}

void Pipeline::advance() {
  Stages& stages = *stages_;
  stages.input.advance();
  if (std::exchange(stages.volume, nullptr)) {
    stages.discard_scene();
    stages.layout = {};
  }
  stages.segmenter.next_frame();
  stages.scene_has_frame = false;
  stages.track_count = 0;
  invalidate();
}

void Pipeline::load(std::shared_ptr<const Volume> volume) {
  check_volume_size(volume->size.x, volume->size.y, volume->size.z, volume->type, "the volume");
  const std::size_t bytes = volume->size.count() * bytes_per_voxel(volume->type);
  if (volume->data.size() != bytes)
    throw Error(fmt::format("the volume has {} bytes where its size needs {}", volume->data.size(), bytes));
  if (!volume->palette.empty() && (volume->palette.size() != 256 || volume->type != VoxelType::U8)) {
    throw Error("a palette needs 256 colours and 8-bit voxels");
  }
  Stages& stages = *stages_;
  stages.discard_scene();
  stages.volume = std::move(volume);
  stages.analysis = {};
  stages.analysis_pending = false;
  stages.scene = {};
  stages.device.launches().forget_reports();
}

void Pipeline::set_oct_curves(OctCurves curves) {
  if (curves == stages_->oct_curves) return;
  stages_->oct_curves = std::move(curves);
  invalidate();
}

void Pipeline::forget_history() { stages_->forget_history(); }

void Pipeline::reset_background() {
  stages_->segmenter.reset_background();
  stages_->analysis_key.reset();
}

void Pipeline::invalidate() {
  stages_->split_key.reset();
  stages_->analysis_key.reset();
  stages_->voxels.reset();
}

void Pipeline::analyse(const Settings& settings) {
  request(*stages_, [this, settings] { stages_->analyse(settings); });
}

void Pipeline::set_tracks(std::span<const u32> tracks) {
  Stages& stages = *stages_;
  const auto count = static_cast<int>(tracks.size());
  if (count > stages.tracks.extent().x)
    stages.tracks.resize(Size3{static_cast<int>(std::bit_ceil(tracks.size()))});
  copy(stages.device, stages.tracks.view().crop({0, 0, count, 1}), packed(tracks.data(), {count}));
  stages.device.synchronise();
  stages.track_count = count;
  if (stages.scene_key && stages.scene_key->view == View::Trails) stages.voxels.reset();
}

void Pipeline::update_scene(const Settings& settings) {
  request(*stages_, [this, settings] { stages_->update_scene(settings); });
}

void Pipeline::draw_scene(const Settings& settings, const Highlight& highlight, DeviceView<Rgba> target) {
  stages_->highlight = highlight;
  request(*stages_, [this, settings, target] { stages_->draw_scene(settings, target); });
}

void Pipeline::draw_picture(const Settings& settings, const PictureRequest& picture,
                            DeviceView<Rgba> target) {
  request(*stages_, [this, settings, picture, target] { stages_->draw_picture(settings, picture, target); });
}

void Pipeline::finish() {
  Stages& stages = *stages_;
  const auto requests = std::exchange(stages.requests, {});
  stages.device.synchronise();
  while (!stages.collect()) {
    // All together, since making room for one of them undoes the scene that the others drew.
    stages.within_memory([&] {
      for (const auto& work : requests) work();
    });
    stages.device.synchronise();
  }
}

const Analysis& Pipeline::analysis() const { return stages_->analysis; }
const SceneReport& Pipeline::scene() const { return stages_->scene; }

}  // namespace voxscope
