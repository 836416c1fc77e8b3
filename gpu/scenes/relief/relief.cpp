#include "gpu/scenes/relief/look.hpp"
#include "gpu/scenes/scene.hpp"

namespace voxscope {
namespace {

// Nearly face on, so that people know themselves, and far enough round to show the depth.
constexpr float kReliefYaw = 16;
constexpr float kReliefPitch = -14;
constexpr int kHighest = 2047;
constexpr float kSoftenUnits = 640;

bool uses_segments(const ReliefSettings& settings) {
  return settings.height == HeightSource::Segment || settings.colour == ReliefColour::Segment;
}

/// The frame as a surface of voxels, a column per pixel.
class Relief final : public SceneOf<ReliefVoxels> {
 public:
  using SceneOf::SceneOf;

  void keep_up(const SceneInput& input) override {
    if (uses_segments(input.settings().relief)) input.frame.keep_up_segments();
  }

 private:
  /// The voxels that the columns fill.
  struct Columns {
    CubeGrid grid;
    Size3 size;
  };

  const Stamped<ReliefVoxels>& update(const SceneInput& input) override {
    CurrentFrame& frame = input.frame;
    const ReliefSettings& settings = input.settings().relief;
    const std::optional<int>& cubes = input.settings().cubes;
    const auto stamp_if = [&](bool segmented) {
      return segmented ? frame.segments().stamp : frame.planes().stamp;
    };
    const auto& columns = columns_made_.get(stamp_if(uses_segments(settings)), settings, cubes,
                                            input.reduction, [&] { return make_columns(input); });
    ReliefSettings shape = settings;
    shape.colour = {};
    const Octree& octree = tree_.get(
        stamp_if(settings.height == HeightSource::Segment), shape, cubes, input.reduction,
        [&] { return builder_.build(columns.size, ReliefShape{columns_.view(), extents_.view()}); });

    const bool marks_segment = input.highlight.segment != 0;
    return look_.get(columns.stamp, stamp_if(marks_segment), [&] {
      return ReliefVoxels{octree,
                          {.size = columns.size, .home_yaw = kReliefYaw, .home_pitch = kReliefPitch},
                          columns.grid,
                          levels_.sampler(),
                          paint_.sampler(),
                          coarse_paint_.sampler(),
                          marks_segment ? frame.segments().map.labels : DeviceView<const u32>{}};
    });
  }

  Columns make_columns(const SceneInput& input) {
    CurrentFrame& frame = input.frame;
    const ReliefSettings& settings = input.settings().relief;
    const Channels& channels = *frame.planes().channels;
    const Channels& heights =
        settings.height == HeightSource::Depth ? *frame.depth_planes().channels : channels;
    const SegmentMap segments = uses_segments(settings) ? frame.segments().map : SegmentMap{};

    const std::optional<int>& cubes = input.settings().cubes;
    const CubeGrid grid =
        CubeGrid::of(channels.size(), cubes.value_or(channels.size().width), input.reduction);
    const Size2 size = grid.size;
    const Size2 leaves{divide_up(size.width, kLeafSide), divide_up(size.height, kLeafSide)};
    const auto longer_side = static_cast<float>(greater(size.width, size.height));
    const int top = lesser(kHighest, static_cast<int>(std::lround(settings.depth / 100 * longer_side)));
    levels_.resize(size);
    paint_.resize(size);
    coarse_paint_.resize(leaves);
    extents_.resize(leaves);
    columns_.resize(Size2{leaves.width * kLeafSide, leaves.height * kLeafSide});

    heights.with_stored([&]<class T>(Planes<const T> stored) {
      const auto sample = [&]<bool kAverages>(std::bool_constant<kAverages>) {
        for_each(device_, kernels::kReliefHeights, in_spans(size, SampleFrame<T, kAverages>::kSpan),
                 SampleFrame<T, kAverages>{grid, stored, heights.white(), channels.sampler(), segments,
                                           settings.height, settings.colour, settings.invert, levels_.view(),
                                           paint_.view()},
                 stored.bytes() + size.area() * (sizeof(u16) + sizeof(Rgba)));
      };
      cubes ? sample(std::true_type{}) : sample(std::false_type{});
    });
    soften(static_cast<int>(std::lround(static_cast<float>(settings.soften) * longer_side / kSoftenUnits)));
    for_each(device_, kernels::kReliefColumns, extent_of(leaves),
             MakeColumns{levels_.view(), paint_.view(), static_cast<u32>(top), columns_.view(),
                         extents_.view(), coarse_paint_.view()},
             size.area() * (sizeof(u16) + sizeof(Rgba) + sizeof(Column)));
    return {grid, {size.width, size.height, top + 1}};
  }

  void soften(int radius) {
    if (radius == 0) return;
    const Size2 size = levels_.view().size();
    const std::size_t bytes = 2 * size.area() * sizeof(u16);
    half_softened_.resize(size);
    for_each(device_, kernels::kReliefSoften, in_spans(size, SoftenLevels::kSpan),
             SoftenLevels{levels_.view(), half_softened_.view(), radius, true}, bytes);
    for_each(device_, kernels::kReliefSoften, {size.width, divide_up(size.height, SoftenLevels::kSpan)},
             SoftenLevels{half_softened_.view(), levels_.view(), radius, false}, bytes);
  }

  void describe(ScenePick& pick) const override {
    pick.pixel = voxels_.grid.corner(pick.voxel.x, pick.voxel.y);
  }

  Texture<u16> levels_{device_};
  Buffer<u16> half_softened_{device_};
  Texture<Rgba> paint_{device_}, coarse_paint_{device_};
  Buffer<Column> columns_{device_}, extents_{device_};
  Cached<Columns, Stamp, ReliefSettings, std::optional<int>, int> columns_made_;
  Cached<Octree, Stamp, ReliefSettings, std::optional<int>, int> tree_;
  Cached<ReliefVoxels, Stamp, Stamp> look_;
};

}  // namespace

SceneKind relief_scene() {
  SceneInfo info{{.settings = {"height", "relief-colour", "relief-depth", "soften", "invert-height", "cubes"},
                  .empty_cause = "The relief has no height",
                  .empty_remedy = "Choose another source of height in the Scene panel."},
                 "Every pixel of the frame as a column of voxels."};
  info.has_front = true;
  return {info, make_scene<Relief>};
}

}  // namespace voxscope
