#include "app/engine/backend.hpp"

#include "core/base/problem_log.hpp"

namespace voxscope {

void Backends::switch_to(bool gpu) {
  if (active_ && active_->is_gpu == gpu) return;
  if (gpu && gpu_lost_)
    throw Error("the GPU has faulted and this process cannot use it again; restart voxscope");
  if (!idle_) idle_ = std::make_unique<Processor>(gpu ? open_gpu_() : make_cpu_device(), gpu);
  if (active_) {
    active_->pipeline.release_gl_buffers();
    idle_->pipeline.take_over_scan(active_->pipeline);
  }
  std::swap(active_, idle_);
}

void Backends::choose(BackendChoice choice) {
  try {
    switch_to(choice != BackendChoice::Cpu);
    fallback_reason_.clear();
  } catch (const Error& error) {
    if (choice == BackendChoice::Cuda)
      throw Error(std::string("the CUDA backend cannot be used: ") + error.what());
    fallback_reason_ = error.what();
    report_(remark("backend", "using the CPU backend: " + fallback_reason_));
    switch_to(false);
  }
}

void Backends::leave_gpu(const DeviceError& error) {
  gpu_lost_ = error.kind() == DeviceError::Kind::Fatal;
  fallback_reason_ = error.what();
  switch_to(false);
  drop_idle();
  report_(error.problem());
  report_(
      warning("backend",
              "carrying on with the CPU backend; the settings, the tracks, a scan and a recording are kept",
              gpu_lost_ ? "restart voxscope to use the GPU again"
                        : "free some device memory, then choose the CUDA backend again"));
}

}  // namespace voxscope
