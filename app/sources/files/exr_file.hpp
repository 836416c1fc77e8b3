#pragma once

#include <opencv2/core.hpp>
#include <string>

namespace voxscope {

/// The picture in an OpenEXR file, or `as_depth` its distances, from whichever part and layer has them. They
/// are floats of the display window's size. Throws an Error that names the file.
cv::Mat decode_exr(const std::string& file, bool as_depth);

}  // namespace voxscope
