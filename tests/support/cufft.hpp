#pragma once

// cuFFT, as an oracle and a peer. It is loaded on first use, so that a test program copied to
// another machine starts without its 280 MB library.

#if VOXSCOPE_HAS_CUDA && __has_include(<cufft.h>)
#define VOXSCOPE_HAS_CUFFT 1

#include <cufft.h>
#include <dlfcn.h>

#include <complex>
#include <string>

#include "gpu/device/cuda/cuda_device.hpp"

namespace voxscope::test {

/// Forward transforms in place, of lines that follow each other without a gap.
class Cufft {
 public:
  static bool is_installed() { return library() != nullptr; }

  Cufft(int length, int lines) {
    call<decltype(cufftPlan1d)>("cufftPlan1d", &plan_, length, CUFFT_C2C, lines);
  }
  ~Cufft() { find<decltype(cufftDestroy)>("cufftDestroy")(plan_); }
  Cufft(const Cufft&) = delete;
  Cufft& operator=(const Cufft&) = delete;

  void enqueue(Device& device, DeviceView<std::complex<float>> lines) const {
    auto* data = reinterpret_cast<cufftComplex*>(lines.data);
    call<decltype(cufftSetStream)>("cufftSetStream", plan_, as_cuda(device).stream());
    call<decltype(cufftExecC2C)>("cufftExecC2C", plan_, data, data, CUFFT_FORWARD);
  }

 private:
  static void* library() {
    static void* const kLibrary =
        dlopen(("libcufft.so." + std::to_string(CUFFT_VER_MAJOR)).c_str(), RTLD_NOW);
    return kLibrary;
  }
  template <class Function>
  static Function* find(const char* name) {
    return reinterpret_cast<Function*>(dlsym(library(), name));
  }
  template <class Function, class... Arguments>
  static void call(const char* name, Arguments... arguments) {
    if (const cufftResult status = find<Function>(name)(arguments...); status != CUFFT_SUCCESS)
      throw Error(std::string(name) + " failed with status " + std::to_string(status));
  }

  cufftHandle plan_ = 0;
};

}  // namespace voxscope::test

#endif
