#include "gpu/device/cuda/cuda_device.hpp"

namespace voxscope {

void describe_launch(LaunchReport& report, const Launch& launch, const cudaFuncAttributes& attributes,
                     const cudaDeviceProp& properties) {
  report.grid = launch.grid;
  report.block = launch.block;
  report.registers = attributes.numRegs;
  report.max_threads = attributes.maxThreadsPerBlock;
  report.shared_bytes = attributes.sharedSizeBytes + launch.shared_bytes;

  const int threads = static_cast<int>(launch.block.count());
  int resident = 0;
  check(
      cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, launch.function, threads, launch.shared_bytes),
      "cudaOccupancyMaxActiveBlocksPerMultiprocessor", launch.kernel->stage);
  const int warps = divide_up(threads, properties.warpSize);
  const int most_warps = properties.maxThreadsPerMultiProcessor / properties.warpSize;
  report.occupancy = static_cast<float>(resident * warps) / most_warps;

  // The limit is whatever one more block would run out of.
  const std::size_t shared_a_block = report.shared_bytes + properties.reservedSharedMemPerBlock;
  if ((resident + 1) * warps > most_warps) {
    report.limited_by = "threads";
  } else if (resident == properties.maxBlocksPerMultiProcessor) {
    report.limited_by = "blocks";
  } else if ((resident + 1) * shared_a_block > properties.sharedMemPerMultiprocessor) {
    report.limited_by = "shared memory";
  } else {
    report.limited_by = "registers";
  }
}

}  // namespace voxscope
