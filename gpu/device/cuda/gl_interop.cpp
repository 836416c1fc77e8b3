#include <utility>

#include "gpu/device/cuda/services.hpp"

#include "gpu/device/cuda/cuda_device.hpp"

// The toolkit's own declaration needs the OpenGL headers, which nothing else in gpu/ does.
// NOLINTNEXTLINE(readability-identifier-naming): CUDA's name
extern "C" cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource** resource, unsigned buffer,
                                                    unsigned flags);

namespace voxscope {
namespace {

constexpr std::string_view kStage = "present";

class CudaGlBuffer final : public SharedGlBuffer {
 public:
  CudaGlBuffer(CudaDevice& device, unsigned buffer) : device_(device) {
    cudaGraphicsResource_t resource = nullptr;
    const cudaError_t status =
        cudaGraphicsGLRegisterBuffer(&resource, buffer, cudaGraphicsRegisterFlagsWriteDiscard);
    // Drivers answer an OpenGL context of another vendor with an error that says nothing.
    check(status == cudaErrorUnknown ? cudaErrorInvalidGraphicsContext : status,
          "cudaGraphicsGLRegisterBuffer", kStage);
    resource_.reset(resource);
  }

  ~CudaGlBuffer() override {
    try {
      CudaGlBuffer::unmap();
    } catch (const DeviceError& error) {
      device_.launches().add_problem(error.problem());
    }
  }
  CudaGlBuffer(const CudaGlBuffer&) = delete;
  CudaGlBuffer& operator=(const CudaGlBuffer&) = delete;

  DeviceView<Rgba> map(Size2 size) override {
    cudaGraphicsResource_t resource = resource_.get();
    if (!mapped_)
      check(cudaGraphicsMapResources(1, &resource, device_.stream()), "cudaGraphicsMapResources", kStage);
    mapped_ = true;
    void* pixels = nullptr;
    std::size_t bytes = 0;
    check(cudaGraphicsResourceGetMappedPointer(&pixels, &bytes, resource),
          "cudaGraphicsResourceGetMappedPointer", kStage);
    if (bytes < size.area() * sizeof(Rgba))
      throw Error("the pixel buffer is smaller than the picture to be drawn in it");
    return {static_cast<Rgba*>(pixels), extent_of(size), size.width * sizeof(Rgba)};
  }

  void unmap() override {
    if (!std::exchange(mapped_, false)) return;
    cudaGraphicsResource_t resource = resource_.get();
    check(cudaGraphicsUnmapResources(1, &resource, device_.stream()), "cudaGraphicsUnmapResources", kStage);
  }

 private:
  CudaDevice& device_;
  CudaOwner<cudaGraphicsResource_t, cudaGraphicsUnregisterResource> resource_;
  bool mapped_ = false;
};

}  // namespace

std::unique_ptr<SharedGlBuffer> share_with_cuda(Device& device, unsigned buffer) {
  return std::make_unique<CudaGlBuffer>(as_cuda(device), buffer);
}

}  // namespace voxscope
