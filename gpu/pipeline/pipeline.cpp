#include "gpu/pipeline/pipeline.hpp"

#include <fmt/core.h>

#include "gpu/pipeline/stages.hpp"

namespace voxscope {
namespace {

void check_contents(const Volume& volume) {
  check_volume_size(volume.size.x, volume.size.y, volume.size.z, volume.type, "the volume");
  const std::size_t bytes = volume.size.count() * bytes_per_voxel(volume.type);
  if (volume.data.size() != bytes)
    throw Error(fmt::format("the volume has {} bytes where its size needs {}", volume.data.size(), bytes));
  if (!volume.palette.empty() && (volume.palette.size() != 256 || volume.type != VoxelType::U8))
    throw Error("a palette needs 256 colours and 8-bit voxels");
}

}  // namespace

Pipeline::Pipeline(Device& device) : stages_(new Stages{device}) {}
Pipeline::~Pipeline() = default;

void Pipeline::configure(const Settings& settings, const Assets& assets) {
  stages_->frame.configure(settings, assets);
}
void Pipeline::set_tracks(std::shared_ptr<const Tracks> tracks) {
  stages_->frame.set_tracks(std::move(tracks));
}
void Pipeline::set_face_finder(FaceFinder find_faces) {
  stages_->frame.set_face_finder(std::move(find_faces));
}
void Pipeline::reset_background() { stages_->frame.reset_background(); }
void Pipeline::scan(ScanOrder order) {
  stages_->is_scanning = order != ScanOrder::End;
  if (order == ScanOrder::End) stages_->world.reset();
  if (stages_->world) stages_->world->set_paused(order == ScanOrder::Pause);
}

void Pipeline::invalidate() { stages_->frame.invalidate(); }

void Pipeline::release_gl_buffers() {
  stages_->scene_view.canvas().release_gl_buffer();
  stages_->flat_view.canvas().release_gl_buffer();
}

void Pipeline::show(const Input& input) {
  Stages& stages = *stages_;
  if (input.moment.stamp == stages.frame.input().moment.stamp) return;
  if (input.volume) {
    check_contents(*input.volume);
    stages.device.launches().forget_reports();
  }
  if (input.volume || stages.volume) stages.scenes.clear();
  stages.scenes.next_frame();
  stages.volume.reset();
  stages.within_memory([&] { stages.frame.show(input); });
}

std::shared_ptr<Pipeline::Pending> Pipeline::submit(const Work& work) {
  const auto pending = std::make_shared<Pending>();
  stages_->end_shortage_if_over();
  stages_->within_memory([&] { *pending = stages_->enqueue(work); });
  return pending;
}

std::optional<Results> Pipeline::wait(const Pending& pending) {
  stages_->device.wait_for(pending.fence);
  if ((pending.segments && !were_met(pending.segments->demands)) || !were_met(pending.scene_demands)) {
    invalidate();
    return std::nullopt;
  }
  Results results = pending.results;
  if (!pending.scene_demands.empty()) results.scene.leaves = pending.scene_demands.front().wanted->value();
  if (pending.segments) {
    results.analysis = stages_->analysis.get(pending.segments->stamp, [&] {
      return std::make_shared<const Analysis>(pending.segments->analysis());
    });
  }
  return results;
}

Results Pipeline::run(const Work& work) {
  while (true) {
    if (std::optional<Results> results = wait(*submit(work))) return *std::move(results);
  }
}

}  // namespace voxscope
