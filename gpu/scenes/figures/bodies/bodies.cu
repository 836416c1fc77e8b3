#include "gpu/device/launch.cuh"
#include "gpu/scenes/figures/bodies/colours.hpp"
#include "gpu/scenes/figures/bodies/columns.hpp"
#include "gpu/scenes/figures/bodies/islands.hpp"
#include "gpu/scenes/figures/bodies/sheets.hpp"
#include "gpu/scenes/figures/bodies/swatches.hpp"

namespace voxscope {

template struct EachOnGpu<bodies::MeasureBead>;
template struct EachOnGpu<bodies::PlaceBead>;
template struct EachOnGpu<bodies::LinkCube>;
template struct EachOnGpu<bodies::ShareColumn>;
template struct EachOnGpu<bodies::MouldFace>;
template struct EachOnGpu<bodies::MouldSheets>;
template struct EachOnGpu<bodies::PaintColumn>;
template struct EachOnGpu<bodies::TakeSwatch>;
template struct EachOnGpu<bodies::SpreadSwatch>;

}  // namespace voxscope
