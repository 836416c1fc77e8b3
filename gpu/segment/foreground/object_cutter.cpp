#include "gpu/segment/foreground/object_cutter.hpp"

#include <algorithm>

#include "gpu/device/histogram.hpp"
#include "gpu/segment/foreground/evidence.hpp"
#include "gpu/segment/foreground/outline.hpp"
#include "gpu/segment/foreground/recording.hpp"

namespace voxscope::foreground {
namespace {

constexpr int kCells = 160 * 120;
constexpr int kCutSteps = 40;
static_assert(kCutSteps % 2 == 0, "the last step writes the state");
/// Later frames go on from the cut before, and need one.
constexpr int kStartRounds = 3;

/// Kernels never write a field's margin, so it stays zero.
void resize_field(Buffer<std::int16_t>& field, Size2 cells, int layers) {
  if (field.resize(Field<std::int16_t>::extent_for(cells, layers))) field.clear();
}

}  // namespace

void ObjectCutter::record(Planes<const u8> frame) {
  const Planes<u8> planes = recording_.resize(frame.size(), frame.grey());
  for (int channel = 0; channel < frame.count(); ++channel)
    copy(device_, planes.channel[channel], frame.channel[channel]);
}

void ObjectCutter::shrink(Planes<const u8> frame, Vec2i shift, Buffer<Triple>& colours) {
  colours.resize(cells_);
  for_each(device_, kShrink, extent_of(cells_),
           ShrinkFrame{frame, side_, shift, colours.view(), tones_.view()}, frame.bytes());
}

void ObjectCutter::make_room(State& state, Size2 frame) {
  side_ = greater(1, static_cast<int>(std::lround(std::sqrt(static_cast<double>(frame.area()) / kCells))));
  cells_ = {divide_up(frame.width, side_), divide_up(frame.height, side_)};
  tones_.resize(cells_);
  state.memory.resize(cells_);
  state.votes.resize(frame);
  resize_field(state.cut, cells_, kCutLayers);
  resize_field(spare_cut_, cells_, kCutLayers);
  // Grids of different widths can share an extent, and then the wider leaves bonds in the margin.
  if (expected_.resize(cells_)) costs_.release();
  resize_field(costs_, cells_, kCostLayers);
  covered_.resize(cells_);
  keys_.resize(cells_);
  zones_.resize(cells_);
  patches_.resize(Size3{static_cast<int>(cells_.area()) + 1});
  pieces_.resize(Size3{static_cast<int>(cells_.area()) + 1});
}

void ObjectCutter::compare_with_scene(const State& before, State& state) {
  const Size3 sampled{divide_up(cells_.width, kSampleStride), divide_up(cells_.height, kSampleStride)};
  const DeviceView<const Memory> memory = before.memory.view();
  Lighting* const lighting = state.lighting.data();
  histogram(device_, sampled, BinGains{colours_.view(), memory, before.lighting.data()}, median_bins_);
  for_each(device_, kGains, {3}, FindGains{median_bins_.data(), before.lighting.data(), lighting});
  for_each(device_, kExpect, extent_of(cells_), ExpectScene{memory, lighting, expected_.view()});
  histogram(device_, sampled, BinResiduals{tones_.view(), expected_.view(), memory, before.lighting.data()},
            median_bins_);
  for_each(
      device_, kNoise, {1},
      FindNoise{median_bins_.data(), static_cast<int>(sampled.count()), before.lighting.data(), lighting});
}

void ObjectCutter::cut(const State& before, State& state) {
  DeviceView<const std::int16_t> from = before.cut.view();
  for (int step = 0; step < kCutSteps; ++step) {
    const DeviceView<std::int16_t> to = (step % 2 == 0 ? spare_cut_ : state.cut).view();
    for_each(device_, kCut, in_spans(cells_, kCutSpan), StepCut{{costs_.view()}, {from}, {to}});
    from = to;
  }
}

void ObjectCutter::key_sides(const State& state) {
  const CellColours cells{colours_.view(), state.memory.view(), state.lighting.data()};
  const Field<const std::int16_t> sides{state.cut.view()};
  for_each(device_, kBright, extent_of(cells_), MarkBright{cells, sides, keys_.view()});
  const DeviceView<const u32> bright = components_.of_mask(keys_.view(), whole(cells_), 4).labels;
  patches_.clear();
  for_each(device_, kPatches, extent_of(cells_), TallyPatches{cells, sides, bright, patches_.data()});
  for_each(device_, kSides, extent_of(cells_),
           KeySides{sides, covered_.view(), bright, patches_.data(), keys_.view()});
}

void ObjectCutter::keep_pieces(State& state) {
  key_sides(state);
  const DeviceView<const u32> labels = components_.of_mask(keys_.view(), whole(cells_), 4).labels;
  pieces_.clear();
  for_each(device_, kTally, in_spans(cells_, TallyPieces::kSpan),
           TallyPieces{labels, keys_.view(), tones_.view(), expected_.view(), state.memory.view(),
                       state.lighting.data(), pieces_.data()});
  for_each(device_, kKeep, extent_of(cells_),
           KeepPieces{labels, keys_.view(), pieces_.data(), state.recorded, state.memory.view()});
}

Vec2i ObjectCutter::shift_of_recording(Planes<const u8> frame) {
  constexpr int kFirstReach = 12, kLaterReach = 2;
  Buffer<int> misfits(device_);
  Vec2i best;
  int unshifted = 0, least = 0;
  for (int step = divide_up(side_, 2), reach = kFirstReach;; step /= 2, reach = kLaterReach) {
    const int across = 2 * reach + 1;
    const Vec2i first{best.x - reach * step, best.y - reach * step};
    misfits.resize(Size2{across, across});
    for_each(device_, kShift, misfits.extent(),
             TryShift{frame.channel[1], recording_.view().channel[1], first, step, side_, misfits.view()});
    const std::vector<int> values = download(device_, misfits.view());
    if (reach == kFirstReach) unshifted = values[values.size() / 2];
    const auto index = static_cast<int>(std::ranges::min_element(values) - values.begin());
    best = {first.x + index % across * step, first.y + index / across * step};
    least = values[index];
    if (step == 1) break;
  }
  // Among so many shifts one always fits a little better by chance.
  return 10 * least < 9 * unshifted ? best : Vec2i{};
}

void ObjectCutter::start(Planes<const u8> frame, Recording recording, State& state) {
  const auto start_from = [&](Planes<const u8> scene, Vec2i shift) {
    const Vec2i lost{divide_up(magnitude(shift.x), side_), divide_up(magnitude(shift.y), side_)};
    const Rect known{shift.x < 0 ? lost.x : 0, shift.y < 0 ? lost.y : 0, cells_.width - lost.x,
                     cells_.height - lost.y};
    shrink(scene, shift, colours_);
    for_each(
        device_, kStart, extent_of(cells_),
        StartCell{colours_.view(), covered_.view(), known, start_.memory.view(), start_.lighting.data()});
    shrink(frame, {}, colours_);
    compare_with_scene(start_, state);
  };
  start_.memory.resize(cells_);
  state.cut.clear();
  state.recorded = recording != Recording::None;
  if (state.recorded) start_from(recording_.view(), shift_of_recording(frame));
  if (recording == Recording::IfAlike) state.recorded = !download_one(device_, &state.lighting.data()->upset);
  if (!state.recorded) start_from(frame, {});
}

void ObjectCutter::find(Planes<const u8> frame, DeviceView<const u8> people, Recording recording,
                        const State* before, State& state, DeviceView<u8> mask) {
  constexpr double kTicksPerSecond = 30, kMostTicks = 8;
  make_room(state, frame.size());
  for_each(device_, kCover, extent_of(cells_), CoverCell{people, side_, covered_.view()});
  const bool starts = before == nullptr;
  if (starts) {
    start(frame, recording, state);
  } else {
    state.recorded = before->recorded;
    shrink(frame, {}, colours_);
    compare_with_scene(*before, state);
  }
  const State& earlier = starts ? start_ : *before;
  const Lighting* const lighting = state.lighting.data();
  for_each(device_, kWeigh, extent_of(cells_),
           WeighCell{tones_.view(),
                     expected_.view(),
                     covered_.view(),
                     earlier.memory.view(),
                     lighting,
                     state.recorded,
                     state.memory.view(),
                     {costs_.view()}});
  for (int round = 0; round < (starts ? kStartRounds : 1); ++round) cut(starts ? state : earlier, state);
  keep_pieces(state);
  const double ticks =
      starts ? 1 : clamped((state.time_s - before->time_s) * kTicksPerSecond, 1.0, kMostTicks);
  for_each(device_, kLearn, extent_of(cells_),
           LearnScene{colours_.view(), tones_.view(), expected_.view(), lighting, state.recorded,
                      static_cast<int>(std::lround(ticks)), state.memory.view(), zones_.view()});
  const Size3 spans = in_spans(frame.size(), side_);
  for_each(device_, kVote, spans,
           VotePixels{frame, side_, colours_.view(), zones_.view(), earlier.votes.view(), state.votes.view()},
           frame.size().area());
  for_each(device_, kMask, spans, WriteMask{side_, zones_.view(), state.votes.view(), people, mask},
           frame.size().area());
}

}  // namespace voxscope::foreground
