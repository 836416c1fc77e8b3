#include <limits>

#include "gpu/scenes/scene.hpp"
#include "gpu/scenes/volume/loaded_volume.hpp"
#include "gpu/scenes/volume/look.hpp"
#include "gpu/scenes/volume/orientation.hpp"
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

Volume stack_header(const Scalars& stack, const std::optional<PixelSize>& pixel_size) {
  Volume header{.size = stack.size, .is_picture_stack = true};
  if (pixel_size && pixel_size->sides.z > 0) return header.header(pixel_size);
  // Frames have no thickness, so a short stack is stretched until it can be seen from the side.
  header.spacing.z =
      clamped(0.6F * static_cast<float>(stack.size.x) / static_cast<float>(stack.size.z), 1.0F, 32.0F);
  if (pixel_size) header.spacing.y = static_cast<float>(pixel_size->sides.y / pixel_size->sides.x);
  return header;
}

/// A volume, or stacked frames, as a surface, a projection or a translucent body.
class VolumeScene final : public SceneOf<VolumeVoxels> {
 public:
  using SceneOf::SceneOf;

  void keep_up(const SceneInput& input) override {
    if (input.volume == nullptr) stacked(input);
  }

 private:
  struct Stored {
    const VolumeStore* store;
  };

  const Stamped<VolumeVoxels>& update(const SceneInput& input) override {
    const VolumeSettings& settings = input.settings().volume;
    const Stamped<Stored> source = input.volume != nullptr
                                       ? Stamped<Stored>{{&input.volume->store()}, input.volume->stamp()}
                                       : stacked(input);
    const VolumeStore& store = *(store_ = source.store);
    const Scalars& scalars = store.values();
    const VolumeSummary& summary = report.volume.emplace(
        input.volume != nullptr ? input.volume->summary(settings) : summary_of(source, settings));
    const Stamped<LabeledVolume> labeled =
        input.volume != nullptr ? input.volume->objects(input.settings()) : Stamped<LabeledVolume>{};

    const VoxelBox kept = clipped(scalars.size, settings.clip);
    const VolumeMode mode = summary.has_palette || labeled.objects ? VolumeMode::Surface : settings.mode;
    const float least = mode == VolumeMode::Surface
                            ? summary.threshold
                            : std::nextafter(summary.levels.low, std::numeric_limits<float>::max());
    // A loaded volume is uploaded once, but its tree is built again whenever the input is made stale.
    const Stamped<Octree>& octree =
        tree_.get(source.stamp, input.frame.stamp(), labeled.stamp, kept, least, [&] {
          return builder_.build(scalars.size, labeled.objects
                                                  ? VolumeShape{Scalars::of(labeled.labels), kept, 1}
                                                  : VolumeShape{scalars, kept, least});
        });
    const std::optional<PixelSize>& pixel_size = input.settings().measure.pixel_size;
    const std::shared_ptr<const Volume>& volume = input.frame.input().volume;
    header_ = volume ? volume->header(pixel_size) : stack_header(scalars, pixel_size);
    step_ = input.reduction;
    return look_.get(octree.stamp, settings, pixel_size, [&] {
      return VolumeVoxels{octree,           frame_of(header_, scalars.size),
                          scalars,          kept,
                          store.palette(),  mode,
                          summary.levels,   settings.colour_map,
                          settings.opacity, labeled.labels};
    });
  }

  const Stamped<VolumeSummary>& summary_of(const Stamped<Stored>& stack, const VolumeSettings& settings) {
    const int step = divide_up(stack.store->values().size.z, kSurveyedSlices);
    const auto& surveyed = surveyed_.get(stack.stamp, [&] { return survey_.of(*stack.store, step); });
    return summary_.get(surveyed.stamp, settings, [&] { return with_levels(surveyed, settings); });
  }

  const Stamped<Stored>& stacked(const SceneInput& input) {
    CurrentFrame& frame = input.frame;
    const int step = input.reduction;
    const Stamped<FramePlanes>& planes = frame.planes();
    const int most_slices = input.settings().volume.stack;
    return stored_.get(planes.stamp, most_slices, step, [&] {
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
    for_each(device_, kernels::kRaycast, pass.film.picture.extent,
             RaycastPixel<SeenThrough>{{voxels_}, pass});
  }

  void describe(ScenePick& pick) const override {
    const Scalars& scalars = voxels_.values;
    const std::size_t size = bytes_per_voxel(scalars.type);
    const std::byte* voxel = scalars.row<std::byte>(pick.voxel.y, pick.voxel.z) + pick.voxel.x * size;
    const auto bytes = download(device_, DeviceView<const std::byte>{voxel, {static_cast<int>(size)}, size});
    pick.value = Scalars{{bytes.data(), {1}, size}, {1}, scalars.type}({});
    if (voxels_.labels.data != nullptr)
      pick.track = download_one(device_, voxels_.labels.row(pick.voxel.y, pick.voxel.z) + pick.voxel.x);
    pick.position = header_.position_of(pick.voxel * step_);
  }

  std::optional<Volume> values() const override {
    Volume stack = store_->to_host();
    if (!header_.unit.empty()) stack.spacing = header_.spacing, stack.unit = header_.unit;
    return stack;
  }

  SliceHistory<VolumeStore> stack_;
  const VolumeStore* store_ = nullptr;  ///< The stack's, or the loaded volume's.
  Volume header_;
  int step_ = 1;
  Survey survey_{device_};
  Cached<Stored, Stamp, int, int> stored_;
  Cached<VolumeSummary, Stamp> surveyed_;
  Cached<VolumeSummary, Stamp, VolumeSettings> summary_;
  Cached<Octree, Stamp, Stamp, Stamp, VoxelBox, float> tree_;
  Cached<VolumeVoxels, Stamp, VolumeSettings, std::optional<PixelSize>> look_;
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
