#pragma once

#include <algorithm>

#include "gpu/device/buffer.hpp"
#include "gpu/pipeline/pipeline.hpp"
#include "gpu/reference/patterns.hpp"
#include "tests/support/backends.hpp"

namespace voxscope::test {

using patterns::Bgr;

/// A pipeline with the steps that tests repeat.
class Rig {
 public:
  explicit Rig(Device& device) : device_(device), pipeline_(device) {}

  template <class T>
  void push(const HostImage<T>& image) {
    push(patterns::frame_of(image));
  }
  void push(const FrameView& frame) { push_set({{frame}}); }
  void push_set(FrameSet frames) {
    frames.time_s = static_cast<double>(index_) / 30;
    show({frames, timeline_.place({.index = index_++})});
  }
  void load(std::shared_ptr<const Volume> volume) { show({{}, Timeline().place({}), std::move(volume)}); }

  /// Under the present settings.
  Pipeline& pipeline() {
    pipeline_.configure(Configuration(settings, assets));
    return pipeline_;
  }

  HostImage<u32> labels() { return pipeline().labels(); }
  template <class T>
  HostImage<u32> labels_of(const HostImage<T>& image) {
    push(image);
    return labels();
  }
  const Analysis& analysis() {
    return *(analysis_ = pipeline().run({.segments = true, .keep_up = false}).analysis);
  }
  const std::vector<Segment>& segments() { return analysis().segments; }

  HostImage<Rgba> picture(const PictureRequest& request, Size2 size) {
    return *pipeline().run({.picture_target = {size}, .picture = request}).picture.pixels;
  }
  HostImage<Rgba> scene(Size2 size, const Highlight& highlight = {}) {
    const Results results = pipeline().run({.scene_target = {size}, .highlight = highlight});
    report = results.scene;
    return *results.scene_picture.pixels;
  }
  VoxelModel model() {
    report = pipeline().run({.scene = true}).scene;
    return pipeline().scene_model();
  }
  /// The figures' model in the stage's own axes: y is up, and z points at the viewer.
  VoxelModel stage() {
    VoxelModel turned = model();
    for (auto& [x, y, z, colour] : turned.voxels) z = turned.size.y - 1 - std::exchange(y, z);
    std::swap(turned.size.y, turned.size.z);
    return turned;
  }

  Settings settings;
  Assets assets;
  SceneReport report;  ///< Of the latest `scene` or `model`.

 private:
  void show(const Input& input) {
    pipeline_.show(input);
    device_.synchronise();
  }

  Device& device_;
  Pipeline pipeline_;
  Timeline timeline_;
  i64 index_ = 0;
  std::shared_ptr<const Analysis> analysis_;
};

inline SegmentSettings above_zero(int connectivity = 8) {
  return {.mode = SegmentMode::Threshold, .connectivity = connectivity, .range = Range<double>{1, 65535}};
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

inline Image masks_of(const HostImage<u32>& values) {
  return {{reinterpret_cast<const std::byte*>(values.pixels.data()), values.size,
           values.size.width * sizeof(u32), PixelFormat::Labels32}};
}

inline HostImage<u8> mask_of(const HostImage<u32>& labels) {
  return patterns::draw<u8>(labels.size, [&](int x, int y) { return labels(x, y) != 0 ? 255 : 0; });
}

}  // namespace voxscope::test
