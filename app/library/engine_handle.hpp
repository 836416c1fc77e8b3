#pragma once

#include "app/engine/engine.hpp"
#include "app/engine/platform.hpp"
#include "app/library/boundary.hpp"
#include "app/library/caller_table.hpp"
#include "gpu/device/buffer.hpp"
#include "gpu/device/pinned_memory.hpp"
#include "gpu/device/recycler.hpp"

#include <array>
#include <memory>
#include <string>

struct voxscope_engine {  // NOLINT(readability-identifier-naming): the C header names it
  explicit voxscope_engine(const voxscope::Settings& settings)
      : engine(settings, {.tuning_file = voxscope::tuning_file()}) {}

  /// For the caller's arrays on the GPU. It is apart from the engine's device, which may change.
  std::unique_ptr<voxscope::Device> gpu;
  voxscope::Recycler<voxscope::Buffer<std::byte>> gpu_slots;
  voxscope::Engine engine;
  std::array<std::shared_ptr<voxscope::PinnedMemory>, 2> slots;  ///< The current frame's and the next one's.
  voxscope::FrameId next;
  std::string problems;
  voxscope::CallerTable table;
};

namespace voxscope {

inline Engine& engine_of(voxscope_engine* handle) { return given(handle, "engine")->engine; }

/// The frame's results under the present settings.
inline FrameResult measured(voxscope_engine* handle) {
  Engine& engine = engine_of(handle);
  if (engine.frames() == nullptr)
    throw StatusError(VOXSCOPE_NO_INPUT, "there is no frame; call voxscope_push_frame first");
  return engine.run({.tracks = true});
}

inline std::shared_ptr<PinnedMemory> free_slot(voxscope_engine& handle, std::size_t bytes) {
  std::shared_ptr<PinnedMemory>& slot = handle.slots[handle.slots[0].use_count() > 1 ? 1 : 0];
  if (slot.use_count() != 1 || slot->size() < bytes)
    slot = std::make_shared<PinnedMemory>(bytes, handle.engine.device().is_cuda());
  return slot;
}

}  // namespace voxscope
