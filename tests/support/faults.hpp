#pragma once

#include <memory>

#include "gpu/device/device.hpp"
#include "tests/support/backends.hpp"

#if VOXSCOPE_HAS_CUDA
#include "gpu/device/cuda/check.hpp"
#endif

namespace voxscope::test {

/// While it lives, every checked CUDA call fails as it would after an illegal address. No GPU is harmed.
class StickyFault {
 public:
  StickyFault(const StickyFault&) = delete;
  StickyFault& operator=(const StickyFault&) = delete;

#if VOXSCOPE_HAS_CUDA
  StickyFault() { injected_fault = cudaErrorIllegalAddress; }
  ~StickyFault() { injected_fault = cudaSuccess; }
  static void check_call(const char* call) { check(cudaSuccess, call); }
#else
  StickyFault() { active = true; }
  ~StickyFault() { active = false; }
  static void check_call(const char* call) {
    if (active)
      throw DeviceError(DeviceError::Kind::Fatal, {.call = call, .name = "cudaErrorIllegalAddress"});
  }
  static inline bool active = false;
#endif
};

/// Takes the GPU's place where there is none: it computes as the CPU does, and checks its calls as CUDA's.
class StandInGpu final : public Device {
 public:
  StandInGpu() : Device({.name = "stand-in GPU"}) {}

  void synchronise() override { StickyFault::check_call("cudaStreamSynchronize"); }
  void transfer(const Transfer& rows) override {
    StickyFault::check_call("cudaMemcpyAsync");
    cpu_->transfer(rows);
  }
  void set_rows(void* to, std::size_t pitch, std::size_t row_bytes, std::size_t rows, u8 value) override {
    StickyFault::check_call("cudaMemsetAsync");
    cpu_->set_rows(to, pitch, row_bytes, rows, value);
  }

 private:
  void* take_memory(std::size_t bytes, Residence /*residence*/) override {
    return cpu_->allocate(bytes, Residence::Host);
  }
  void return_memory(void* memory, Residence /*residence*/) noexcept override {
    cpu_->release(memory, 0, Residence::Host);
  }

  std::unique_ptr<Device> cpu_ = make_cpu_device();
};

inline std::unique_ptr<Device> gpu_or_stand_in() {
  return why_no_gpu().empty() ? make_cuda_device() : std::make_unique<StandInGpu>();
}

inline bool is_on_cpu(const Device& device) { return device.info().name == "CPU"; }

}  // namespace voxscope::test
