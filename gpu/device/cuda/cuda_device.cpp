#include "gpu/device/cuda/cuda_device.hpp"

#include <nvtx3/nvToolsExt.h>

#include <utility>

#include "gpu/device/buffer.hpp"
#include "gpu/device/cuda/context.hpp"
#include "gpu/device/nvidia_hardware.hpp"

namespace voxscope {
namespace {

/// Shorter queues launch faster one by one.
constexpr std::size_t kShortestGraph = 3;
/// What sm_75 allows a block, the least of any GPU. All are held to it, so that tests on one speak for all.
constexpr std::size_t kMostSharedBytes = std::size_t{64} << 10;

class NvtxRange {
 public:
  explicit NvtxRange(const char* name) { nvtxRangePushA(name); }
  ~NvtxRange() { nvtxRangePop(); }
  NvtxRange(const NvtxRange&) = delete;
  NvtxRange& operator=(const NvtxRange&) = delete;
};

DeviceInfo info_from(const cudaDeviceProp& gpu) {
  int memory_khz = 0;
  check(cudaDeviceGetAttribute(&memory_khz, cudaDevAttrMemoryClockRate, 0), "cudaDeviceGetAttribute");
  DeviceInfo info{
      .backend = Backend::Cuda,
      .name = gpu.name,
      .limits = {gpu.maxThreadsPerBlock, {gpu.maxThreadsDim[0], gpu.maxThreadsDim[1], gpu.maxThreadsDim[2]}},
      .compute_capability = gpu.major * 10 + gpu.minor,
      .multiprocessors = gpu.multiProcessorCount,
      .memory_bytes = gpu.totalGlobalMem,
      .bandwidth_gb_s = 2.0 * memory_khz * gpu.memoryBusWidth / 8 / 1e6};
  check(cudaDriverGetVersion(&info.driver_version), "cudaDriverGetVersion");
  check(cudaRuntimeGetVersion(&info.runtime_version), "cudaRuntimeGetVersion");
  return info;
}

void copy_rows(const Transfer& rows, cudaStream_t stream) {
  if (rows.rows == 1 || (rows.to_pitch == rows.row_bytes && rows.from_pitch == rows.row_bytes)) {
    check(cudaMemcpyAsync(rows.to, rows.from, rows.row_bytes * rows.rows, cudaMemcpyDefault, stream),
          "cudaMemcpyAsync", "copy");
  } else {
    check(cudaMemcpy2DAsync(rows.to, rows.to_pitch, rows.from, rows.from_pitch, rows.row_bytes, rows.rows,
                            cudaMemcpyDefault, stream),
          "cudaMemcpy2DAsync", "copy");
  }
}

}  // namespace

std::unique_ptr<Device> make_cuda_device() {
  cudaDeviceProp properties{};
  const cudaError_t status = cudaSetDevice(0);
  if (status != cudaSuccess && !has_nvidia_hardware()) {
    discard(status);
    throw DeviceError(DeviceError::Kind::Refused,
                      {.stage = "device", .explanation = "this machine has no NVIDIA GPU"});
  }
  check(status, "cudaSetDevice");
  own_context = current_context();
  check(cudaGetDeviceProperties(&properties, 0), "cudaGetDeviceProperties");
  auto device = std::make_unique<CudaDevice>(properties);
  // One launch now, so that a GPU that this build has no code for is refused here.
  Buffer<u32> trial(*device, {1});
  trial.clear();
  device->synchronise();
  return device;
}

CudaDevice::CudaDevice(const cudaDeviceProp& properties)
    : Device(info_from(properties)), properties_(properties) {
  for (Event& fence : fences_) fence = make_event(cudaEventDisableTiming);
}

cudaFuncAttributes& CudaDevice::attributes_of(const Kernel& kernel, const void* function) {
  if (const auto known = attributes_.find(function); known != attributes_.end()) return known->second;
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, function), kernel.name, kernel.stage);
  return attributes_[function] = attributes;
}

Size3 CudaDevice::block_of(const Kernel& kernel, const void* function) {
  return launches().shape_for(kernel, info().limits, attributes_of(kernel, function).maxThreadsPerBlock);
}

void CudaDevice::enqueue(const Kernel& kernel, const void* function, const LaunchWork& work,
                         std::span<const std::byte> arguments) {
  if (work.threads.count() == 0) return;
  const Size3 block = work.block ? *work.block : block_of(kernel, function);
  const Size3 grid{divide_up(work.threads.x, block.x), divide_up(work.threads.y, block.y),
                   divide_up(work.threads.z, block.z)};
  const std::size_t shared = work.shared_bytes + work.shared_per_thread * block.count();
  cudaFuncAttributes& attributes = attributes_of(kernel, function);
  if (int& allowed = attributes.maxDynamicSharedSizeBytes; std::cmp_greater(shared, allowed)) {
    if (attributes.sharedSizeBytes + shared > kMostSharedBytes)
      throw Error(std::string(kernel.name) + " needs more shared memory than sm_75 has");
    check(
        cudaFuncSetAttribute(function, cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(shared)),
        kernel.name, kernel.stage);
    allowed = static_cast<int>(shared);
  }
  queue_.push_back({&kernel,
                    function,
                    grid,
                    block,
                    shared,
                    work.bytes,
                    {arguments.begin(), arguments.end()},
                    launches().lane()});
}

void CudaDevice::launch_alone(Launch& launch) {
  const NvtxRange range(std::string(launch.kernel->name).c_str());
  const bool timed = launches().timed();
  if (timed && intervals_.size() == timed_.size()) intervals_.emplace_back();
  if (timed) record(intervals_[timed_.size()].start, stream_.get());
  void* arguments = launch.arguments.data();
  check(cudaLaunchKernel(launch.function, to_dim3(launch.grid), to_dim3(launch.block), &arguments,
                         launch.shared_bytes, stream_.get()),
        launch.kernel->name, launch.kernel->stage);
  if (!timed) return;
  record(intervals_[timed_.size()].end, stream_.get());
  timed_.push_back(std::move(launch));
}

cudaStream_t CudaDevice::stream() {
  std::vector<Launch> queue = std::exchange(queue_, {});
  if (launches().timed() || queue.size() < kShortestGraph) {
    for (Launch& launch : queue) launch_alone(launch);
  } else {
    const NvtxRange range("graph");
    graphs_.replay(queue, stream_.get());
  }
  return stream_.get();
}

void CudaDevice::synchronise() {
  check(cudaStreamSynchronize(stream()), "cudaStreamSynchronize");
  report_times();
}

u64 CudaDevice::place_fence() {
  if (waits_asleep && sleeping_fences_ < fences_.size()) {
    fences_.at((latest_fence_ + 1) % fences_.size()) =
        make_event(cudaEventDisableTiming | cudaEventBlockingSync);
    ++sleeping_fences_;
  }
  record(fences_.at(++latest_fence_ % fences_.size()), stream());
  return latest_fence_;
}

void CudaDevice::wait_for(u64 fence) {
  // Times can be read only once every timed kernel has ended.
  if (!timed_.empty()) return synchronise();
  check(cudaEventSynchronize(fences_.at(fence % fences_.size()).get()), "cudaEventSynchronize");
}

void CudaDevice::report_times() {
  const std::vector<Launch> timed = std::exchange(timed_, {});
  for (std::size_t i = 0; i < timed.size(); ++i) {
    const Launch& launch = timed[i];
    const float time_us = microseconds_between(intervals_[i].start, intervals_[i].end);
    describe_launch(launches().record(*launch.kernel, launch.bytes, time_us), launch,
                    attributes_of(*launch.kernel, launch.function), properties_);
  }
  if (!upload_untimed_) return;
  const cudaError_t upload = cudaEventQuery(upload_.end.get());
  if (upload == cudaErrorNotReady) return;
  check(upload, "cudaEventQuery", "upload");
  launches().record_upload(microseconds_between(upload_.start, upload_.end));
  upload_untimed_ = false;
}

void CudaDevice::transfer(const Transfer& rows) { copy_rows(rows, stream()); }

void CudaDevice::transfer_ahead(const Transfer& rows) {
  stream();  // The work that this copy is to overlap must have started.
  record(upload_.start, upload_stream_.get());
  copy_rows(rows, upload_stream_.get());
  record(upload_.end, upload_stream_.get());
  upload_untimed_ = true;
}

void CudaDevice::await_transfer() {
  check(cudaStreamWaitEvent(stream(), upload_.end.get()), "cudaStreamWaitEvent", "upload");
}

void CudaDevice::set_rows(void* to, std::size_t pitch, std::size_t row_bytes, std::size_t rows, u8 value) {
  check(rows == 1 ? cudaMemsetAsync(to, value, row_bytes, stream())
                  : cudaMemset2DAsync(to, pitch, value, row_bytes, rows, stream()),
        "cudaMemsetAsync", "memory");
}

std::size_t CudaDevice::free_memory() const {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "cudaMemGetInfo", "memory");
  return free;
}

void* CudaDevice::take_memory(std::size_t bytes, Residence residence) {
  void* memory = nullptr;
  const cudaError_t status =
      residence == Residence::Device ? cudaMalloc(&memory, bytes) : cudaMallocHost(&memory, bytes);
  if (status == cudaErrorMemoryAllocation) {
    discard(status);
    return nullptr;
  }
  check(status, "cudaMalloc", "memory");
  return memory;
}

void CudaDevice::drain() noexcept {
  try {
    stream();
  } catch (const DeviceError& error) {
    launches().add_problem(error.problem());
  }
  discard(cudaStreamSynchronize(stream_.get()));
  discard(cudaStreamSynchronize(upload_stream_.get()));
}

void CudaDevice::return_memory(void* memory, Residence residence) noexcept {
  drain();
  discard(residence == Residence::Device ? cudaFree(memory) : cudaFreeHost(memory));
}

}  // namespace voxscope
