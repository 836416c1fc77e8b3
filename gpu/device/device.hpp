#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/base/error.hpp"
#include "core/results/report.hpp"
#include "gpu/device/launch_log.hpp"

namespace voxscope {

/// Whether this build has the CUDA backend.
constexpr bool kHasCuda = VOXSCOPE_HAS_CUDA;

/// Rows of bytes to move. Only `copy` in buffer.hpp makes one, from typed views.
struct Transfer {
  void* to;
  std::size_t to_pitch;
  const void* from;
  std::size_t from_pitch;
  std::size_t row_bytes;
  std::size_t rows;
};

/// Where an allocation lives. Kernels can write both.
enum class Residence { Device, Host };

/// A backend: its memory and its one queue of work.
class Device {
 public:
  virtual ~Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  const DeviceInfo& info() const { return info_; }
  bool is_cuda() const { return info_.backend == Backend::Cuda; }

  /// Block shapes, timing, reports and refusals.
  LaunchLog& launches() { return launches_; }
  FrameReport report() const;

  /// Fills later allocations with a byte pattern, which shows up any element that is never written.
  void poison_allocations() { poison_ = true; }
  /// Makes allocations fail as out of memory once this much is held.
  void limit_memory(std::size_t bytes) { byte_limit_ = bytes; }
  /// Makes octrees start without room, which shows up any scene that is not built again after an overflow.
  void starve_octrees() { starves_octrees_ = true; }
  bool starves_octrees() const { return starves_octrees_; }
  /// What is held and what could still be had, as far as the backend knows.
  std::size_t memory_within_reach() const { return lesser(byte_limit_, bytes_held_ + free_memory()); }
  std::size_t bytes_held() const { return bytes_held_; }
  u64 allocations() const { return allocations_; }

  /// Waits for all enqueued work.
  virtual void synchronise() = 0;
  /// The cudaStream_t that its work goes to, for another library to put its own work before. Null on the CPU.
  virtual void* native_stream() { return nullptr; }
  /// Starts the enqueued work, and returns a fence behind it.
  virtual u64 place_fence() { return 0; }
  /// Waits for the work before a fence, while later work goes on.
  virtual void wait_for(u64 /*fence*/) { synchronise(); }

  // What buffers are made of. Stages use Buffer, `copy` and `clear`.
  void* allocate(std::size_t bytes, Residence residence = Residence::Device);
  void release(void* memory, std::size_t bytes, Residence residence = Residence::Device) noexcept;
  virtual void transfer(const Transfer& rows) = 0;
  /// Starts a copy beside the queue. Work enqueued after `await_transfer` waits for it.
  virtual void transfer_ahead(const Transfer& rows) { transfer(rows); }
  virtual void await_transfer() {}
  virtual void set_rows(void* to, std::size_t pitch, std::size_t row_bytes, std::size_t rows, u8 value) = 0;

 protected:
  explicit Device(DeviceInfo info) : info_(std::move(info)) {}

 private:
  virtual std::size_t free_memory() const { return SIZE_MAX / 2; }
  /// Null if there is not enough.
  virtual void* take_memory(std::size_t bytes, Residence residence) = 0;
  virtual void return_memory(void* memory, Residence residence) noexcept = 0;

  DeviceInfo info_;
  LaunchLog launches_;
  bool poison_ = false, starves_octrees_ = false;
  std::size_t byte_limit_ = SIZE_MAX;
  std::size_t bytes_held_ = 0;
  u64 allocations_ = 0;
};

std::unique_ptr<Device> make_cpu_device();
/// Throws a DeviceError that says why where there is no usable GPU, driver or CUDA build.
std::unique_ptr<Device> make_cuda_device();

}  // namespace voxscope
