#include "gpu/scenes/figures/rain/rain.hpp"

#include "gpu/device/for_each.hpp"
#include "gpu/scenes/figures/rain/meeting.hpp"

namespace voxscope::rain {
namespace {

const NamedKernel kMeetFigures{"rain.meet", "scene", kernels::kTile};
const NamedKernel kPlanMoves{"rain.plan", "scene", kernels::kTile};
const NamedKernel kGrantMoves{"rain.move", "scene", kernels::kTile};

/// Along the stage's longest side, so that drops look and fall alike whatever the number of cubes.
constexpr int kMostCells = 100;
constexpr float kSecondsToCrumble = 0.25F;  // Until then, someone who was lost may be found again.
static_assert(kMostCells * kMostCells * kMostCells < 1 << kCellBits);

}  // namespace

FiguresShape Rain::fall_on(FiguresShape stage, std::span<const bodies::Body> cast, const Moment& moment,
                           bool has_floor) {
  stage.rain = {.origin = {0, FiguresShape::kFloor, FiguresShape::kWall}};
  Vec3i cells = stage.size().vec() - stage.rain.origin;
  for (; greater(cells.x, greater(cells.y, cells.z)) > kMostCells; ++stage.rain.side_log2)
    cells = shifted(cells, 1);
  const Size3 extent{cells.x, cells.y, cells.z};
  if (extent.count() == 0) return stage;

  const auto step = states_.step(moment, stage.size(), device_);
  const State* before = step.before;
  State& now = step.now;
  // After a pause or a slow frame the rain goes on from where it was.
  constexpr double kTick = 1.0 / kTicksPerSecond;
  const double since =
      before != nullptr ? clamped(moment.time_s - before->time_s, 0.0, kMostTicksPerFrame * kTick) : 0;
  const int ticks = static_cast<int>(std::lround(since / kTick));
  now.time_s = moment.time_s - since + ticks * kTick;
  now.drops.resize(extent), solid_.resize(extent), plans_.resize(extent), bids_.resize(extent);
  if (before != nullptr) stage.rain.cells = before->drops.view();

  Field field{now.drops.view(), solid_.view(), plans_.view(),
              bids_.view(),     has_floor,     before != nullptr ? before->tick : 0};
  MeetFigures meeting{stage, 0, 0, field};
  now.crumbled.clear();
  stage.cast.count = 0;
  for (int index = 0; index < meeting.figures.cast.count; ++index) {
    const bodies::Body& body = cast[index];
    if (body.gone_s < kSecondsToCrumble) {
      stage.cast.bodies.at(stage.cast.count++) = meeting.figures.cast.bodies.at(index);
      continue;
    }
    meeting.leaving |= 1U << index;
    if (before != nullptr && std::ranges::count(before->crumbled, body.id) == 0)
      meeting.crumbling |= 1U << index;
    now.crumbled.push_back(body.id);
  }
  for_each(device_, kMeetFigures, extent, meeting);
  for (int tick = 0; tick < ticks; ++tick) {
    ++field.tick, ++field.round;
    for_each(device_, kPlanMoves, extent, PlanMove{field});
    for_each(device_, kGrantMoves, extent, GrantMove{field});
  }
  now.tick = field.tick;
  stage.rain.cells = now.drops.view();
  return stage;
}

}  // namespace voxscope::rain
