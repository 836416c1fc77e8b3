#include "app/setup/backdrop.hpp"

#include <opencv2/imgproc.hpp>

#include "app/outputs/picture_mat.hpp"
#include "app/sources/mat.hpp"
#include "app/sources/source.hpp"

namespace voxscope {

HostImage<Rgba> read_backdrop_picture(const std::filesystem::path& file) {
  constexpr double kLongestSide = 2560;
  const std::shared_ptr<Frame> frame = open_source(std::filesystem::absolute(file))->read();
  if (!frame) throw Error(file.string() + ": it has no picture to be the backdrop");
  cv::Mat image = eight_bit(as_mat(frame->view));
  if (const double scale = kLongestSide / greater(image.cols, image.rows); scale < 1) {
    cv::resize(image, image,
               {greater(1, cvRound(image.cols * scale)), greater(1, cvRound(image.rows * scale))}, 0, 0,
               cv::INTER_AREA);
  }
  HostImage<Rgba> picture({image.cols, image.rows});
  cv::cvtColor(image, cv::Mat(image.size(), CV_8UC4, picture.pixels.data()),
               image.channels() == 1 ? cv::COLOR_GRAY2RGBA : cv::COLOR_BGR2RGBA);
  return picture;
}

}  // namespace voxscope
