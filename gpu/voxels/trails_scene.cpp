#include "gpu/voxels/trails_scene.hpp"

namespace voxscope {
namespace {

/// At 6 bytes a cell, the bound on the scene's memory.
constexpr std::size_t kMostCells = 24'000'000;
constexpr float kLengthInWidths = 1.25F;
constexpr float kHomeYaw = 52;
constexpr float kHomePitch = 18;

Size3 cells_of(Size2 frame, int step, int length) {
  return {divide_up(frame.width, step), divide_up(frame.height, step), length};
}

}  // namespace

TrailVoxels TrailsScene::build(OctreeBuilder& builder, const SceneInput& input,
                               const TrailsSettings& settings) {
  const Size2 frame = input.channels.size();
  int step = 1;
  while (cells_of(frame, step, settings.length).count() > kMostCells) ++step;
  step *= input.reduction;
  const Size3 size = cells_of(frame, step, settings.length);

  if (colours_.resize(size)) ring_ = {.capacity = settings.length};
  tracks_.resize(size);
  layers_.resize(Size3{divide_up(size.x, kLeafSide), divide_up(size.y, kLeafSide), size.z});
  if (input.is_new_frame || ring_.filled == 0) ring_.advance();

  const DeviceView<CellColour> colours = colours_.view().slice(ring_.newest);
  const DeviceView<u16> layers = layers_.view().slice(ring_.newest);
  for_each(device_, kernels::kTrailsSlice, colours.extent,
           RecordCell{input.segments, input.tracks, step, colours, tracks_.view().slice(ring_.newest)},
           frame.area() * sizeof(u32));
  for_each(device_, kernels::kTrailsSlice, layers.extent, RecordLayer{colours, layers});

  const float frame_depth =
      kLengthInWidths * static_cast<float>(greater(size.x, size.y)) / static_cast<float>(size.z);
  return {builder.build(size, TrailsShape{layers_.view(), ring_}),
          {.size = size, .spacing = {1, 1, frame_depth}, .home_yaw = kHomeYaw, .home_pitch = kHomePitch},
          ring_,
          colours_.view(),
          tracks_.view(),
          settings.colour,
          input.channels.sampler(),
          step};
}

}  // namespace voxscope
