#pragma once

#include <memory>

#include "gpu/device/device.hpp"
#include "gpu/device/gl_interop.hpp"

// What portable code asks of CUDA. Only a CUDA build defines these, so calls stand under
// `if constexpr (kHasCuda)`.

namespace voxscope {

bool pin_memory(void* memory, std::size_t bytes);
void unpin_memory(void* memory) noexcept;

/// A bilinear, edge-clamped texture of unsigned channels, read as 0 to 1.
u64 create_texture(const void* texels, Size2 size, std::size_t pitch, int channels, int bits);
void destroy_texture(Device& device, u64 texture) noexcept;

std::unique_ptr<SharedGlBuffer> share_with_cuda(Device& device, unsigned buffer);

/// Copies to the host, and waits.
void fetch_from_gpu(const Transfer& rows);

/// The CUcontext that the engine works in, for a decoder to share. From now on waits sleep where they would
/// spin, since the decoder sets the pace.
void* context_for_decoder();

/// Waits for what the decoder has put on the default stream.
void wait_for_decoder();

}  // namespace voxscope
