#include "core/kernels.hpp"

namespace voxscope {

std::span<const Kernel* const> all_kernels() {
  using namespace kernels;
  // clang-format off
  static constexpr std::array kAll{
      &kClear,
      &kOctSums, &kOctMean, &kOct,
      &kExtremes, &kQuantise, &kSplit, &kNarrow,
      &kSmooth, &kSteady,
      &kHistogram, &kOtsu, &kThreshold, &kClasses, &kExposure, &kMotion, &kMorphology,
      &kLabelLinks, &kLabelTile, &kLabelSeams, &kLabelRoots, &kLabelWrite,
      &kMergeLooks, &kMergeChoose, &kMergeJoin, &kMergeGather,
      &kMeasureClear, &kMeasure, &kRenumber, &kRelabel, &kDescribe, &kPublish,
      &kReliefHeights, &kReliefSoften, &kReliefColumns,
      &kColoursCount, &kColoursAge, &kTrailsSlice, &kVolumeSlice, &kVolumeExtremes,
      &kOctreeBricks, &kOctreeSkips,
      &kRaycast, &kPicture, &kInspect};
  // clang-format on
  return kAll;
}

}  // namespace voxscope
