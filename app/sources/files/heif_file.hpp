#pragma once

#include <opencv2/core.hpp>
#include <string>
#include <string_view>

namespace voxscope {

struct HeifPicture {
  cv::Mat pixels;  ///< Grey or BGR, turned, mirrored and cropped as the file says.
  bool has_others = false;
};

/// The main picture of a HEIC or AVIF file. Throws an Error that starts with `name`.
HeifPicture decode_heif(std::string_view bytes, const std::string& name);

}  // namespace voxscope
