#pragma once

#include <gmock/gmock.h>

#include "app/sources/mat.hpp"
#include "app/sources/source.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/files.hpp"
#include "tests/support/process.hpp"

namespace voxscope::test {

/// Runs ffmpeg in `folder` to make the file `name` there.
inline std::filesystem::path ffmpeg(const ScratchFolder& folder, const std::string& arguments,
                                    const std::string& name) {
  const Outcome outcome =
      run_script("cd \"$1\" && ffmpeg -v error -y " + arguments + " \"file:$2\"", {folder.path(), name});
  if (outcome.status != 0) throw std::runtime_error("ffmpeg failed: " + outcome.err);
  return folder / name;
}

inline std::vector<FrameHandle> frames_of(Source& source) {
  std::vector<FrameHandle> frames;
  while (FrameHandle frame = source.read()) frames.push_back(frame);
  return frames;
}

inline std::vector<FrameHandle> frames_of(const std::string& spec, const SourceOptions& options = {}) {
  return frames_of(*open_source(spec, options));
}

inline cv::Mat pixels(const FrameHandle& frame) { return as_mat(frame->view); }
inline cv::Mat first_picture(const std::string& spec) { return pixels(open_source(spec)->read()).clone(); }

/// The largest difference of any sample, or infinity between pictures of different shapes.
inline double difference(const cv::Mat& a, const cv::Mat& b) {
  return a.size() == b.size() && a.type() == b.type() ? cv::norm(a, b, cv::NORM_INF) : INFINITY;
}

/// Likewise between one pixel and a colour.
inline double off_colour(const FrameHandle& frame, int x, int y, Vec3i rgb) {
  return cv::norm(cv::Vec3i(pixels(frame).at<cv::Vec3b>(y, x)) - cv::Vec3i(rgb.z, rgb.y, rgb.x),
                  cv::NORM_INF);
}

inline cv::Mat noise_picture(int width, int height, int type) {
  cv::Mat picture(height, width, type);
  cv::RNG(7).fill(picture, cv::RNG::UNIFORM, 0, CV_MAT_DEPTH(type) == CV_8U ? 256 : 65536);
  return picture;
}

inline std::string warnings_of(Source& source) {
  std::string text;
  for (const Problem& problem : source.take_problems()) text += problem.text() + "\n";
  return text;
}

}  // namespace voxscope::test
