#include "bench/peers/npp.hpp"

#include <fmt/core.h>
#include <nppi.h>

#include <array>

#include "bench/gpu_timer.hpp"

namespace voxscope::bench {
namespace {

void check_npp(NppStatus status, const char* call) {
  if (status != NPP_SUCCESS)
    throw Error(fmt::format("{} failed with status {}", call, static_cast<int>(status)));
}

NppStreamContext context_of(Device& device) {
  cudaDeviceProp gpu{};
  check(cudaGetDeviceProperties(&gpu, 0), "cudaGetDeviceProperties");
  return {as_cuda(device).stream(),
          0,
          gpu.multiProcessorCount,
          gpu.maxThreadsPerMultiProcessor,
          gpu.maxThreadsPerBlock,
          gpu.sharedMemPerBlock,
          gpu.major,
          gpu.minor,
          cudaStreamNonBlocking};
}

}  // namespace

Result npp_split(const Results& results, Device& device, const DeviceFrame& frame, const HostImage<u8>& red) {
  Buffer<u8> planes(device, {frame.size.width, frame.size.height, 3});
  const std::array starts{planes.view().row(0, 0), planes.view().row(0, 1), planes.view().row(0, 2)};
  const NppStreamContext context = context_of(device);
  const double time = gpu_median_us(results, device, [&] {
    check_npp(nppiCopy_8u_C3P3R_Ctx(frame.samples<u8>().data, static_cast<int>(frame.bytes.pitch),
                                    starts.data(), static_cast<int>(planes.view().pitch),
                                    {frame.size.width, frame.size.height}, context),
              "nppiCopy_8u_C3P3R");
  });
  return {"peer/npp/", time, download_image(device, planes.view().slice(2)) == red};
}

Result npp_label(const Results& results, Device& device, const HostImage<u8>& mask, u32 regions) {
  const NppiSize size{mask.size.width, mask.size.height};
  const int pixels = size.width * size.height;
  int label_bytes = 0;
  int compress_bytes = 0;
  check_npp(nppiLabelMarkersUFGetBufferSize_32u_C1R(size, &label_bytes), "nppiLabelMarkersUFGetBufferSize");
  check_npp(nppiCompressMarkerLabelsGetBufferSize_32u_C1R(pixels, &compress_bytes),
            "nppiCompressMarkerLabelsGetBufferSize");
  Buffer<u8> keys(device);
  upload(device, keys, mask.view());
  Buffer<u8> scratch(device, {greater(label_bytes, compress_bytes)});
  Buffer<u32> labels(device, {pixels});
  const NppStreamContext context = context_of(device);
  const int label_pitch = size.width * static_cast<int>(sizeof(u32));
  int found = 0;
  const double time = gpu_median_us(results, device, [&] {
    check_npp(
        nppiLabelMarkersUF_8u32u_C1R_Ctx(keys.data(), static_cast<int>(keys.view().pitch), labels.data(),
                                         label_pitch, size, nppiNormInf, scratch.data(), context),
        "nppiLabelMarkersUF");
    check_npp(nppiCompressMarkerLabelsUF_32u_C1IR_Ctx(labels.data(), label_pitch, size, pixels, &found,
                                                      scratch.data(), context),
              "nppiCompressMarkerLabelsUF");
  });
  return {"peer/npp/", time, static_cast<u32>(found) == regions,
          fmt::format("{} of {} regions", found, regions)};
}

}  // namespace voxscope::bench
