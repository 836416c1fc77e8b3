#pragma once

#include <atomic>

#include "gpu/device/device.hpp"

// A thread's current CUDA device is that of its current context. Only a CUDA build defines these functions.
// None of them starts CUDA, so work on the CPU stays free to fork.

namespace voxscope {

/// The calling thread's CUcontext, or null.
void* current_context() noexcept;
void make_current(void* context) noexcept;

/// The context that all work is in, once a CUDA device has been made.
inline std::atomic<void*> own_context = nullptr;

/// Lends a caller's thread to our context, and gives it back with the context that it had.
class BorrowedThread {
 public:
  BorrowedThread() noexcept {
    if constexpr (kHasCuda) {
      callers_ = current_context();
      if (void* own = own_context) make_current(own);
    }
  }
  ~BorrowedThread() {
    if constexpr (kHasCuda) make_current(callers_);
  }
  BorrowedThread(const BorrowedThread&) = delete;
  BorrowedThread& operator=(const BorrowedThread&) = delete;

 private:
  void* callers_ = nullptr;
};

}  // namespace voxscope
