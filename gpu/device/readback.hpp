#pragma once

#include <cstring>
#include <span>

#include "gpu/device/device.hpp"

namespace voxscope {

/// Host memory that kernels write, so that results arrive without a copy whose size the host must
/// know. The host reads it once the device has been synchronised. It starts as zeros.
template <class T>
class Readback {
 public:
  explicit Readback(Device& device, std::size_t count = 1) : device_(device) { resize(count); }
  ~Readback() { release(); }
  Readback(const Readback&) = delete;
  Readback& operator=(const Readback&) = delete;

  void resize(std::size_t count) {
    if (count == values_.size()) return;
    release();
    void* memory = device_.allocate(count * sizeof(T), Residence::Host);
    std::memset(memory, 0, count * sizeof(T));
    values_ = {static_cast<T*>(memory), count};
  }

  T* target() { return values_.data(); }
  const T& value() const { return values_.front(); }
  std::span<const T> values() const { return values_; }

 private:
  void release() noexcept {
    if (!values_.empty()) device_.release(values_.data(), values_.size_bytes(), Residence::Host);
    values_ = {};
  }

  Device& device_;
  std::span<T> values_;
};

}  // namespace voxscope
