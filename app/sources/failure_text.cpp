#include "app/sources/failure_text.hpp"

#include <fmt/core.h>

#include <new>
#include <opencv2/core.hpp>

#include "core/base/text.hpp"

namespace voxscope {

std::string failure_text(const std::exception& error) {
  const auto* opencv = dynamic_cast<const cv::Exception*>(&error);
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr ||
      (opencv && opencv->code == cv::Error::StsNoMem))
    return "out of memory; use a smaller input or picture, or close other programs";
  if (opencv == nullptr) return error.what();
  return fmt::format("OpenCV cannot handle this picture ({}); try another size or format",
                     excerpt(trimmed(opencv->err, "> \n")));
}

}  // namespace voxscope
