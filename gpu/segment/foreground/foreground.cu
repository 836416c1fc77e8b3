#include "gpu/device/histogram.cuh"
#include "gpu/segment/foreground/evidence.hpp"
#include "gpu/segment/foreground/outline.hpp"
#include "gpu/segment/foreground/recording.hpp"

namespace voxscope {

template struct EachOnGpu<foreground::ShrinkFrame>;
template struct EachOnGpu<foreground::CoverCell>;
template struct EachOnGpu<foreground::StartCell>;
template struct EachOnGpu<foreground::FindGains>;
template struct EachOnGpu<foreground::ExpectScene>;
template struct EachOnGpu<foreground::FindNoise>;
template struct EachOnGpu<foreground::TryShift>;
template struct EachOnGpu<foreground::WeighCell>;
template struct EachOnGpu<foreground::StepCut>;
template struct EachOnGpu<foreground::MarkBright>;
template struct EachOnGpu<foreground::TallyPatches>;
template struct EachOnGpu<foreground::KeySides>;
template struct EachOnGpu<foreground::TallyPieces>;
template struct EachOnGpu<foreground::KeepPieces>;
template struct EachOnGpu<foreground::LearnScene>;
template struct EachOnGpu<foreground::VotePixels>;
template struct EachOnGpu<foreground::WriteMask>;
template struct HistogramOnGpu<foreground::BinGains>;
template struct HistogramOnGpu<foreground::BinResiduals>;

}  // namespace voxscope
