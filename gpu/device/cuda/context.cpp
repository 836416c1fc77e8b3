#include "gpu/device/cuda/context.hpp"

#include <dlfcn.h>

namespace voxscope {
namespace {

/// Null without a driver, which the program must start without. The runtime never unloads it either.
template <class Argument>
auto driver_function(const char* name) {
  static void* const kDriver = dlopen("libcuda.so.1", RTLD_LAZY);
  return reinterpret_cast<int (*)(Argument)>(kDriver != nullptr ? dlsym(kDriver, name) : nullptr);
}

}  // namespace

void* current_context() noexcept {
  static const auto kGet = driver_function<void**>("cuCtxGetCurrent");
  void* context = nullptr;
  return kGet != nullptr && kGet(&context) == 0 ? context : nullptr;
}

void make_current(void* context) noexcept {
  static const auto kSet = driver_function<void*>("cuCtxSetCurrent");
  // It fails only for a context that has ended, which the next checked call reports.
  if (context != current_context()) kSet(context);
}

}  // namespace voxscope
