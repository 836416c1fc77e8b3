#include "app/outputs/picture.hpp"

#include <fmt/core.h>

#include <opencv2/imgcodecs.hpp>

#include "app/formats/input_file.hpp"
#include "app/formats/output_file.hpp"
#include "app/formats/volume_file.hpp"
#include "app/outputs/picture_mat.hpp"
#include "app/sources/failure_text.hpp"
#include "core/base/error.hpp"

namespace voxscope {

bool is_image_output(const std::filesystem::path& file) {
  const std::string type = lower_extension(file);
  return is_tiff_file(file) || type == ".png" || type == ".jpg" || type == ".jpeg" || type == ".bmp" ||
         type == ".webp" || type == ".ppm";
}

bool is_video_output(const std::filesystem::path& file) {
  const std::string type = lower_extension(file);
  return type == ".mp4" || type == ".mkv" || type == ".webm" || type == ".gif";
}

void write_image(const std::filesystem::path& file, const Picture& picture) try {
  if (!is_image_output(file))
    throw Error(fmt::format("{}: unknown image type; end the name in .png, .jpg, .tif, .bmp, .webp or .ppm",
                            file.string()));
  check_frame_size(picture.view.size.width, picture.view.size.height, file.string());

  const std::string type = lower_extension(file);
  constexpr int kLongestWebpSide = 16383;
  if (type == ".webp" && greater(picture.view.size.width, picture.view.size.height) > kLongestWebpSide)
    throw Error(
        fmt::format("{}: WebP holds at most {} pixels a side; try .png", file.string(), kLongestWebpSide));
  cv::Mat image = mat_of(picture, type == ".png" || type == ".webp");
  const bool keeps_depth = is_tiff_file(file) || (type == ".png" && image.depth() == CV_16U);
  if (!keeps_depth) image = eight_bit(image);
  if (type == ".ppm" && image.channels() == 1) cv::merge(std::vector{image, image, image}, image);

  std::vector<u8> bytes;
  if (!cv::imencode(type, image, bytes)) CV_Error(cv::Error::StsError, "the encoder failed");
  write_file(file, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
} catch (const cv::Exception& error) {
  throw Error(fmt::format("{}: {}", file.string(), failure_text(error)));
}

}  // namespace voxscope
