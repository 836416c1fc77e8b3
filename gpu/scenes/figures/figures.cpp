#include <tuple>

#include "core/frames/history.hpp"
#include "gpu/scenes/figures/inflation.hpp"
#include "gpu/scenes/figures/look.hpp"
#include "gpu/scenes/scene.hpp"
#include "gpu/segment/modes.hpp"

namespace voxscope {
namespace {

constexpr int kUsualCubes = 160;
constexpr float kFiguresYaw = 12;
constexpr float kFiguresPitch = 9;
constexpr float kFiguresZoom = 1.25F;

/// The segments as rounded solids, on a stage that is made of the rest of the frame.
class Figures final : public SceneOf<FigureVoxels> {
 public:
  using SceneOf::SceneOf;

  void keep_up(const SceneInput& input) override { stage(input); }

 private:
  const Stamped<FigureVoxels>& update(const SceneInput& input) override {
    const Stamped<FiguresShape>& settled = stage(input);
    FiguresShape shape = settled;
    Surroundings around = input.settings().figures.stage;
    if (around == Surroundings::Auto)
      around = input.settings().backdrop.empty() ? Surroundings::Room : Surroundings::Floor;
    shape.has_wall = around == Surroundings::Room, shape.has_floor = around != Surroundings::None;
    return built_.get(settled.stamp, around, [&] {
      const SceneFrame frame{.size = shape.size(),
                             .home_yaw = kFiguresYaw,
                             .home_pitch = kFiguresPitch,
                             .home_zoom = kFiguresZoom};
      return FigureVoxels{builder_.build(shape.size(), shape), frame, shape, sightings_.view()};
    });
  }

  const Stamped<FiguresShape>& stage(const SceneInput& input) {
    CurrentFrame& frame = input.frame;
    const int cubes = input.settings().cubes.value_or(kUsualCubes);
    const ModeInfo& mode = info_of(input.settings().segments.mode);
    const float thickness = input.settings().figures.thickness.value_or(mode.thickness);
    // Regions would make a patchwork of whoever a depth range cuts out.
    const bool joins_all = mode.covers_frame && frame.has_depth() && input.settings().depth.range;
    return stage_.get(frame.segments().stamp, cubes, thickness, input.reduction, [&] {
      const FramePlanes& planes = frame.planes();
      const CubeGrid grid = CubeGrid::of(planes.layout.size, cubes, input.reduction);
      const Size3 extent = extent_of(grid.size);
      const auto step = cells_.step(frame.moment(), {planes.layout, grid.size}, device_);
      const DeviceView<const Cell> before =
          step.before != nullptr ? step.before->view() : DeviceView<const Cell>{};
      step.now.resize(extent);
      sightings_.resize(extent);
      nodes_.resize(extent);
      squares_.resize(extent);

      const int most_reach =
          greater(1, lesser(extent.x, extent.y) * greater(static_cast<int>(thickness), 70) / 250);
      for_each(device_, kernels::kFiguresCells, extent,
               SightCube{grid, planes.channels->shown(), frame.segments().map.labels, joins_all, before,
                         sightings_.view()});
      inflate(device_, Inflation::of(sightings_.view(), nodes_.view(), squares_.view()));
      for_each(device_, kernels::kFiguresSettle, extent,
               SettleCell{sightings_.view(), squares_.view(), thickness / 100, most_reach, before,
                          step.now.view()});
      return FiguresShape{step.now.view(), most_reach};
    });
  }

  void describe(ScenePick& pick) const override {
    const FigureVoxels::Part part = FigureVoxels::part_of(pick.voxel);
    if (part == FigureVoxels::Part::Floor) return;
    const Sighting seen =
        download_one(device_, sightings_.view().row(pick.voxel.y - FiguresShape::kFloor) + pick.voxel.x);
    // The frame has no pixel of the wall behind a figure.
    if (part == FigureVoxels::Part::Figure || seen.figure.alpha == 0) pick.pixel = {seen.x, seen.y};
  }

  History<Buffer<Cell>, std::tuple<FrameLayout, Size2>> cells_;
  Buffer<Sighting> sightings_{device_};
  Buffer<Inflation::Node> nodes_{device_};
  Buffer<int> squares_{device_};
  Cached<FiguresShape, Stamp, int, float, int> stage_;
  Cached<FigureVoxels, Stamp, Surroundings> built_;
};

}  // namespace

SceneKind figures_scene() {
  SceneInfo info{{.settings = {"cubes", "thickness", "stage"}},
                 "Each segment as a rounded solid of cubes, before a wall in the picture's colours. "
                 "Choose what counts as a figure in the Segments panel."};
  info.readable_mode = SegmentMode::Foreground;
  info.has_front = true;
  return {info, make_scene<Figures>};
}

}  // namespace voxscope
