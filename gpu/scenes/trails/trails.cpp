#include "gpu/scenes/scene.hpp"
#include "gpu/scenes/trails/look.hpp"
#include "gpu/voxels/slice_history.hpp"

namespace voxscope {
namespace {

/// The bound on the cells on show.
constexpr std::size_t kMostCells = 24'000'000;
constexpr float kLengthInWidths = 1.25F;
constexpr float kTrailsYaw = 52;
constexpr float kTrailsPitch = 18;

Size3 cells_of(Size2 frame, int step, int length) {
  return {divide_up(frame.width, step), divide_up(frame.height, step), length};
}

struct TrailStore {
  explicit TrailStore(Device& device) : colours(device), tracks(device), layers(device) {}

  Buffer<CellColour> colours;
  Buffer<u32> tracks;
  Buffer<u16> layers;
};

/// The latest frames' segments, stacked in x, y and time.
class Trails final : public SceneOf<TrailVoxels> {
 public:
  using SceneOf::SceneOf;

  void keep_up(const SceneInput& input) override { slices(input); }

 private:
  struct Slices {
    const TrailStore* store;
    SliceRing ring;
    int step;
  };

  const Stamped<TrailVoxels>& update(const SceneInput& input) override {
    const TrailsSettings& settings = input.settings().trails;
    const Channels& channels = *input.frame.planes().channels;
    const Stamped<Slices>& recorded = slices(input);
    const TrailStore& store = *recorded.store;
    const Size3 size = cells_of(channels.size(), recorded.step, settings.length);
    const Octree& octree = tree_.get(recorded.stamp, [&] {
      return builder_.build(size, TrailsShape{store.layers.view(), recorded.ring});
    });
    report.frames_along_z = settings.length;
    return look_.get(recorded.stamp, settings.colour, [&] {
      const float frame_depth =
          kLengthInWidths * static_cast<float>(greater(size.x, size.y)) / static_cast<float>(size.z);
      return TrailVoxels{
          octree,
          {.size = size, .spacing = {1, 1, frame_depth}, .home_yaw = kTrailsYaw, .home_pitch = kTrailsPitch},
          recorded.ring,
          store.colours.view(),
          store.tracks.view(),
          settings.colour,
          channels.sampler(),
          recorded.step};
    });
  }

  const Stamped<Slices>& slices(const SceneInput& input) {
    CurrentFrame& frame = input.frame;
    const int length = input.settings().trails.length;
    return slices_.get(frame.segments().stamp, frame.tracks().stamp, length, input.reduction,
                       [&] { return record(frame, length, input.reduction); });
  }

  Slices record(CurrentFrame& frame, int length, int reduction) {
    const FrameLayout& layout = frame.planes().layout;
    int step = 1;
    while (cells_of(layout.size, step, length).count() > kMostCells) ++step;
    step *= reduction;
    const std::size_t slice_bytes =
        cells_of(layout.size, step, 1).count() * (sizeof(CellColour) + sizeof(u32));
    const auto [store, ring, missing] =
        history_.step(device_, frame.moment(), {layout, step, length, slice_bytes});

    const Size3 size = cells_of(layout.size, step, ring.capacity);
    store.colours.resize(size);
    store.tracks.resize(size);
    store.layers.resize(Size3{divide_up(size.x, kLeafSide), divide_up(size.y, kLeafSide), size.z});
    for (int age = 1; age <= missing; ++age)
      fill_bytes(device_, store.layers.view().slice(ring.slice_aged(age)), 0);

    const DeviceView<CellColour> colours = store.colours.view().slice(ring.newest);
    const DeviceView<u16> layers = store.layers.view().slice(ring.newest);
    for_each(device_, kernels::kTrailsSlice, colours.extent,
             RecordCell{frame.segments().map, frame.tracks(), step, colours,
                        store.tracks.view().slice(ring.newest)},
             layout.size.area() * sizeof(u32));
    for_each(device_, kernels::kTrailsSlice, layers.extent, RecordLayer{colours, layers});
    return {&store, ring, step};
  }

  void describe(ScenePick& pick) const override {
    pick.track = download_one(
        device_, voxels_.tracks.row(pick.voxel.y, voxels_.slice_at(pick.voxel.z)) + pick.voxel.x);
  }

  SliceHistory<TrailStore> history_;
  Cached<Slices, Stamp, Stamp, int, int> slices_;
  Cached<Octree, Stamp> tree_;
  Cached<TrailVoxels, Stamp, TrailColour> look_;
};

}  // namespace

SceneKind trails_scene() {
  SceneInfo info{
      {.settings = {"trail-length", "trail-colour"}},
      "The latest frames stacked in time, so that each object draws a tube. Choose what counts as an "
      "object in the Segments panel."};
  info.needs_tracks = true;
  info.readable_mode = SegmentMode::Motion;
  info.frames_held = [](const Settings& settings) { return settings.trails.length; };
  return {info, make_scene<Trails>};
}

}  // namespace voxscope
