#include "gpu/scenes/figures/stage.hpp"

#include "gpu/device/for_each.hpp"

namespace voxscope {
namespace {

PersonKeys keys_of(const FigureStage::Frame& frame) {
  PersonKeys found;
  for (std::size_t slot = 0; slot < frame.people.size(); ++slot) {
    if (!bodies::has_usable_pose(frame.people[slot])) continue;
    const Vec2f nose = frame.people[slot][BodyPart::Pose][joint::kNose].pixel;
    found.keys = frame.keys;
    found.wanted |= 1U << slot;
    found.anchors.at(slot) = {clamped(bodies::whole_part(nose.x), 0, frame.grid.frame.width - 1),
                              clamped(bodies::whole_part(nose.y), 0, frame.grid.frame.height - 1)};
  }
  return found;
}

}  // namespace

std::size_t FigureStage::State::bytes() const {
  std::size_t sum = cells.bytes();
  for (const bodies::Body& body : bodies) sum += body.flesh->columns.bytes() + body.flesh->skins.bytes();
  return sum;
}

FiguresShape FigureStage::run(const Frame& frame) {
  const auto step = states_.step(frame.moment, {frame.layout, frame.grid.size}, device_);
  const State* before = step.before;
  const double since = before != nullptr ? frame.moment.time_s - before->time_s : 0;
  // Where the frames' own times do not advance, they are those of a usual camera.
  const float seconds = since > 0 ? static_cast<float>(lesser(since, 10.0)) : 1.0F / 30;
  step.now.time_s = frame.moment.time_s;

  const Size3 extent = extent_of(frame.grid.size);
  const int most_reach =
      greater(1, lesser(extent.x, extent.y) * greater(static_cast<int>(frame.thickness), 70) / 250);
  // An arm reaches much farther than any inflated outline.
  const int reach_of_arms =
      frame.people.empty() ? 0
                           : lesser(greater(extent.x, extent.y) * 5 / 8, lesser(extent.x, extent.y) * 9 / 8);
  FiguresShape shape{.most_reach = most_reach,
                     .depth = FiguresShape::kWall + greater(2 * most_reach, reach_of_arms)};

  const PersonKeys keys = keys_of(frame);
  const Size3 slices{extent.x, extent.y, 1 + bodies::kSheets * count_bits(keys.wanted)};
  step.now.cells.resize(extent);
  sightings_.resize(extent);
  regions_.resize(slices);
  nodes_.resize(slices);
  squares_.resize(slices);
  const DeviceView<const Cell> cells_before =
      before != nullptr ? before->cells.view() : DeviceView<const Cell>{};
  for_each(device_, kernels::kFiguresCells, extent,
           SightCube{frame.grid, frame.planes, frame.labels, frame.joins_all, cells_before, keys,
                     frame.metres, sightings_.view(), regions_.view()});

  const bodies::Troupe::Frame people{
      frame.grid,
      frame.planes,
      sightings_.view(),
      frame.people,
      frame.focal,
      seconds,
      {FiguresShape::kFloor, {FiguresShape::kWall, shape.depth}, frame.stretch}};
  troupe_.pose(people, before != nullptr ? before->bodies : std::span<const bodies::Body>(), step.now.bodies);
  troupe_.share_out(people, step.now.bodies, regions_.view());
  // Half a head that was rounded off would be a lens.
  inflate(device_, {regions_.view(), nodes_.view(), squares_.view(), bodies::Troupe::kHeadSlices});
  shape.cast = troupe_.finish(people, step.now.bodies, regions_.view(), squares_.view());

  for_each(device_, kernels::kFiguresSettle, extent,
           SettleCell{sightings_.view(), squares_.view(), frame.thickness / 100, most_reach,
                      static_cast<int>(1000 * seconds), cells_before, step.now.cells.view()});
  shape.cells = step.now.cells.view();
  return frame.rains ? rain_.fall_on(shape, step.now.bodies, frame.moment, frame.has_floor) : shape;
}

}  // namespace voxscope
