#include "gpu/scenes/figures/look.hpp"
#include "gpu/scenes/figures/stage.hpp"
#include "gpu/scenes/scene.hpp"
#include "gpu/segment/modes.hpp"

namespace voxscope {
namespace {

constexpr int kUsualCubes = 160;
constexpr int kCubesForPeople = 256;  // Fingers need them.
constexpr float kFiguresYaw = 12;
constexpr float kFiguresPitch = 9;

Surroundings surroundings_of(const SceneInput& input) {
  const Settings& settings = input.settings();
  if (settings.figures.stage != Surroundings::Auto) return settings.figures.stage;
  if (input.is_export) return Surroundings::None;
  return settings.backdrop.empty() ? Surroundings::Room : Surroundings::Floor;
}

/// People as bodies and other segments as rounded solids, on a stage that is made of the rest of the frame.
class Figures final : public SceneOf<FigureVoxels> {
 public:
  using SceneOf::SceneOf;

  void keep_up(const SceneInput& input) override { settled(input); }

 private:
  const Stamped<FigureVoxels>& update(const SceneInput& input) override {
    const Stamped<FiguresShape>& figures = settled(input);
    const Surroundings around = surroundings_of(input);
    return built_.get(figures.stamp, around, [&] {
      FiguresShape shape = figures;
      shape.has_wall = around == Surroundings::Room, shape.has_floor = around != Surroundings::None;
      const SceneFrame frame{.size = shape.size(),
                             .z_up = true,
                             .home_yaw = kFiguresYaw,
                             .home_pitch = kFiguresPitch,
                             .upright = {{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}},
                             .focus = shape.framed()};
      device_.launches().use_lane(Lane::Right);  // Beside the bodies' colours, which the rays then need.
      const Octree octree = builder_.build(shape.size(), shape);
      device_.launches().use_lane(Lane::Both);
      return FigureVoxels{octree, frame, shape, stage_.sightings()};
    });
  }

  const Stamped<FiguresShape>& settled(const SceneInput& input) {
    CurrentFrame& frame = input.frame;
    const Settings& settings = input.settings();
    const ModeInfo& mode = mode_of(settings, frame.input().frames);
    const Stamped<People>* const people = frame.seeks_people() ? &frame.people(Landmarks::All) : nullptr;
    const int cubes = settings.cubes.value_or(mode.is_of_people ? kCubesForPeople : kUsualCubes);
    const float thickness = settings.figures.thickness.value_or(mode.thickness);
    return settled_.get(frame.segments().stamp, people != nullptr ? people->stamp : 0, cubes, thickness,
                        settings.figures, input.reduction, [&] {
                          const FramePlanes& planes = frame.planes();
                          FigureStage::Frame seen{
                              .grid = CubeGrid::of(planes.layout.size, cubes, input.reduction),
                              .planes = planes.channels->shown(),
                              .layout = planes.layout,
                              .moment = frame.moment(),
                              .labels = frame.segments().map.labels,
                              // Regions would make a patchwork of whoever a depth range cuts out.
                              .joins_all = mode.covers_frame && frame.has_depth() && settings.depth.range,
                              .thickness = thickness,
                              .stretch = thickness / mode.thickness,
                              .rains = settings.figures.rain,
                              .has_floor = settings.figures.stage != Surroundings::None};
                          if (people != nullptr) seen.people = people->slots, seen.keys = people->keys;
                          if (people != nullptr && frame.has_depth())
                            seen.metres = frame.depth().metres, seen.focal = frame.depth().pinhole.fx;
                          return stage_.run(seen);
                        });
  }

  void describe(ScenePick& pick) const override {
    const FigureVoxels::Part part = FigureVoxels::part_of(pick.voxel);
    if (part == FigureVoxels::Part::Floor) return;
    Buffer<Sighting> found(device_, {1});
    for_each(device_, kernels::kInspect, {1}, FindSighting{voxels_, pick.voxel, found.data()});
    const Sighting seen = download_one(device_, found.data());
    // The frame has no pixel of the wall behind a figure.
    if (part == FigureVoxels::Part::Figure || seen.figure.alpha == 0) pick.pixel = {seen.x, seen.y};
  }

  FigureStage stage_{device_};
  Cached<FiguresShape, Stamp, Stamp, int, float, FiguresSettings, int> settled_;
  Cached<FigureVoxels, Stamp, Surroundings> built_;
};

}  // namespace

SceneKind figures_scene() {
  SceneInfo info{{.settings = {"cubes", "thickness", "stage", "rain"}},
                 "People as bodies of cubes and other segments as rounded solids, before a wall in the "
                 "picture's colours. "
                 "Choose what counts as a figure in the Segments panel."};
  info.readable_mode = SegmentMode::Foreground;
  info.has_front = true;
  return {info, make_scene<Figures>};
}

}  // namespace voxscope
