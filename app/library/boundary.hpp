#pragma once

#include "core/base/error.hpp"
#include "gpu/device/cuda/context.hpp"

#include <fmt/core.h>
#include <voxscope.h>

#include <new>
#include <string>

namespace voxscope {

// How failures become statuses.

inline std::string& last_error() {
  thread_local std::string text;
  return text;
}

class StatusError : public Error {
 public:
  StatusError(voxscope_status code, const std::string& message) : Error(message), status(code) {}
  voxscope_status status;
};

inline voxscope_status failure(voxscope_status status, const char* message) noexcept {
  try {
    last_error() = message;
  } catch (const std::bad_alloc&) {
    last_error().clear();
  }
  return status;
}

/// The boundary that no exception crosses, and no change of the current CUDA device.
template <class Action>
voxscope_status guarded(const Action& action) noexcept {
  const BorrowedThread thread;
  try {
    action();
    last_error().clear();
    return VOXSCOPE_OK;
  } catch (const StatusError& error) {
    return failure(error.status, error.what());
  } catch (const DeviceError& error) {
    return failure(error.kind() == DeviceError::Kind::OutOfMemory ? VOXSCOPE_OUT_OF_MEMORY : VOXSCOPE_FAILED,
                   error.what());
  } catch (const std::bad_alloc&) {
    return failure(VOXSCOPE_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return failure(VOXSCOPE_FAILED, error.what());
  } catch (...) {
    return failure(VOXSCOPE_FAILED, "an unknown failure");
  }
}

/// Runs a check whose Error is the caller's mistake.
template <class Check>
auto argument(const Check& check) {
  try {
    return check();
  } catch (const DeviceError&) {
    throw;
  } catch (const Error& error) {
    throw StatusError(VOXSCOPE_BAD_ARGUMENT, error.what());
  }
}

template <class T>
T* given(T* pointer, const char* name) {
  if (pointer == nullptr) throw StatusError(VOXSCOPE_BAD_ARGUMENT, fmt::format("{} is NULL", name));
  return pointer;
}

}  // namespace voxscope
