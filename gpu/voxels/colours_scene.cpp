#include "gpu/voxels/colours_scene.hpp"

namespace voxscope {

// Across the grey diagonal, along which most colours lie.
constexpr float kHomeYaw = 32;
constexpr float kHomePitch = 20;

ColoursScene::ColoursScene(Device& device)
    : device_(device),
      counts_(device),
      filled_(device),
      selected_(device),
      lives_(device),
      selected_builder_(device) {}

ColourVoxels ColoursScene::build(OctreeBuilder& builder, const SceneInput& input,
                                 const ColoursSettings& settings, std::optional<u32> selection) {
  const ColourCube cube{settings.space, greater(kBrickSide, settings.bins / input.reduction)};
  const Size3 size{cube.side, cube.side, cube.side};
  const auto leaves = static_cast<int>(cube.leaves().count());
  const auto zeroed = [](auto& buffer, int count) {
    buffer.resize(Size3{count});
    buffer.clear();
    return buffer.data();
  };

  const Planes<const u8> planes = input.channels.shown();
  const CountColours count{planes,
                           input.channels.colour_tables(),
                           cube,
                           static_cast<u32>(settings.min_count),
                           zeroed(counts_, settings.min_count > 1 ? 64 * leaves : 0),
                           zeroed(filled_, leaves),
                           zeroed(selected_, selection ? leaves : 0),
                           input.segments.labels,
                           selection.value_or(0)};
  for_each(device_, kernels::kColoursCount, extent_of(planes.size()), count, planes.bytes());

  const bool resized = lives_.resize(Size3{settings.persistence > 0 ? 64 * leaves : 0});
  if (std::exchange(lives_space_, settings.space) != settings.space || resized) lives_.clear();
  if (settings.persistence > 0) {
    for_each(device_, kernels::kColoursAge, {leaves},
             PersistColours{count.filled, lives_.data(), settings.persistence, input.is_new_frame},
             2 * size.count());
  }

  return {
      builder.build(size, ColoursShape{cube, count.filled, count.filled}),
      {.size = size, .z_up = true, .home_yaw = kHomeYaw, .home_pitch = kHomePitch},
      cube,
      selection ? selected_builder_.build(size, ColoursShape{cube, count.filled, count.selected}) : Octree{}};
}

}  // namespace voxscope
