#include "gpu/device/launch.cuh"
#include "gpu/people/crop_pixels.hpp"
#include "gpu/people/landmark_marks.hpp"
#include "gpu/people/outline_pixels.hpp"
#include "gpu/people/thumbnail.hpp"

namespace voxscope {

template struct EachOnGpu<people::RoomTexel>;
template struct EachOnGpu<people::CropPixel>;
template struct EachOnGpu<people::FetchValue>;
template struct EachOnGpu<people::RefinePoint>;
template struct EachOnGpu<people::CountMask>;
template struct EachOnGpu<people::MatteTexel>;
template struct EachOnGpu<people::OutlinePixel>;
template struct EachOnGpu<people::ThumbnailPixel>;
template struct EachOnGpu<PaintDot>;

}  // namespace voxscope
