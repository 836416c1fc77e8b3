#pragma once

#include <array>
#include <span>
#include <unordered_map>
#include <vector>

#include "core/frames/timeline.hpp"
#include "gpu/device/cuda/graph_cache.hpp"
#include "gpu/device/device.hpp"

namespace voxscope {

/// How much a launch has to do.
struct LaunchWork {
  Size3 threads;                      ///< The grid is this over the block, rounded up.
  std::size_t bytes = 0;              ///< The least that it reads and writes.
  std::size_t shared_bytes = 0;       ///< Dynamic shared memory a block,
  std::size_t shared_per_thread = 0;  ///< and a thread.
  std::optional<Size3> block{};       ///< Where the work fixes the shape.
};

/// Whether a wait for a fence gives up the processor, which costs some tens of microseconds.
inline std::atomic<bool> waits_asleep = false;

/// The GPU backend. Launches wait in a queue until something needs their results, and then go to the
/// stream as one graph, or on a timed frame one by one between events.
class CudaDevice final : public Device {
 public:
  explicit CudaDevice(const cudaDeviceProp& properties);

  Size3 block_of(const Kernel& kernel, const void* function);
  void enqueue(const Kernel& kernel, const void* function, const LaunchWork& work,
               std::span<const std::byte> arguments);
  /// Submits the queue, so that work put on the returned stream comes after it.
  cudaStream_t stream();
  /// Waits for all work without throwing, before something that it may use is destroyed.
  void drain() noexcept;

  void synchronise() override;
  void* native_stream() override { return stream(); }
  u64 place_fence() override;
  void wait_for(u64 fence) override;
  void transfer(const Transfer& rows) override;
  void transfer_ahead(const Transfer& rows) override;
  void await_transfer() override;
  void set_rows(void* to, std::size_t pitch, std::size_t row_bytes, std::size_t rows, u8 value) override;

 private:
  struct Interval {
    Event start = make_event();
    Event end = make_event();
  };

  std::size_t free_memory() const override;
  void* take_memory(std::size_t bytes, Residence residence) override;
  void return_memory(void* memory, Residence residence) noexcept override;
  cudaFuncAttributes& attributes_of(const Kernel& kernel, const void* function);
  void launch_alone(Launch& launch);
  void report_times();

  cudaDeviceProp properties_;
  Stream stream_ = make_stream();
  Stream upload_stream_ = make_stream();
  Interval upload_;
  bool upload_untimed_ = false;
  std::array<Event, kFramesInFlight> fences_;  ///< A ring. One that is used again only makes a wait longer.
  u64 latest_fence_ = 0;
  u64 sleeping_fences_ = 0;
  std::unordered_map<const void*, cudaFuncAttributes> attributes_;
  std::vector<Launch> queue_;
  GraphCache graphs_;
  std::vector<Launch> timed_;
  std::vector<Interval> intervals_;  ///< One for each of `timed_`, and spares.
};

inline CudaDevice& as_cuda(Device& device) { return static_cast<CudaDevice&>(device); }

/// Fills a report's shape, resources and occupancy.
void describe_launch(LaunchReport& report, const Launch& launch, const cudaFuncAttributes& attributes,
                     const cudaDeviceProp& properties);

}  // namespace voxscope
