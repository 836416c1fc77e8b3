#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <chrono>
#include <cstdlib>
#include <cstring>

#include "gpu/device/device.hpp"
#include "gpu/device/parallel.hpp"

namespace voxscope {
namespace {

constexpr std::size_t kAlignment = 64;

double now_us() {
  return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

/// Does all work at once, so its queue is always empty.
class CpuDevice final : public Device {
 public:
  CpuDevice() : Device({.backend = Backend::Cpu, .name = "CPU", .threads = cpu_threads()}) {}

  void synchronise() override {}

  void transfer(const Transfer& rows) override {
    for (std::size_t y = 0; y < rows.rows; ++y) {
      std::memcpy(static_cast<char*>(rows.to) + y * rows.to_pitch,
                  static_cast<const char*>(rows.from) + y * rows.from_pitch, rows.row_bytes);
    }
  }

  void set_rows(void* to, std::size_t pitch, std::size_t row_bytes, std::size_t rows, u8 value) override {
    for (std::size_t y = 0; y < rows; ++y) std::memset(static_cast<char*>(to) + y * pitch, value, row_bytes);
  }

 private:
  void* take_memory(std::size_t bytes, Residence /*residence*/) override {
    return std::aligned_alloc(kAlignment, round_up(bytes, kAlignment));
  }
  void return_memory(void* memory, Residence /*residence*/) noexcept override { std::free(memory); }
};

}  // namespace

std::unique_ptr<Device> make_cpu_device() { return std::make_unique<CpuDevice>(); }

int cpu_threads() { return tbb::this_task_arena::max_concurrency(); }

void parallel_ranges(int count, int grain, const std::function<void(int, int)>& work) {
  if (count <= grain) {
    work(0, count);
    return;
  }
  tbb::parallel_for(tbb::blocked_range<int>(0, count, grain),
                    [&](const tbb::blocked_range<int>& range) { work(range.begin(), range.end()); });
}

CpuTimer::CpuTimer(Device& device, const Kernel& kernel)
    : log_(device.launches()), kernel_(kernel), start_us_(now_us()) {}

CpuTimer::~CpuTimer() {
  if (log_.timed()) log_.record(kernel_, 0, static_cast<float>(now_us() - start_us_));
}

}  // namespace voxscope
