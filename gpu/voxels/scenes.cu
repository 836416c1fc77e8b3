#include "gpu/device/histogram.cuh"
#include "gpu/voxels/colour_bins.hpp"
#include "gpu/voxels/octree_builder.cuh"
#include "gpu/voxels/relief_columns.hpp"
#include "gpu/voxels/trail_cells.hpp"
#include "gpu/voxels/volume_cells.hpp"

namespace voxscope {

template struct EachOnGpu<CacheEmptyAncestors>;

template struct EachOnGpu<SampleFrame<u8>>;
template struct EachOnGpu<SampleFrame<u16>>;
template struct EachOnGpu<SoftenLevels>;
template struct EachOnGpu<MakeColumns>;
template struct BricksOnGpu<ReliefShape>;

template struct EachOnGpu<CountColours>;
template struct EachOnGpu<PersistColours>;
template struct BricksOnGpu<ColoursShape>;

template struct EachOnGpu<RecordCell>;
template struct EachOnGpu<RecordLayer>;
template struct BricksOnGpu<TrailsShape>;

template struct EachOnGpu<FindExtremes>;
template struct HistogramOnGpu<BinScalars>;
template struct EachOnGpu<SliceOfPlanes<u8>>;
template struct EachOnGpu<SliceOfPlanes<u16>>;
template struct EachOnGpu<SliceOfFloats>;
template struct BricksOnGpu<VolumeShape>;

}  // namespace voxscope
