#pragma once

#include <algorithm>

#include "gpu/device/buffer.hpp"
#include "gpu/pipeline.hpp"
#include "gpu/reference/patterns.hpp"
#include "tests/support/backends.hpp"

namespace voxscope::test {

using patterns::Bgr;

/// A pipeline with the steps that tests repeat.
class Rig {
 public:
  explicit Rig(Device& device) : pipeline(device), device_(device), target_(device) {}

  template <class T>
  void push(const HostImage<T>& image) {
    push(patterns::frame_of(image));
  }
  void push(const FrameView& frame) {
    pipeline.upload(frame);
    pipeline.advance();
    device_.synchronise();
  }

  HostImage<u32> labels() {
    pipeline.analyse(settings);
    pipeline.finish();
    return pipeline.labels();
  }
  template <class T>
  HostImage<u32> labels_of(const HostImage<T>& image) {
    push(image);
    return labels();
  }
  const std::vector<Segment>& segments() const { return pipeline.analysis().segments; }

  HostImage<Rgba> picture(const PictureRequest& request, Size2 size) {
    target_.resize(size);
    pipeline.draw_picture(settings, request, target_.view());
    return finished();
  }
  HostImage<Rgba> scene(Size2 size, const Highlight& highlight = {}) {
    target_.resize(size);
    pipeline.draw_scene(settings, highlight, target_.view());
    return finished();
  }
  VoxelModel model() {
    pipeline.update_scene(settings);
    pipeline.finish();
    return pipeline.scene_model();
  }

  Settings settings;
  Pipeline pipeline;

 private:
  HostImage<Rgba> finished() {
    pipeline.finish();
    return download_image(device_, target_.view());
  }

  Device& device_;
  Buffer<Rgba> target_;
};

inline SegmentSettings above_zero(int connectivity = 8) {
  return {.mode = SegmentMode::Threshold, .connectivity = connectivity, .range = Range<int>{1, 65535}};
}

inline SegmentSettings exact_regions(int tolerance, int connectivity = 8) {
  return {.connectivity = connectivity, .tolerance = tolerance, .smooth = 0, .merge = 0};
}

template <class T>
::testing::AssertionResult same_image(const HostImage<T>& found, const HostImage<T>& expected) {
  if (found.size != expected.size) return ::testing::AssertionFailure() << "the sizes differ";
  const auto [wrong, right] = std::ranges::mismatch(found.pixels, expected.pixels);
  if (wrong == found.pixels.end()) return ::testing::AssertionSuccess();
  const auto index = wrong - found.pixels.begin();
  return ::testing::AssertionFailure()
         << "at " << index % found.size.width << "," << index / found.size.width << " of " << found.size.width
         << "x" << found.size.height << ": " << ::testing::PrintToString(*wrong) << " is not "
         << ::testing::PrintToString(*right);
}

inline HostImage<u8> mask_of(const HostImage<u32>& labels) {
  return patterns::draw<u8>(labels.size, [&](int x, int y) { return labels(x, y) != 0 ? 255 : 0; });
}

}  // namespace voxscope::test
