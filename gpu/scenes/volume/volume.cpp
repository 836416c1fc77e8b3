#include <limits>

#include "gpu/scenes/scene.hpp"
#include "gpu/scenes/volume/look.hpp"
#include "gpu/scenes/volume/survey.hpp"
#include "gpu/voxels/slice_history.hpp"

namespace voxscope {
namespace {

constexpr std::size_t kMostStackBytes = std::size_t{1} << 31;
/// A live stack is surveyed every frame, so only about this many of its slices are.
constexpr int kSurveyedSlices = 8;

VoxelBox clipped(Size3 size, const std::array<Range<float>, 3>& clip) {
  const auto at = [&](int axis, float part) {
    return static_cast<int>(std::lround(clamped(part, 0.0F, 1.0F) * static_cast<float>(size.vec()[axis])));
  };
  const auto high = [&](int axis) { return at(axis, greater(clip[axis].low, clip[axis].high)); };
  return {{at(0, clip[0].low), at(1, clip[1].low), at(2, clip[2].low)}, {high(0), high(1), high(2)}};
}

/// A volume, or stacked frames, as a surface, a projection or a translucent body.
class VolumeScene final : public SceneOf<VolumeVoxels> {
 public:
  using SceneOf::SceneOf;

  void keep_up(const SceneInput& input) override {
    if (!input.frame.input().volume) stored(input);
  }

 private:
  struct Stored {
    const VolumeStore* store;
  };

  const Stamped<VolumeVoxels>& update(const SceneInput& input) override {
    const VolumeSettings& settings = input.settings().volume;
    const Stamped<Stored>& source = stored(input);
    const VolumeStore& store = *(store_ = source.store);
    const Scalars& scalars = store.values();
    const int step = input.frame.input().volume ? 1 : divide_up(scalars.size.z, kSurveyedSlices);
    const auto& surveyed = surveyed_.get(source.stamp, [&] { return survey_.of(store, step); });
    const VolumeSummary& summary = report.volume.emplace(summary_.get(surveyed.stamp, settings, [&] {
      VolumeSummary levelled = surveyed;
      choose_levels(levelled, settings);
      return levelled;
    }));

    const VoxelBox kept = clipped(scalars.size, settings.clip);
    const VolumeMode mode = summary.has_palette ? VolumeMode::Surface : settings.mode;
    const float least = mode == VolumeMode::Surface
                            ? summary.threshold
                            : std::nextafter(summary.levels.low, std::numeric_limits<float>::max());
    // A loaded volume is uploaded once, but its tree is built again whenever the input is made stale.
    const Stamped<Octree>& octree = tree_.get(source.stamp, input.frame.stamp(), kept, least, [&] {
      return builder_.build(scalars.size, VolumeShape{scalars, kept, least});
    });
    return look_.get(octree.stamp, settings, [&] {
      return VolumeVoxels{octree,         store.frame(),       scalars,         kept, store.palette(), mode,
                          summary.levels, settings.colour_map, settings.opacity};
    });
  }

  const Stamped<Stored>& stored(const SceneInput& input) {
    CurrentFrame& frame = input.frame;
    const int step = input.reduction;
    if (const std::shared_ptr<const Volume>& volume = frame.input().volume) {
      return stored_.get(frame.moment().stamp, 0, step, [&] {
        stack_ = {};
        loaded_.emplace(device_).load(*volume, step);
        return Stored{&*loaded_};
      });
    }
    const Stamped<FramePlanes>& planes = frame.planes();
    const int most_slices = input.settings().volume.stack;
    return stored_.get(planes.stamp, most_slices, step, [&] {
      loaded_.reset();
      const Size2 size{divide_up(planes.layout.size.width, step), divide_up(planes.layout.size.height, step)};
      const std::size_t slice_bytes = size.area() * bytes_per_voxel(stacked_type(planes));
      const auto length = static_cast<int>(lesser<std::size_t>(most_slices, kMostStackBytes / slice_bytes));
      const auto [store, ring, missing] =
          stack_.step(device_, frame.moment(), {planes.layout, step, length, slice_bytes});
      store.stack(planes, step, ring, missing);
      return Stored{&store};
    });
  }

  void raycast(const Pass& pass) const override {
    if (voxels_.mode == VolumeMode::Surface) return SceneOf::raycast(pass);
    for_each(device_, kernels::kRaycast, pass.target.extent, RaycastPixel<SeenThrough>{{voxels_}, pass});
  }

  void describe(ScenePick& pick) const override {
    const Scalars& scalars = voxels_.values;
    const std::size_t size = bytes_per_voxel(scalars.type);
    const std::byte* voxel = scalars.row<std::byte>(pick.voxel.y, pick.voxel.z) + pick.voxel.x * size;
    const auto bytes = download(device_, DeviceView<const std::byte>{voxel, {static_cast<int>(size)}, size});
    pick.value = Scalars{{bytes.data(), {1}, size}, {1}, scalars.type}({});
  }

  std::optional<Volume> values() const override { return store_->to_host(); }

  std::optional<VolumeStore> loaded_;
  SliceHistory<VolumeStore> stack_;
  const VolumeStore* store_ = nullptr;  ///< The one of those two that is on show.
  Survey survey_{device_};
  Cached<Stored, Stamp, int, int> stored_;
  Cached<VolumeSummary, Stamp> surveyed_;
  Cached<VolumeSummary, Stamp, VolumeSettings> summary_;
  Cached<Octree, Stamp, Stamp, VoxelBox, float> tree_;
  Cached<VolumeVoxels, Stamp, VolumeSettings> look_;
};

}  // namespace

SceneKind volume_scene() {
  SceneInfo info{{.settings = {"volume-mode", "volume-threshold", "levels", "colour-map", "opacity", "stack",
                               "clip-x", "clip-y", "clip-z"},
                  .empty_cause = "No voxel is solid",
                  .empty_remedy = "Lower the threshold, or open the clip planes, in the Scene panel."}};
  info.frames_held = [](const Settings& settings) { return settings.volume.stack; };
  return {info, make_scene<VolumeScene>};
}

}  // namespace voxscope
