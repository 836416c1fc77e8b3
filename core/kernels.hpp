#pragma once

#include <array>

#include "core/launch_shape.hpp"

// The kernels by the names that `--block`, tuning files and the Launches panel use.

namespace voxscope::kernels {

inline constexpr Size3 kLine{256};
inline constexpr Size3 kTile{32, 8};
/// For kernels whose warps work together on one row.
inline constexpr std::array<Size3, 5> kWarpRows{{{32, 1}, {32, 2}, {32, 4}, {32, 8}, {32, 16}}};
/// A labeling tile, in words of 32 pixels and in rows, and the threads that share each word.
inline constexpr std::array<Size3, 8> kLabelTiles{
    {{2, 32, 2}, {2, 32, 4}, {4, 16, 4}, {4, 32, 1}, {4, 32, 2}, {4, 32, 4}, {4, 64, 2}, {8, 32, 2}}};
inline constexpr std::array<Size3, 3> kWholeLines{{{128}, {256}, {512}}};
inline constexpr std::array<Size3, 1> kOneLine{kLine};

inline constexpr Kernel kClear{"clear", "clear", kLine};

inline constexpr Kernel kOctSums{"oct.sums", "oct", {64, 2}};
inline constexpr Kernel kOctMean{"oct.mean", "oct", {32}};
inline constexpr Kernel kOct{"oct", "oct", kLine, kOneLine};

inline constexpr Kernel kExtremes{"extremes", "split", kTile};
inline constexpr Kernel kQuantise{"quantise", "split", kTile};
inline constexpr Kernel kSplit{"split", "split", {64, 4}};
inline constexpr Kernel kNarrow{"narrow", "split", kTile};

inline constexpr Kernel kSmooth{"smooth", "filter", kTile};
inline constexpr Kernel kSteady{"steady", "filter", kTile};

inline constexpr Kernel kHistogram{"histogram", "mask", kLine, kWholeLines};
inline constexpr Kernel kOtsu{"otsu", "mask", {64}};
inline constexpr Kernel kThreshold{"threshold", "mask", kTile};
inline constexpr Kernel kClasses{"classes", "mask", kTile};
inline constexpr Kernel kExposure{"exposure", "mask", {32}};
inline constexpr Kernel kMotion{"motion", "mask", kTile};
inline constexpr Kernel kMorphology{"morphology", "mask", kTile};

inline constexpr Kernel kLabelLinks{"label.links", "label", {32, 4}};
inline constexpr Kernel kLabelTile{"label.tiles", "label", {4, 32, 2}, kLabelTiles};
inline constexpr Kernel kLabelSeams{"label.seams", "label", {128}};
inline constexpr Kernel kLabelRoots{"label.roots", "label", kLine, kOneLine};
inline constexpr Kernel kLabelWrite{"label.write", "label", kTile};

inline constexpr Kernel kMergeLooks{"merge.looks", "merge", kLine};
inline constexpr Kernel kMergeChoose{"merge.choose", "merge", kTile};
inline constexpr Kernel kMergeJoin{"merge.join", "merge", kLine};
inline constexpr Kernel kMergeGather{"merge.gather", "merge", kLine};

inline constexpr Kernel kMeasureClear{"measure.clear", "measure", kLine};
inline constexpr Kernel kMeasure{"measure", "measure", kTile, kWarpRows};
inline constexpr Kernel kRenumber{"renumber", "measure", kLine, kOneLine};
inline constexpr Kernel kRelabel{"relabel", "measure", kTile};
inline constexpr Kernel kDescribe{"describe", "measure", {128}};
inline constexpr Kernel kPublish{"publish", "measure", kLine};

inline constexpr Kernel kReliefHeights{"relief.heights", "scene", kTile};
inline constexpr Kernel kReliefSoften{"relief.soften", "scene", kTile};
inline constexpr Kernel kReliefColumns{"relief.columns", "scene", kTile};
inline constexpr Kernel kColoursCount{"colours.count", "scene", kTile};
inline constexpr Kernel kColoursAge{"colours.age", "scene", kLine};
inline constexpr Kernel kTrailsSlice{"trails.slice", "scene", kTile};
inline constexpr Kernel kVolumeSlice{"volume.slice", "scene", kTile};
inline constexpr Kernel kVolumeExtremes{"volume.extremes", "scene", kTile};

inline constexpr Kernel kOctreeBricks{"octree.bricks", "octree", {32, 4}, kWarpRows};
inline constexpr Kernel kOctreeSkips{"octree.skips", "octree", kLine};

inline constexpr Kernel kRaycast{"raycast", "raycast", {8, 16}};
inline constexpr Kernel kPicture{"picture", "picture", kTile};
inline constexpr Kernel kInspect{"inspect", "inspect", kTile};

}  // namespace voxscope::kernels
