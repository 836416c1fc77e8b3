#pragma once

#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "app/engine/engine.hpp"

namespace voxscope::test {

/// Seeded noise, blurred into blobs of every shape and stretched over the type's range (0 to 1 for floats).
inline cv::Mat blobs(cv::Size size, int type, int seed = 1) {
  cv::Mat noise(size, CV_32FC(CV_MAT_CN(type)));
  cv::RNG(seed).fill(noise, cv::RNG::UNIFORM, 0, 1);
  cv::GaussianBlur(noise, noise, {}, 2);
  const int depth = CV_MAT_DEPTH(type);
  cv::Mat result;
  cv::normalize(noise, result, 0, depth == CV_8U ? 255 : (depth == CV_16U ? 50000 : 1), cv::NORM_MINMAX,
                depth);
  return result;
}

inline PixelFormat format_of(const cv::Mat& image) {
  if (image.depth() == CV_32F) return PixelFormat::Float32;
  if (image.depth() == CV_16U) return image.channels() == 3 ? PixelFormat::Bgr16 : PixelFormat::Grey16;
  return image.channels() == 3 ? PixelFormat::Bgr8 : PixelFormat::Grey8;
}

/// Each pixel's class, from 1, or 0 for background. A threshold's segments count as one class.
inline cv::Mat classes_in(Engine& engine, const cv::Mat& image) {
  engine.push({{{reinterpret_cast<const std::byte*>(image.data),
                 {image.cols, image.rows},
                 image.step,
                 format_of(image)},
                std::make_shared<cv::Mat>(image)}});
  const FrameResult result = engine.run({.segments = true});
  cv::Mat classes(image.size(), CV_8U);
  u8* next = classes.data;
  for (const u32 label : engine.ask([](Pipeline& pipeline) { return pipeline.labels(); }).pixels)
    *next++ = label == 0 ? 0 : 1 + greater(result.analysis->segments[label - 1].class_index, 0);
  return classes;
}

}  // namespace voxscope::test
