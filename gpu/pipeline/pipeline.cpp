#include "gpu/pipeline/pipeline.hpp"

#include <fmt/core.h>

#include "gpu/pipeline/stages.hpp"

namespace voxscope {
namespace {

constexpr int kCoarsestReduction = 16;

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

void Pipeline::configure(Configuration configuration) { stages_->frame.configure(std::move(configuration)); }
void Pipeline::set_tracks(std::shared_ptr<const Tracks> tracks) {
  stages_->frame.set_tracks(std::move(tracks));
}

void Pipeline::scan(ScanOrder order) {
  stages_->is_scanning = order != ScanOrder::End;
  if (order == ScanOrder::End || order == ScanOrder::Reset) stages_->world.reset(), stages_->resumed.reset();
  if (stages_->world) stages_->world->scan().report.is_paused = order == ScanOrder::Pause;
}

void Pipeline::resume(Scan earlier) {
  scan(ScanOrder::Reset);
  stages_->resumed = std::move(earlier);
}

void Pipeline::back_up_scan(bool all) {
  if (stages_->world) stages_->world->back_up(all);
}

const Scan* Pipeline::current_scan() const {
  if (stages_->world) return &stages_->world->scan();
  return stages_->resumed ? &*stages_->resumed : nullptr;
}

void Pipeline::take_over_scan(Pipeline& other) {
  try {
    other.back_up_scan(true);
  } catch (const DeviceError&) {  // NOLINT(bugprone-empty-catch): after a fault, the backups so far serve.
  }
  if (const Scan* scanned = other.current_scan()) resume(*scanned);
  stages_->is_scanning = other.stages_->is_scanning;
  other.scan(ScanOrder::End);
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
  stages.frame.show(input);
}

std::shared_ptr<Pipeline::Pending> Pipeline::submit(const Work& work) {
  return std::make_shared<Pending>(stages_->enqueue(work));
}

Results Pipeline::wait(const Pending& pending) {
  stages_->device.wait_for(pending.fence);
  if (pending.segments) meet(pending.segments->demands);
  meet(pending.scene_demands);
  Results results = pending.results;
  if (!pending.scene_demands.empty()) results.scene.leaves = pending.scene_demands.front().wanted->value();
  if (pending.segments) {
    results.analysis = stages_->analysis.get(pending.segments->stamp, [&] {
      return std::make_shared<const Analysis>(pending.segments->analysis());
    });
  }
  return results;
}

bool Pipeline::supply(const DeviceError& lack) {
  Stages& stages = *stages_;
  invalidate();
  if (has_more_room(lack)) return true;
  stages.scenes.clear();
  stages.volume.reset();
  const int reduction = stages.reduction();
  if (lack.kind() != DeviceError::Kind::OutOfMemory || reduction == kCoarsestReduction) {
    if (stages.shortage) stages.shortage->subject = 0;  // It ends with this work.
    stages.frame.abandon();
    return false;
  }
  // The steps back go first, and then the scene's resolution.
  stages.shortage = {stages.frame.moment().reach > 0 ? reduction : 2 * reduction,
                     stages.device.memory_within_reach(), stages.subject()};
  stages.frame.set_frugal(true);
  return true;
}

void Pipeline::end_shortage_if_over() {
  std::optional<Stages::Shortage>& shortage = stages_->shortage;
  // A margin, since other programs' memory comes and goes.
  if (!shortage || (shortage->subject == stages_->subject() &&
                    stages_->device.memory_within_reach() / 9 <= shortage->memory / 8))
    return;
  shortage.reset();
  stages_->frame.set_frugal(false);
}

Results Pipeline::run(const Work& work) {
  end_shortage_if_over();
  return retrying([&] { return wait(*submit(work)); }, [&](const DeviceError& lack) { return supply(lack); });
}

}  // namespace voxscope
