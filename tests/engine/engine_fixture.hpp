#pragma once

#include <gmock/gmock.h>

#include "app/engine/engine.hpp"
#include "gpu/reference/patterns.hpp"
#include "tests/support/backends.hpp"

namespace voxscope::test {

constexpr Size2 kSquaresSize{96, 64};

template <class T>
FrameSet frames_of(const std::shared_ptr<HostImage<T>>& image, i64 index) {
  return {{patterns::frame_of(*image), image}, {.index = index}, static_cast<double>(index) / 30};
}

/// Two bright squares of 8x8 on black. One rises and one falls, so their labels swap after frame 9.
inline FrameSet squares(int index) {
  const auto image = std::make_shared<HostImage<u8>>(kSquaresSize);
  for (int y = 0; y < 8; ++y) {
    for (int x = 0; x < 8; ++x) {
      (*image)(10 + x, 5 + 2 * index + y) = 200;
      (*image)(70 + x, 43 - 2 * index + y) = 120;
    }
  }
  return frames_of(image, index);
}

/// A volume whose values fall off from its centre.
inline std::shared_ptr<const Volume> ball_volume(Size3 size) {
  Volume volume{.size = size};
  for (int z = 0; z < size.z; ++z) {
    for (int y = 0; y < size.y; ++y) {
      for (int x = 0; x < size.x; ++x) {
        const Vec3f from_centre =
            Vec3i{x, y, z}.as<float>() / size.vec().as<float>() - Vec3f{0.5F, 0.5F, 0.5F};
        volume.data.push_back(static_cast<std::byte>(255 * (1 - length(from_centre))));
      }
    }
  }
  return std::make_shared<const Volume>(std::move(volume));
}

inline Settings threshold_on(Backend backend) {
  Settings settings{.backend = backend == Backend::Cuda ? BackendChoice::Cuda : BackendChoice::Cpu};
  settings.segments.mode = SegmentMode::Threshold;
  settings.segments.range = {100, 255};
  return settings;
}

/// Runs `work` on the squares' frames from `first` to `last`, and returns the last one's result.
inline FrameResult play_squares(Engine& engine, int first, int last, const Work& work = {.tracks = true},
                                int reach = 0) {
  FrameResult result;
  for (int index = first; index <= last; ++index) {
    engine.push(squares(index), reach);
    result = engine.run(work);
  }
  return result;
}

inline HostImage<u32> labels_of(Engine& engine) {
  return engine.ask([](Pipeline& pipeline) { return pipeline.labels(); });
}
inline VoxelModel model_of(Engine& engine) {
  return engine.ask([](Pipeline& pipeline) { return pipeline.scene_model(); });
}

/// Changes the settings with `change`.
template <class Change>
void change_settings(Engine& engine, const Change& change) {
  Settings settings = engine.settings();
  change(settings);
  engine.set_settings(settings);
}

inline std::string problems_of(Engine& engine) { return engine.problems().report(engine.device().info()); }

}  // namespace voxscope::test
