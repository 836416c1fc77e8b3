#include "app/engine/engine.hpp"

// The engine's dealings with its backend: choosing it, replacing it after a fault, and its launch shapes.

namespace voxscope {

void Engine::open_backend(BackendChoice choice) {
  const bool on_gpu = device_ && device_->is_cuda();
  if (choice == BackendChoice::Cpu) {
    fallback_reason_.clear();
    if (!device_ || on_gpu) use(make_cpu_device());
    return;
  }
  if (on_gpu) return;
  std::unique_ptr<Device> gpu;
  try {
    if (gpu_lost_) throw Error("the GPU has faulted and this process cannot use it again; restart voxscope");
    gpu = make_cuda_device();
  } catch (const Error& error) {
    if (choice == BackendChoice::Cuda)
      throw Error(std::string("the CUDA backend cannot be used: ") + error.what());
    fallback_reason_ = error.what();
    report({.severity = Severity::Note,
            .stage = "backend",
            .explanation = "using the CPU backend: " + fallback_reason_});
    if (!device_) use(make_cpu_device());
    return;
  }
  fallback_reason_.clear();
  try {
    use(std::move(gpu));
  } catch (const DeviceError& error) {
    leave_gpu(error);
  }
}

void Engine::use(std::unique_ptr<Device> device) {
  for (Canvas* canvas : {&scene_canvas_, &picture_canvas_, &full_canvas_}) canvas->release();
  pipeline_.reset();
  device_ = std::move(device);
  pipeline_ = std::make_unique<Pipeline>(*device_);
  pipeline_->set_oct_curves(curves_);
  if (volume_) pipeline_->load(volume_);
  if (frame_) {
    pipeline_->upload(frame_->view);
    pipeline_->advance();
  }
  if (uploaded_) pipeline_->upload(uploaded_->view);
  tracked_ = false;
  if (frame_ || volume_) progress_ = Progress::Wanted;
  reload_tuning();
}

void Engine::leave_gpu(const DeviceError& error) {
  gpu_lost_ = error.kind() == DeviceError::Kind::Fatal;
  fallback_reason_ = error.what();
  use(make_cpu_device());
  report(error.problem());
  report(
      {.severity = Severity::Warning,
       .stage = "backend",
       .explanation = "carrying on with the CPU backend; the settings, the tracks and any recording are kept",
       .remedy = gpu_lost_ ? "restart voxscope to use the GPU again"
                           : "free some device memory, then choose the CUDA backend again"});
}

void Engine::surviving_faults(const std::function<void()>& action) {
  try {
    try {
      action();
    } catch (const DeviceError& error) {
      // The pipeline copes with a scene that does not fit. What gets here is a frame that does not.
      if (!device_->is_cuda() || error.kind() == DeviceError::Kind::Refused) throw;
      leave_gpu(error);
      action();
    }
  } catch (...) {
    // The work is given up, and OpenGL must not be left with a mapped buffer.
    release_gl_buffers();
    progress_ = Progress::Finished;
    throw;
  }
}

void Engine::answer_with(const std::function<void()>& question) {
  if (!frame_ && !volume_) throw Error("there is no frame or volume yet");
  surviving_faults([&] {
    complete();
    question();
  });
}

void Engine::release_gl_buffers() {
  scene_canvas_.release_gl_buffer();
  picture_canvas_.release_gl_buffer();
}

void Engine::reload_tuning() {
  tuned_.clear();
  if (device_->is_cuda() && !options_.tuning_file.empty()) {
    std::vector<Problem> problems;
    tuned_ = read_tuning(options_.tuning_file, problems);
    for (Problem& problem : problems) report(std::move(problem));
  }
  apply_shapes();
}

void Engine::apply_shapes() {
  BlockShapes shapes = settings_.blocks;
  for (const TunedShapes& entry : tuned_) {
    if (entry.device == device_->info().name && entry.frame == input_size())
      shapes.insert(entry.shapes.begin(), entry.shapes.end());
  }
  device_->launches().set_shapes(shapes);
  // On a paused frame, nothing else would show what the new shapes do.
  pipeline_->invalidate();
  last_timed_ = {};
}

}  // namespace voxscope
