#include <cmath>
#include <set>
#include "tests/gpu/pipeline_fixture.hpp"
#include "tests/support/errors.hpp"

namespace voxscope::test {
namespace {

using MasksTest = OnBackend;
ON_BOTH_BACKENDS(MasksTest);

/// Erodes or dilates with a square. Pixels outside the picture do not count.
HostImage<u8> morphed(const HostImage<u8>& mask, int radius, bool dilate) {
  return patterns::draw<u8>(mask.size, [&](int x, int y) {
    const Rect window =
        intersection({x - radius, y - radius, 2 * radius + 1, 2 * radius + 1}, whole(mask.size));
    std::size_t set = 0;
    for (std::size_t i = 0; i < window.size().area(); ++i)
      set += mask(window.left + i % window.width, window.top + i / window.width) != 0 ? 1 : 0;
    return (dilate ? set > 0 : set == window.size().area()) ? 255 : 0;
  });
}

/// The greatest value of the lower class, by trying every split.
template <class T>
int naive_otsu(const HostImage<T>& image) {
  std::vector<T> values = image.pixels;
  std::ranges::sort(values);
  double total = 0;
  for (const T value : values) total += value;
  double below = 0;
  std::pair<double, int> best;
  for (std::size_t count = 1; count < values.size(); ++count) {
    below += values[count - 1];
    const double rest = static_cast<double>(values.size() - count);
    const double score = count * rest * std::pow(below / count - (total - below) / rest, 2);
    if (values[count] != values[count - 1] && score > best.first) best = {score, values[count - 1]};
  }
  return best.second;
}

TEST_P(MasksTest, ARangeIncludesBothEnds) {
  const auto ramp = patterns::draw<u8>({256, 3}, [](int x, int) { return x; });
  Rig rig(device());
  for (const Range<int> range : {Range<int>{0, 0}, {17, 99}, {200, 65535}, {256, 300}}) {
    rig.settings.segments = {.mode = SegmentMode::Threshold, .range = range.as<double>()};
    EXPECT_TRUE(same_image(mask_of(rig.labels_of(ramp)), patterns::draw<u8>(ramp.size, [&](int x, int) {
                             return range.contains(x) ? 255 : 0;
                           })));
  }
}

TEST_P(MasksTest, ColourIsThresholdedByLuma) {
  Rig rig(device());
  rig.settings.segments = {.mode = SegmentMode::Threshold, .range = Range<double>{76, 76}};
  const auto primaries = patterns::draw<Bgr>({3, 1}, [](int x, int) {
    Bgr pixel{};
    pixel[x] = 255;
    return pixel;
  });
  EXPECT_EQ(rig.labels_of(primaries).pixels, (std::vector<u32>{0, 0, 1}));
}

TEST_P(MasksTest, OtsuFindsTheBestSplitOfEightAndSixteenBits) {
  const auto two_humps = [](int x, int y) {
    return (x < 30 ? 9000 : 30000) + patterns::hash(x, y, 0) % 17000 + patterns::hash(x, y, 1) % 17000;
  };
  const auto wide = patterns::draw<u16>({100, 60}, two_humps);
  const auto narrow = patterns::draw<u8>({100, 60}, [&](int x, int y) { return two_humps(x, y) >> 8; });
  Rig rig(device());
  rig.settings.segments = {.mode = SegmentMode::Threshold};
  rig.labels_of(wide);
  EXPECT_EQ(rig.analysis().range, (Range<int>{naive_otsu(wide) + 1, 65535}));
  const int split = naive_otsu(narrow);
  EXPECT_TRUE(same_image(mask_of(rig.labels_of(narrow)), patterns::draw<u8>(narrow.size, [&](int x, int y) {
                           return narrow(x, y) > split ? 255 : 0;
                         })));
}

TEST_P(MasksTest, OpeningThenClosingMatchesTheDefinition) {
  const HostImage<u8> image = morphed(patterns::noise({131, 77}, 5, 6), 1, true);
  Rig rig(device());
  for (const auto& [open, close] : {std::pair{1, 0}, {0, 1}, {2, 3}, {1, 64}}) {
    rig.settings.segments = above_zero();
    rig.settings.segments.open = open, rig.settings.segments.close = close;
    const HostImage<u8> opened = morphed(morphed(image, open, false), open, true);
    EXPECT_TRUE(
        same_image(mask_of(rig.labels_of(image)), morphed(morphed(opened, close, true), close, false)))
        << open << " " << close;
  }
}

TEST_P(MasksTest, TheFirstMatchingClassWinsAndHueWrapsThroughRed) {
  constexpr std::array<Bgr, 6> kColours{
      {{30, 0, 255}, {0, 30, 255}, {0, 255, 0}, {255, 0, 0}, {0, 0, 0}, {0, 255, 255}}};
  Rig rig(device());
  rig.settings.segments = {.mode = SegmentMode::Classes,
                           .classes = {{"red", {ColourSpace::Hsv, {170, 100, 100}, {10, 255, 255}}},
                                       {"green", {ColourSpace::Lab, {224, 42, 211}, {224, 42, 211}}},
                                       {"no blue", {ColourSpace::Rgb, {1, 0, 0}, {255, 255, 40}}}}};
  EXPECT_EQ(rig.labels_of(patterns::draw<Bgr>({6, 1}, [&](int x, int) { return kColours[x]; })).pixels,
            (std::vector<u32>{1, 1, 2, 0, 0, 3}));
  for (int i = 0; i < 3; ++i) EXPECT_EQ(rig.segments().at(i).class_index, i);
}

TEST_P(MasksTest, ClosingOneClassNeverCoversAnother) {
  Rig rig(device());
  rig.settings.segments = {.mode = SegmentMode::Classes,
                           .classes = {{"light", {ColourSpace::Rgb, {200, 200, 200}, {255, 255, 255}}},
                                       {"grey", {ColourSpace::Rgb, {90, 90, 90}, {110, 110, 110}}}},
                           .close = 1};
  constexpr std::array kLevels{255, 0, 255, 100, 255};
  EXPECT_EQ(rig.labels_of(patterns::draw<u8>({5, 1}, [&](int x, int) { return kLevels[x]; })).pixels,
            (std::vector<u32>{1, 1, 1, 2, 3}));
}

HostImage<Bgr> exposed(u32 frame, float gain, Rect object) {
  HostImage<Bgr> image = patterns::landscape({160, 120}, frame);
  for (int i = 0; i < 160 * 120; ++i) {
    if (object.contains(i % 160, i / 160)) image.pixels[i] = {255, 0, 255};
    for (u8& level : image.pixels[i]) level = static_cast<u8>(static_cast<float>(level) * gain);
  }
  return image;
}

TEST_P(MasksTest, MotionFindsTheObjectAloneWhileTheExposureHalves) {
  Rig rig(device());
  rig.settings.segments = {.mode = SegmentMode::Motion, .motion_threshold = 12};
  rig.labels_of(exposed(0, 1, {}));
  EXPECT_TRUE(rig.segments().empty());
  for (int frame = 1; frame <= 10; ++frame) {
    const Rect object{10 * frame, 40, 20, 15};
    rig.labels_of(exposed(frame, frame < 5 ? 1 : 0.5F, object));
    ASSERT_EQ(rig.segments().size(), 1U) << frame;
    EXPECT_EQ(rig.segments()[0].box, object);
  }
}

TEST_P(MasksTest, TheBackgroundLearnsOnceAFrameAndResets) {
  const HostImage<Bgr> parked = exposed(1, 1, {50, 50, 20, 20});
  Rig rig(device());
  rig.settings.segments = {.mode = SegmentMode::Motion, .learning_rate = 1};
  rig.labels_of(exposed(0, 1, {}));
  const HostImage<u32> first = rig.labels_of(parked);
  for (int again = 0; again < 30; ++again) {
    rig.pipeline().invalidate();
    EXPECT_TRUE(same_image(rig.labels(), first));
  }
  for (int frame = 0; frame < 30; ++frame) rig.labels_of(parked);
  EXPECT_TRUE(rig.segments().empty());

  rig.labels_of(exposed(2, 1, {}));
  EXPECT_FALSE(rig.segments().empty());
  rig.assets.background = new_stamp();
  rig.labels();
  EXPECT_TRUE(rig.segments().empty());
}

TEST_P(MasksTest, FillingTakesWhatTheBackgroundCannotReach) {
  Rig rig(device());
  for (const int connectivity : {4, 8}) {
    const HostImage<u8> mask = patterns::noise({83, 45}, connectivity, 60);
    const auto pieces = naive::label_keys(
        patterns::draw<u8>(mask.size, [&](int x, int y) { return mask(x, y) == 0; }), 12 - connectivity);
    std::set<u32> open;
    for (int i = 0; i < 83; ++i)
      open.insert({pieces(i, 0), pieces(i, 44), pieces(0, i % 45), pieces(82, i % 45)});
    rig.settings.segments = above_zero(connectivity);
    rig.settings.segments.fill_holes = true;
    EXPECT_TRUE(same_image(mask_of(rig.labels_of(mask)), patterns::draw<u8>(mask.size, [&](int x, int y) {
                             return mask(x, y) != 0 || !open.contains(pieces(x, y)) ? 255 : 0;
                           })));
  }
}

TEST_P(MasksTest, AnArenaLimitsEveryModeAndItsEdgeIsABorder) {
  Rig rig(device());
  const Place arena{Place::Kind::Circle, 2, {Vec2f{30, 25}, {20, 0}}};
  const auto disc =
      patterns::draw<u8>({70, 50}, [](int x, int y) { return std::hypot(x - 30, y - 25) <= 20 ? 255 : 0; });
  for (const SegmentSettings& segments : {above_zero(), exact_regions(0)}) {
    rig.settings.segments = segments;
    rig.settings.segments.arena = arena;
    EXPECT_TRUE(same_image(mask_of(rig.labels_of(HostImage<u8>(disc.size, 9))), disc));
  }
  rig.settings.segments = above_zero();
  rig.settings.segments.arena = arena;
  rig.settings.segments.drop_border = true;
  rig.push(patterns::draw<u8>(disc.size, [](int x, int y) {
    return Rect{28, 22, 3, 3}.contains(x, y) || Rect{40, 35, 6, 6}.contains(x, y);
  }));
  ASSERT_EQ(rig.segments().size(), 1);
  EXPECT_EQ(rig.segments()[0].area, 9);
}

TEST_P(MasksTest, AReferenceKeepsWhatSitsStillAndLeavesNoGhost) {
  const HostImage<Bgr> empty = patterns::landscape({96, 64});
  const Rect animal{40, 20, 12, 9};
  const auto frame = patterns::draw<Bgr>(
      empty.size, [&](int x, int y) { return animal.contains(x, y) ? Bgr{255, 0, 255} : empty(x, y); });
  for (const SegmentMode mode : {SegmentMode::Threshold, SegmentMode::Motion}) {
    Rig rig(device());
    rig.settings.segments = {.mode = mode, .learning_rate = 1};
    rig.assets.reference = copy_of(patterns::frame_of(empty));
    for (int still = 0; still < 20; ++still) {
      rig.push(frame);
      ASSERT_EQ(rig.segments().size(), 1);
      EXPECT_EQ(rig.segments()[0].box, animal);
    }
    rig.push(HostImage<u8>({9, 9}));
    EXPECT_ERROR(rig.segments(), "the reference is 96x64 bgr8 and the frame 9x9 u8");
  }
}

TEST_P(MasksTest, OnlyNoiseIsCalledNoise) {
  Rig rig(device());
  rig.settings.segments = {.mode = SegmentMode::Threshold};
  for (const int object : {0, 60}) {
    rig.push(patterns::draw<u8>({160, 120}, [&](int x, int y) {
      return patterns::hash(x, y, 1) % 9 + patterns::hash(x, y, 2) % 9 +
             (x % 40 < 15 && y % 40 < 15 ? object : 0);
    }));
    EXPECT_EQ(rig.analysis().splits_noise, object == 0);
  }
}

}  // namespace
}  // namespace voxscope::test
