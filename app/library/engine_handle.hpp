#pragma once

#include "app/engine/engine.hpp"
#include "app/engine/platform.hpp"
#include "app/engine/setting_layers.hpp"
#include "app/library/boundary.hpp"
#include "app/library/caller_table.hpp"
#include "gpu/device/buffer.hpp"
#include "gpu/device/pinned_memory.hpp"
#include "gpu/device/recycler.hpp"

#include <memory>
#include <string>
#include <vector>

struct voxscope_engine {  // NOLINT(readability-identifier-naming): the C header names it
  explicit voxscope_engine(const voxscope::Preset& preset)
      : engine(preset, {.tuning_file = voxscope::tuning_file()}) {
    voxscope::Settings settings;
    layers.take_preset(settings, preset);
  }

  /// For the caller's arrays on the GPU. It is apart from the engine's device, which may change.
  std::unique_ptr<voxscope::Device> gpu;
  voxscope::Recycler<voxscope::Buffer<std::byte>> gpu_slots;
  voxscope::Engine engine;
  voxscope::SettingLayers layers;
  std::vector<std::shared_ptr<voxscope::PinnedMemory>> slots;  ///< For this frame's images and the next's.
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

/// The frame's segments that have rows, by their index. No call can wait for later frames, so a track has
/// none until it is long enough.
inline std::vector<u32> reported_segments(const FrameResult& result, const TrackSettings& settings) {
  std::vector<u32> reported;
  for (u32 index = 0; index < result.analysis->segments.size(); ++index)
    if (result.tracks->lengths[index] >= settings.least_length) reported.push_back(index);
  return reported;
}

/// Changes the settings through their layers, or on failure nothing. An Error of `change` is the caller's.
inline void change_settings(voxscope_engine* handle,
                            const std::function<void(Settings&, SettingLayers&)>& change) {
  Settings settings = engine_of(handle).settings();
  SettingLayers layers = handle->layers;
  argument([&] { change(settings, layers); });
  handle->engine.set_settings(settings);
  handle->layers = std::move(layers);
}

}  // namespace voxscope
