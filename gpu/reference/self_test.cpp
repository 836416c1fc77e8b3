#include "gpu/reference/self_test.hpp"

#include <fmt/core.h>

#include "gpu/pipeline/pipeline.hpp"
#include "gpu/reference/lone_scene.hpp"
#include "gpu/reference/patterns.hpp"
#include "gpu/reference/self_test_bodies.hpp"
#include "gpu/render/raycaster.hpp"

namespace voxscope {
namespace {

using patterns::Bgr;

/// No multiple of a block, a warp or a vector.
constexpr Size2 kAwkward{802, 602};

struct Score {
  std::size_t wrong = 0, checked = 0, allowed = 0;

  void add(bool right) { ++checked, wrong += right ? 0 : 1; }
  template <class T>
  void compare(const HostImage<T>& found, const HostImage<T>& expected) {
    for (std::size_t i = 0; i < expected.pixels.size(); ++i) add(found.pixels.at(i) == expected.pixels[i]);
  }
};

HostImage<Rgba> picture_of(Device& device, const HostImage<Bgr>& frame, View view) {
  Pipeline pipeline(device);
  pipeline.show(patterns::input_of(frame));
  return pipeline.full_picture({.view = view});
}

Score solid_red(Device& device) {
  Score score;
  score.compare(picture_of(device, HostImage<Bgr>(kAwkward, {0, 0, 255}), View::Frame),
                HostImage<Rgba>(kAwkward, {255, 0, 0, 255}));
  return score;
}

Score three_channels(Device& device) {
  const auto level = [](int x, int y, int channel) { return static_cast<u8>(patterns::hash(x, y, channel)); };
  const auto frame = patterns::draw<Bgr>(
      kAwkward, [&](int x, int y) { return Bgr{level(x, y, 2), level(x, y, 1), level(x, y, 0)}; });
  Score score;
  for (int channel = 0; channel < 3; ++channel) {
    const auto grey = [&](int x, int y) {
      return Rgba{level(x, y, channel), level(x, y, channel), level(x, y, channel), 255};
    };
    score.compare(picture_of(device, frame, std::array{View::Red, View::Green, View::Blue}[channel]),
                  patterns::draw<Rgba>(kAwkward, grey));
  }
  return score;
}

Score pitched_clear(Device& device) {
  Buffer<u16> image(device, extent_of(kAwkward));
  image.clear();
  Score score;
  score.compare(download_image(device, image.view()), HostImage<u16>(kAwkward));
  return score;
}

Score pitched_fill(Device& device) {
  constexpr Size3 kSize{67, 35, 19};
  Buffer<u32> filled(device, kSize);
  Buffer<u32> returned(device);
  for_each(device, kernels::kInspect, kSize, FillWithCoordinateSum{filled.view()});
  upload(device, returned, packed(download(device, filled.view()).data(), kSize));
  const std::vector<u32> cells = download(device, returned.view());
  Score score;
  for (std::size_t i = 0; i < cells.size(); ++i)
    score.add(cells[i] == i % kSize.x + i / kSize.x % kSize.y + i / kSize.x / kSize.y);
  return score;
}

Score texture_read(Device& device) {
  const auto texels = patterns::draw<u8>({37, 21}, [](int x, int y) { return patterns::hash(x, y, 1); });
  Texture<u8> texture(device);
  texture.resize(texels.size);
  copy(device, texture.view(), texels.view());
  Buffer<float> samples(device, extent_of(texels.size));
  for_each(device, kernels::kInspect, samples.extent(),
           SampleBetweenTexels{texture.sampler(), samples.view()});
  const HostImage<float> found = download_image(device, samples.view());
  Score score;
  for (int y = 0; y < found.size.height; ++y) {
    for (int x = 0; x < found.size.width; ++x) {
      score.add(std::abs(510 * found(x, y) - texels(x, y) - texels(lesser(x + 1, found.size.width - 1), y)) <
                1);
    }
  }
  return score;
}

Score labeling(Device& device) {
  const HostImage<u8> mask = patterns::noise(kAwkward, 1, 42);
  Pipeline pipeline(device);
  pipeline.configure(
      Configuration({.segments = {.mode = SegmentMode::Threshold, .range = Range<double>{1, 255}}}));
  pipeline.show(patterns::input_of(mask));
  const HostImage<u32> expected = naive::label_keys(mask, 8);
  Score score;
  score.compare(pipeline.labels(), expected);
  score.add(naive::same_measurements(pipeline.run({.segments = true}).analysis->segments,
                                     naive::measure(expected, [](Vec2i) { return Vec3i{255, 255, 255}; })));
  return score;
}

Score raycast(Device& device) {
  constexpr Size3 kSize{81, 81, 81};
  constexpr Size2 kImage{161, 121};
  LoneScene sponge(device, {.view = View::Volume},
                   patterns::input_of(patterns::volume_of(kSize, naive::in_menger_sponge)));
  const RayCamera camera = look_at({131, -67, 113}, {40, 41, 39}, {0, 0, 1}, 40, kImage);
  Buffer<FirstHit> hits(device, extent_of(kImage));
  find_first_hits(device, sponge.finished().tree, camera, hits.view());

  const HostImage<FirstHit> found = download_image(device, hits.view());
  Score score{.allowed = kImage.area() / 5000};  // Rays that graze an edge.
  for (int y = 0; y < kImage.height; ++y) {
    for (int x = 0; x < kImage.width; ++x)
      score.add(found(x, y).voxel() == naive::first_hit(kSize, naive::in_menger_sponge, camera, {x, y}));
  }
  return score;
}

}  // namespace

std::vector<SelfTest> run_self_tests(Device& device) {
  struct Check {
    const char* name;
    const char* subject;
    Score (*run)(Device&);
  };
  device.poison_allocations();
  std::vector<SelfTest> results;
  for (const Check& check : {Check{"solid red frame", "pixels", solid_red},
                             {"channel round trip", "pixels of three planes at 802x602", three_channels},
                             {"pitched 2D clear", "elements", pitched_clear},
                             {"pitched 3D fill", "cells of x+y+z", pitched_fill},
                             {"texture read", "samples", texture_read},
                             {"labeling", "labels and tables", labeling},
                             {"raycast", "first hits", raycast}}) {
    try {
      const Score score = check.run(device);
      results.push_back(
          {check.name, score.wrong <= score.allowed,
           fmt::format("{} of {} {} are right", score.checked - score.wrong, score.checked, check.subject)});
    } catch (const Error& error) {
      results.push_back({check.name, false, error.what()});
    }
  }
  return results;
}

}  // namespace voxscope
