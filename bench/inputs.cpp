#include "bench/inputs.hpp"

#include <algorithm>
#include <filesystem>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "core/base/error.hpp"

namespace voxscope::bench {
namespace {

/// `height` 0 keeps its size.
HostImage<Bgr> read_photo(const std::string& path, int height = 0) {
  cv::Mat image = cv::imread(path);
  if (image.empty()) throw Error(path + ": cannot be read as an image");
  if (height > 0) cv::resize(image, image, {image.cols * height / image.rows, height});
  return patterns::draw<Bgr>({image.cols, image.rows}, [&](int x, int y) { return *image.ptr<Bgr>(y, x); });
}

HostImage<Bgr> photo(const std::string& path) {
  return path.empty() ? patterns::landscape(k1080p) : tiled(read_photo(path), k1080p);
}

}  // namespace

Inputs::Inputs(const std::string& label_photo, const std::string& voxel_photo,
               const std::string& person_photo)
    : colour(photo(voxel_photo)) {
  if (std::filesystem::exists(person_photo)) portrait = read_photo(person_photo, k1080p.height);
  const HostImage<Bgr> first = photo(label_photo);
  grey = patterns::draw<u8>(k1080p, [&](int x, int y) { return first(x, y)[1]; });
  std::vector<u8> values = grey.pixels;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  grey_median = *middle;
}

HostImage<u8> above(const HostImage<u8>& grey, int level) {
  return patterns::draw<u8>(grey.size, [&](int x, int y) { return grey(x, y) > level ? 255 : 0; });
}

}  // namespace voxscope::bench
