// Masks that come with a frame, against a map from each value to its order of appearance.

#include <map>

#include "tests/gpu/pipeline_fixture.hpp"

namespace voxscope::test {
namespace {

using GivenMasksTest = OnBackend;
ON_BOTH_BACKENDS(GivenMasksTest);

TEST_P(GivenMasksTest, EachValueIsOneSegmentInRasterOrder) {
  Rig rig(device());
  for (const auto& [size, values] :
       {std::pair{Size2{1, 1}, 9U}, {{33, 7}, 1U}, {{131, 70}, 40U}, {{301, 147}, 30000U}}) {
    for (const bool mirror : {false, true}) {
      const auto masks = patterns::draw<u32>(
          size, [count = values](int x, int y) { return patterns::hash(x / 2, y, 1) % count << 17; });
      const HostImage<u8> picture(size);
      FrameSet frames{{patterns::frame_of(picture)}};
      frames.masks = masks_of(masks);
      rig.settings.input.mirror = mirror;
      rig.push_set(frames);

      std::map<u32, u32> numbers{{0, 0}};
      HostImage<u32> expected(size);
      for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x)
          expected(x, y) =
              numbers.try_emplace(masks(mirror ? size.width - 1 - x : x, y), numbers.size()).first->second;
      EXPECT_TRUE(same_image(rig.labels(), expected));
      const std::vector<MaskValue> found = rig.analysis().mask_values.value();
      ASSERT_EQ(found.size(), numbers.size() - 1);
      for (std::size_t row = 0; row < found.size(); ++row) ASSERT_EQ(numbers.at(found[row].value), row + 1);
    }
  }
}

// The CPU's threads take bands of rows, and all of them meet each of these values.
TEST_P(GivenMasksTest, AValueInPiecesThatLieFarApartKeepsAllItsPixels) {
  constexpr Size2 kSize{512, 1024};
  const auto masks = patterns::draw<u32>(kSize, [](int x, int y) { return y % 2 == 0 ? 1 + x % 2 : 0; });
  const HostImage<u8> picture(kSize);
  Rig rig(device());
  for (int frame = 0; frame < 20; ++frame) {
    rig.push_set({.colour = {patterns::frame_of(picture)}, .masks = masks_of(masks)});
    ASSERT_EQ(rig.segments().size(), 2);
    for (const Segment& segment : rig.segments()) ASSERT_EQ(segment.area, kSize.area() / 4);
  }
}

}  // namespace
}  // namespace voxscope::test
