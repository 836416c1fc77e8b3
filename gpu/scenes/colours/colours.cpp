#include <optional>
#include <tuple>

#include "core/frames/history.hpp"
#include "gpu/scenes/colours/look.hpp"
#include "gpu/scenes/scene.hpp"
#include "gpu/segment/modes.hpp"

namespace voxscope {
namespace {

// Across the grey diagonal, along which most colours lie.
constexpr float kCubeYaw = 32;
constexpr float kCubePitch = 20;

/// The one label whose colours are lit, 0 for those of every segment, or nothing for all colours.
std::optional<u32> selection_of(const SceneInput& input) {
  const SegmentSettings& segments = input.settings().segments;
  const ModeInfo& mode = mode_of(input.settings(), input.frame.input().frames);
  const bool selects_all = mode.covers_frame || (mode.reads("class") && segments.classes.empty());
  if (selects_all && input.highlight.segment == 0) return std::nullopt;
  return input.highlight.segment;
}

/// The frame's 3D histogram.
class Colours final : public SceneOf<ColourVoxels> {
 public:
  using SceneOf::SceneOf;

  void keep_up(const SceneInput& input) override {
    if (selection_of(input)) input.frame.keep_up_segments();
    if (input.settings().colours.persistence > 0) {
      bins(input);
    } else {
      lives_.step(input.frame.moment(), {}, device_);
    }
  }

 private:
  const Stamped<ColourVoxels>& update(const SceneInput& input) override {
    const Stamped<CountColours>& counted = bins(input);
    const Stamped<ColourVoxels>& made = look_.get(counted.stamp, [&] {
      const ColourCube cube = counted.cube;
      const Size3 size{cube.side, cube.side, cube.side};
      ColourVoxels voxels{builder_.build(size, ColoursShape{cube, counted.filled, counted.filled}),
                          {.size = size, .z_up = true, .home_yaw = kCubeYaw, .home_pitch = kCubePitch},
                          cube};
      if (counted.selected != nullptr)
        voxels.selected = selected_builder_.build(size, ColoursShape{cube, counted.filled, counted.selected});
      return voxels;
    });
    if (counted.selected != nullptr) demands.push_back(selected_builder_.demand());
    return made;
  }

  const Stamped<CountColours>& bins(const SceneInput& input) {
    CurrentFrame& frame = input.frame;
    const ColoursSettings& settings = input.settings().colours;
    const std::optional<u32> selection = selection_of(input);
    const Stamp source = selection ? frame.segments().stamp : frame.planes().stamp;
    return bins_.get(source, settings, selection, input.reduction, [&] {
      const ColourCube cube{settings.space, greater(kBrickSide, settings.bins / input.reduction)};
      const auto leaves = static_cast<int>(cube.leaves().count());
      const auto zeroed = [](auto& buffer, int count) {
        buffer.resize(Size3{count});
        buffer.clear();
        return buffer.data();
      };
      const Channels& channels = *frame.planes().channels;
      const CountColours count{channels.shown(),
                               channels.colour_tables(),
                               cube,
                               static_cast<u32>(settings.min_count),
                               zeroed(counts_, settings.min_count > 1 ? 64 * leaves : 0),
                               zeroed(filled_, leaves),
                               zeroed(selected_, selection ? leaves : 0),
                               selection ? frame.segments().map.labels : DeviceView<const u32>{},
                               selection.value_or(0)};
      for_each(device_, kernels::kColoursCount, extent_of(channels.size()), count, count.planes.bytes());
      if (settings.persistence > 0) persist(frame, cube, settings.persistence);
      return count;
    });
  }

  void persist(CurrentFrame& frame, ColourCube cube, int persistence) {
    const auto leaves = static_cast<int>(cube.leaves().count());
    const auto step = lives_.step(frame.moment(), {frame.planes().layout, cube.space, cube.side}, device_);
    step.now.resize(Size3{64 * leaves});
    for_each(device_, kernels::kColoursAge, {leaves},
             PersistColours{filled_.data(), step.before != nullptr ? step.before->data() : nullptr,
                            step.now.data(), persistence, static_cast<int>(lesser<i64>(step.elapsed, 256))},
             2 * step.now.bytes());
  }

  void describe(ScenePick& pick) const override { pick.colour = voxels_.cube.colour_in(pick.voxel); }

  Buffer<u32> counts_{device_};
  Buffer<u64> filled_{device_}, selected_{device_};
  OctreeBuilder selected_builder_{device_};
  History<Buffer<u8>, std::tuple<FrameLayout, ColourSpace, int>> lives_;  ///< The key is empty while off.
  Cached<CountColours, Stamp, ColoursSettings, std::optional<u32>, int> bins_;
  Cached<ColourVoxels, Stamp> look_;
};

}  // namespace

SceneKind colours_scene() {
  return {{{.settings = {"space", "bins", "min-count", "persistence"},
            .empty_cause = "No colour has enough pixels",
            .empty_remedy = "Lower the minimum count in the Scene panel."},
           "The frame's colours as a 3D histogram, with the selected ones lit. Point at a voxel to see its "
           "pixels, or at a pixel to see its voxel."},
          make_scene<Colours>};
}

}  // namespace voxscope
