#pragma once

#include <functional>
#include <memory>
#include <string>

#include "gpu/pipeline/pipeline.hpp"

namespace voxscope {

/// A device and the pipeline on it.
struct Processor {
  Processor(std::unique_ptr<Device> backend, bool gpu)
      : device(std::move(backend)), pipeline(*device), is_gpu(gpu) {}

  std::unique_ptr<Device> device;
  Pipeline pipeline;
  bool is_gpu;
};

/// Chooses between the GPU and the CPU, and moves to the CPU when the GPU fails.
class Backends {
 public:
  using OpenGpu = std::function<std::unique_ptr<Device>()>;
  using Report = std::function<void(Problem)>;

  Backends(OpenGpu open_gpu, Report report) : open_gpu_(std::move(open_gpu)), report_(std::move(report)) {}

  /// Throws if CUDA is demanded and cannot be had.
  void choose(BackendChoice choice);
  /// Destroys the GPU's pipeline.
  void leave_gpu(const DeviceError& error);
  /// A backend that was left by choice keeps its history until this is called, so changing back loses
  /// nothing.
  void drop_idle() { idle_.reset(); }

  Processor& active() const { return *active_; }
  /// Why the CPU backend is in use though it was not asked for. Else empty.
  const std::string& fallback_reason() const { return fallback_reason_; }

 private:
  void switch_to(bool gpu);

  OpenGpu open_gpu_;
  Report report_;
  std::unique_ptr<Processor> active_, idle_;
  std::string fallback_reason_;
  bool gpu_lost_ = false;
};

}  // namespace voxscope
