#include <set>

#include "core/settings/looks.hpp"
#include "gpu/reference/depth_patterns.hpp"
#include "gpu/reference/likeness.hpp"
#include "gpu/render/film.hpp"
#include "tests/gpu/pipeline_fixture.hpp"

namespace voxscope::test {
namespace {

using LightingTest = OnBackend;
ON_BOTH_BACKENDS(LightingTest);

/// One pixel of a film on the host.
struct FilmPixel {
  Rgba add(const Layer& sample) {
    Film{{&sum, {1}, 0}, {&shown, {1}, 0}, {}, ++samples}.add(0, 0, sample);
    return shown;
  }

  Layer sum;
  Rgba shown{};
  int samples = 0;
};

TEST(Films, EveryByteComesBackAsItWas) {
  for (int level = 0; level < 256; ++level) {
    const Rgba colour{static_cast<u8>(level), static_cast<u8>(255 - level), 0, 255};
    EXPECT_EQ(FilmPixel().add(Layer::of(to_unit(colour), 1)), colour);
  }
}

TEST(Films, SamplesAreAveragedAsLightAndClampedOnlyThen) {
  FilmPixel edge;
  edge.add({{1, 2, 0}, 1});
  // Half of white's light is 188 in sRGB.
  EXPECT_EQ(edge.add({{0, 0, 0}, 1}), (Rgba{188, 255, 0, 255}));
}

u64 brightness_of(const HostImage<Rgba>& picture) {
  u64 sum = 0;
  for (const Rgba pixel : picture.pixels) sum += pixel.red + pixel.green + pixel.blue;
  return sum;
}

TEST_P(LightingTest, ShadowsAndOcclusionEachDarkenEverySolidScene) {
  const patterns::Corner corner({80, 60}, {});
  const auto pillars =
      patterns::draw<u8>({40, 30}, [](int x, int y) { return x % 6 < 3 && y % 6 < 3 ? 255 : 0; });
  for (int view = 0; view < kScenes; ++view) {
    Rig rig(device());
    rig.settings = {.view = static_cast<View>(view),
                    .depth = {.intrinsics = corner.camera, .cropped = true},
                    .voxel_size = 0.03F};
    rig.settings.segments.mode = SegmentMode::Threshold;
    rig.settings.relief.depth = 30;
    rig.settings.colours.bins = 16;
    rig.settings.light.sun_elevation = 10;
    rig.settings.trails.length = rig.settings.volume.stack = 12;
    for (int frame = 0; frame < 12; ++frame) {
      if (rig.settings.view == View::Trails || rig.settings.view == View::Volume) {
        rig.push(pillars);
      } else {
        rig.push_set(corner.frames());
      }
      rig.pipeline().run({});
    }
    const auto lit = [&](bool shadows, bool occlusion) {
      rig.settings.light.shadows = shadows, rig.settings.light.occlusion = occlusion;
      u64 sum = 0;
      for (const float azimuth : {-50.0F, 80.0F}) {
        rig.settings.light.sun_azimuth = azimuth;
        sum += brightness_of(rig.scene({120, 90}));
      }
      return sum;
    };
    const u64 plain = lit(false, false);
    EXPECT_LT(lit(true, false), plain) << view;
    EXPECT_LT(lit(false, true), plain) << view;
  }
}

TEST_P(LightingTest, SamplesTakenAtOnceGiveThePictureThatRefiningDoes) {
  Rig at_once(device()), refined(device());
  const auto picture = patterns::landscape({64, 48}, 0);
  for (Rig* rig : {&at_once, &refined}) rig->push(picture);
  for (int sample = 1; sample < 4; ++sample) refined.scene({120, 90});
  const Results results = at_once.pipeline().run({.scene_target = {.size = {120, 90}, .samples = 4}});
  EXPECT_EQ(results.scene.samples, 4);
  EXPECT_TRUE(same_image(*results.scene_picture.pixels, refined.scene({120, 90})));
}

TEST_P(LightingTest, EachLookIsAnotherPictureAndAnExportKeepsToItsPalette) {
  Rig rig(device());
  rig.push(patterns::landscape({64, 48}, 0));
  std::vector<HostImage<Rgba>> pictures;
  for (const Look& look : kLooks) {
    apply_look(rig.settings, look);
    EXPECT_EQ(look_of(rig.settings), &look);
    const HostImage<Rgba> picture = rig.scene({120, 90});
    for (const HostImage<Rgba>& other : pictures) EXPECT_GT(unlike_share(picture, other), 0.1) << look.name;
    pictures.push_back(picture);

    std::set<std::array<u8, 3>> colours;
    for (const auto& [x, y, z, colour] : rig.model().voxels)
      colours.insert({colour.red, colour.green, colour.blue});
    EXPECT_EQ(colours.size() <= 18, look.palette == ColourScheme::Toy) << look.name;
  }
}

}  // namespace
}  // namespace voxscope::test
