#include "gpu/segment/foreground/figure_finder.hpp"

#include "gpu/device/histogram.hpp"
#include "gpu/segment/foreground/outline.hpp"

namespace voxscope::foreground {
namespace {

constexpr int kCells = 160 * 120;
constexpr int kCutSteps = 40;
static_assert(kCutSteps % 2 == 0, "the last step writes the state");
/// Each round learns the colours from the cut before. Later frames need one.
constexpr int kStartRounds = 5;

/// Kernels never write a field's margin, so it stays zero.
void resize_field(Buffer<std::int16_t>& field, Size2 cells, int layers) {
  if (field.resize(Field<std::int16_t>::extent_for(cells, layers))) field.clear();
}

}  // namespace

void FigureFinder::record(Planes<const u8> frame) { shrink(frame, recording_); }

void FigureFinder::shrink(Planes<const u8> frame, Buffer<Triple>& colours) {
  side_ = side_for(frame.size(), kCells);
  cells_ = {divide_up(frame.size().width, side_), divide_up(frame.size().height, side_)};
  colours.resize(cells_);
  tones_.resize(cells_);
  for_each(device_, kShrink, extent_of(cells_), ShrinkFrame{frame, side_, colours.view(), tones_.view()},
           frame.bytes());
}

void FigureFinder::make_room(State& state, Size2 frame) {
  state.memory.resize(cells_);
  state.votes.resize(frame);
  resize_field(state.cut, cells_, kCutLayers);
  resize_field(spare_cut_, cells_, kCutLayers);
  // Grids of different widths can share an extent, and then the wider leaves bonds in the margin.
  if (expected_.resize(cells_)) costs_.release();
  resize_field(costs_, cells_, kCostLayers);
  looks_.resize(cells_);
  keys_.resize(cells_);
  zones_.resize(cells_);
  pieces_.resize(Size3{static_cast<int>(cells_.area()) + 1});
}

void FigureFinder::compare_with_scene(const State& before, State& state) {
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

void FigureFinder::cut(const State& before, State& state) {
  const DeviceView<const Memory> memory = state.memory.view();
  const Lighting* const lighting = state.lighting.data();
  histogram(device_, extent_of(cells_),
            BinTones{tones_.view(), expected_.view(), looks_.view(), memory, lighting}, palette_);
  for_each(device_, kWeigh, extent_of(cells_),
           WeighCell{tones_.view(), expected_.view(), memory, lighting, {palette_.data()}, {costs_.view()}});
  DeviceView<const std::int16_t> from = before.cut.view();
  for (int step = 0; step < kCutSteps; ++step) {
    const DeviceView<std::int16_t> to = (step % 2 == 0 ? spare_cut_ : state.cut).view();
    for_each(device_, kCut, in_spans(cells_, kCutSpan), StepCut{{costs_.view()}, {from}, {to}});
    from = to;
  }
}

void FigureFinder::keep_pieces(State& state, bool recorded) {
  for_each(device_, kSides, extent_of(cells_), KeySides{{state.cut.view()}, keys_.view()});
  const DeviceView<const u32> labels = components_.of_mask(keys_.view(), whole(cells_), 4).labels;
  pieces_.clear();
  for_each(device_, kTally, in_spans(cells_, TallyPieces::kSpan),
           TallyPieces{labels, keys_.view(), tones_.view(), expected_.view(), state.memory.view(),
                       state.lighting.data(), pieces_.data()});
  for_each(device_, kKeep, extent_of(cells_),
           KeepPieces{labels, keys_.view(), pieces_.data(), recorded, state.memory.view()});
}

void FigureFinder::start(State& state, bool recorded) {
  const auto start_from = [&](const Buffer<Triple>& scene) {
    for_each(device_, kStart, extent_of(cells_),
             StartCell{scene.view(), state.recorded, start_.memory.view(), start_.lighting.data()});
    compare_with_scene(start_, state);
  };
  start_.memory.resize(cells_);
  state.cut.clear();
  state.recorded = recorded;
  if (recorded) {
    start_from(recording_);
    // Another source may show another room.
    state.recorded = !download_one(device_, &state.lighting.data()->upset);
  }
  if (!state.recorded) start_from(colours_);
}

void FigureFinder::find(Planes<const u8> frame, const FaceFinder& find_faces, bool has_recording,
                        const State* before, State& state, DeviceView<u8> mask) {
  shrink(frame, colours_);
  make_room(state, frame.size());
  const bool starts = before == nullptr;
  if (starts) {
    start(state, has_recording);
  } else {
    state.recorded = before->recorded;
    compare_with_scene(*before, state);
  }
  const State& earlier = starts ? start_ : *before;
  const bool recorded = state.recorded;
  const Lighting* const lighting = state.lighting.data();
  // With a recording the whole scene is known, and faces have nothing to add.
  const Bodies bodies = state.search.advance(
      starts ? nullptr : &before->search, recorded ? FaceFinder{} : find_faces, frame, side_, device_, grey_);
  for_each(device_, kJudge, {bodies.count},
           JudgeFace{bodies, earlier.memory.view(), starts, verdicts_.data()});
  for_each(device_, kRecall, extent_of(cells_),
           RecallCell{colours_.view(), tones_.view(), earlier.memory.view(), lighting, bodies,
                      verdicts_.data(), recorded, state.memory.view(), looks_.view()});
  for (int round = 0; round < (starts ? kStartRounds : 1); ++round) {
    cut(starts ? state : earlier, state);
    keep_pieces(state, recorded);
  }
  for_each(device_, kLearn, extent_of(cells_),
           LearnScene{colours_.view(),
                      tones_.view(),
                      expected_.view(),
                      {costs_.view()},
                      lighting,
                      recorded,
                      state.search.began(),
                      state.memory.view(),
                      zones_.view()});
  const Size3 spans = in_spans(frame.size(), side_);
  for_each(device_, kVote, spans,
           VotePixels{frame, side_, colours_.view(), zones_.view(), earlier.votes.view(), state.votes.view()},
           frame.size().area());
  for_each(device_, kMask, spans, WriteMask{side_, zones_.view(), state.votes.view(), mask},
           frame.size().area());
}

}  // namespace voxscope::foreground
