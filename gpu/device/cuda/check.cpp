#include "gpu/device/cuda/check.hpp"

#include <algorithm>
#include <array>

#include "core/base/error.hpp"

namespace voxscope {
namespace {

using Kind = DeviceError::Kind;

struct Advice {
  cudaError_t status;
  Kind kind;
  const char* explanation;
  const char* remedy;
};

constexpr const char* kReportBug =
    "this is a bug or a failing GPU: restart voxscope, and report it if it returns";
constexpr const char* kSameGpu =
    "run OpenGL on the NVIDIA GPU, for instance with __NV_PRIME_RENDER_OFFLOAD=1 "
    "__GLX_VENDOR_LIBRARY_NAME=nvidia";
constexpr const char* kDriverNeeded =
    CUDART_VERSION >= 13000
        ? "install NVIDIA driver 580 or later, or with an older one build with CUDA 12, as scripts/run does"
        : "install NVIDIA driver 525 or later";
constexpr const char* kOtherGl = "OpenGL does not run on the GPU that CUDA uses";

constexpr auto kAdvice = std::to_array<Advice>({
    {cudaErrorMemoryAllocation, Kind::OutOfMemory, "the GPU is out of memory",
     "close other programs that use it"},
    {cudaErrorInsufficientDriver, Kind::Refused,
     "there is no NVIDIA driver, or it is older than this build's CUDA", kDriverNeeded},
    {cudaErrorNoDevice, Kind::Refused, "the driver sees no NVIDIA GPU",
     "check nvidia-smi and CUDA_VISIBLE_DEVICES"},
    {cudaErrorStubLibrary, Kind::Refused, "libcuda is the toolkit's stub, not a driver",
     "take the stubs folder out of LD_LIBRARY_PATH"},
    {cudaErrorSystemDriverMismatch, Kind::Refused, "the driver's library and kernel module differ",
     "reboot to finish the driver update"},
    {cudaErrorDevicesUnavailable, Kind::Refused, "another program has the GPU to itself",
     "close it, or change the GPU's compute mode"},
    {cudaErrorNoKernelImageForDevice, Kind::Refused, "this build has no code for this GPU",
     "build with scripts/run, which serves GPUs from sm_70 on"},
    {cudaErrorUnsupportedPtxVersion, Kind::Refused, "the driver is too old to compile this build's kernels",
     "update the driver, or build with scripts/run, which compiles them for this GPU"},
    {cudaErrorInvalidConfiguration, Kind::Refused, "the grid or block is past the GPU's limits",
     "choose a smaller block"},
    {cudaErrorLaunchOutOfResources, Kind::Refused, "the block needs more registers than the GPU has",
     "choose a smaller block"},
    {cudaErrorInvalidGraphicsContext, Kind::Refused, kOtherGl, kSameGpu},
    {cudaErrorOperatingSystem, Kind::Refused,
     "the system cannot share this with CUDA, as under WSL2 or a remote desktop", kSameGpu},
    {cudaErrorIllegalAddress, Kind::Fatal, "a kernel touched memory that is not its own", kReportBug},
    {cudaErrorMisalignedAddress, Kind::Fatal, "a kernel used a misaligned address", kReportBug},
    {cudaErrorLaunchTimeout, Kind::Fatal, "the display's watchdog stopped a slow kernel",
     "restart voxscope with a smaller input or window"},
    {cudaErrorECCUncorrectable, Kind::Fatal, "the GPU's memory is corrupt",
     "reboot, and have the GPU checked if it returns"},
});

/// A sticky fault is one that clearing does not clear.
bool still_failing() {
  const bool failing = cudaDeviceSynchronize() != cudaSuccess;
  static_cast<void>(cudaGetLastError());
  return failing;
}

}  // namespace

void throw_cuda_error(cudaError_t status, std::string_view call, std::string_view stage) {
  static_cast<void>(cudaGetLastError());
  const auto* known = std::ranges::find(kAdvice, status, &Advice::status);
  const Advice advice = known != kAdvice.end() ? *known
                                               : Advice{status, still_failing() ? Kind::Fatal : Kind::Refused,
                                                        cudaGetErrorString(status), "run voxscope doctor"};
  throw DeviceError(advice.kind, {.stage = std::string(stage),
                                  .call = std::string(call),
                                  .name = cudaGetErrorName(status),
                                  .explanation = advice.explanation,
                                  .remedy = advice.remedy});
}

Stream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "cudaStreamCreate");
  return Stream(stream);
}

Event make_event(unsigned flags) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags), "cudaEventCreate");
  return Event(event);
}

void record(const Event& event, cudaStream_t stream) {
  check(cudaEventRecord(event.get(), stream), "cudaEventRecord");
}

float microseconds_between(const Event& start, const Event& end) {
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start.get(), end.get()), "cudaEventElapsedTime");
  return milliseconds * 1000;
}

}  // namespace voxscope
