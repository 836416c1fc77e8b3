#include "gpu/voxels/relief_scene.hpp"

namespace voxscope {
namespace {

// Nearly face on, so that people know themselves, and far enough round to show the depth.
constexpr float kHomeYaw = 16;
constexpr float kHomePitch = -14;
constexpr int kHighest = 2047;
constexpr float kSoftenUnits = 640;

}  // namespace

ReliefScene::ReliefScene(Device& device)
    : device_(device),
      levels_(device),
      half_softened_(device),
      paint_(device),
      coarse_paint_(device),
      columns_(device),
      extents_(device) {}

void ReliefScene::soften(int radius) {
  if (radius == 0) return;
  const Size2 size = levels_.view().size();
  const std::size_t bytes = 2 * size.area() * sizeof(u16);
  half_softened_.resize(size);
  for_each(device_, kernels::kReliefSoften, in_spans(size, SoftenLevels::kSpan),
           SoftenLevels{levels_.view(), half_softened_.view(), radius, true}, bytes);
  for_each(device_, kernels::kReliefSoften, {size.width, divide_up(size.height, SoftenLevels::kSpan)},
           SoftenLevels{half_softened_.view(), levels_.view(), radius, false}, bytes);
}

ReliefVoxels ReliefScene::build(OctreeBuilder& builder, const SceneInput& input,
                                const ReliefSettings& settings) {
  const Channels& channels = input.channels;
  const ColumnPixels pixels{channels.size(), input.reduction};
  const Size2 size{divide_up(pixels.frame.width, pixels.step), divide_up(pixels.frame.height, pixels.step)};
  const Size2 leaves{divide_up(size.width, kLeafSide), divide_up(size.height, kLeafSide)};
  const auto longer_side = static_cast<float>(greater(size.width, size.height));
  const int top = lesser(kHighest, static_cast<int>(std::lround(settings.depth / 100 * longer_side)));
  levels_.resize(size);
  paint_.resize(size);
  coarse_paint_.resize(leaves);
  extents_.resize(leaves);
  columns_.resize(Size2{leaves.width * kLeafSide, leaves.height * kLeafSide});

  channels.with_stored([&]<class T>(Planes<const T> stored) {
    for_each(device_, kernels::kReliefHeights, extent_of(size),
             SampleFrame<T>{pixels, stored, channels.white(), channels.sampler(), input.segments,
                            settings.height, settings.colour, levels_.view(), paint_.view()},
             stored.bytes() + size.area() * (sizeof(u16) + sizeof(Rgba)));
  });
  soften(static_cast<int>(std::lround(static_cast<float>(settings.soften) * longer_side / kSoftenUnits)));
  for_each(device_, kernels::kReliefColumns, extent_of(leaves),
           MakeColumns{levels_.view(), paint_.view(), static_cast<u32>(top), columns_.view(), extents_.view(),
                       coarse_paint_.view()},
           size.area() * (sizeof(u16) + sizeof(Rgba) + sizeof(Column)));

  const Size3 voxels{size.width, size.height, top + 1};
  return {builder.build(voxels, ReliefShape{columns_.view(), extents_.view()}),
          {.size = voxels, .home_yaw = kHomeYaw, .home_pitch = kHomePitch},
          pixels,
          levels_.sampler(),
          paint_.sampler(),
          coarse_paint_.sampler(),
          input.segments.labels};
}

}  // namespace voxscope
