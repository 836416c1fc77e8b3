#include "app/tracking/tracker.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <numbers>

#include "tests/engine/random_settings.hpp"

namespace voxscope::test {
namespace {

using ::testing::ElementsAre;

struct Ball {
  double x, y, radius = 10;
  bool covers(int column, int row) const { return std::hypot(column - x, row - y) <= radius; }
};

/// The one segment that these balls make together.
Segment segment_of(const std::vector<Ball>& balls, int class_index = -1) {
  Segment segment{.class_index = class_index};
  Vec2i low{9999, 9999};
  Vec2i high;
  for (auto ball = balls.begin(); ball != balls.end(); ++ball) {
    for (auto y = static_cast<int>(ball->y - ball->radius); y <= ball->y + ball->radius; ++y) {
      for (auto x = static_cast<int>(ball->x - ball->radius); x <= ball->x + ball->radius; ++x) {
        if (std::ranges::find_if(balls, [&](const Ball& other) { return other.covers(x, y); }) != ball)
          continue;
        ++segment.area;
        segment.sum_x += x;
        segment.sum_y += y;
        low = {std::min(low.x, x), std::min(low.y, y)};
        high = {std::max(high.x, x), std::max(high.y, y)};
      }
    }
  }
  segment.box = {low.x, low.y, high.x - low.x + 1, high.y - low.y + 1};
  return segment;
}

Segment at(double x, double y, double radius = 10) { return segment_of({{x, y, radius}}); }

/// The part of a square of 6 pixels that is inside 160x64, if that has `least` pixels.
std::vector<Segment> square(double left, double top, int least = 1) {
  const Rect box = intersection({static_cast<int>(std::floor(left)), static_cast<int>(std::floor(top)), 6, 6},
                                {0, 0, 160, 64});
  const int area = box.width * box.height;
  if (area < least) return {};
  return {{.sum_x = static_cast<u64>(area * (box.left + box.right() - 1) / 2),
           .sum_y = static_cast<u64>(area * (box.top + box.bottom() - 1) / 2),
           .box = box,
           .area = static_cast<u32>(area)}};
}

class Tracking : public ::testing::Test {
 protected:
  const std::vector<u32>& next(const std::vector<Segment>& segments, int frames = 1) {
    id.index += frames;
    tracked = {timeline.place(id), {.size = {2000, 2000}}, static_cast<double>(id.index) / 30};
    return again(segments);
  }
  /// The next frame of a file of 160x64 pixels.
  const std::vector<u32>& next_at(double time_s, const std::vector<Segment>& segments) {
    ++id.index;
    tracked = {timeline.place(id), {.size = {160, 64}}, time_s};
    return again(segments);
  }
  void restart() {
    tracker = {};
    timeline = {};
    id = {};
  }
  const std::vector<u32>& again(const std::vector<Segment>& segments) {
    tracks = tracker.step(tracked, segments, settings, true);
    return tracks.numbers;
  }

  Tracker tracker;
  Timeline timeline;
  FrameId id;
  TrackedFrame tracked;
  Tracks tracks;
  TrackSettings settings;
};

TEST_F(Tracking, NumbersFollowObjectsWhateverTheirOrder) {
  EXPECT_THAT(next({at(50, 50), at(200, 50)}), ElementsAre(1, 2));
  EXPECT_THAT(next({at(400, 20), at(205, 45), at(55, 55)}), ElementsAre(3, 2, 1));
}

TEST_F(Tracking, BridgesTheGapAndNoMore) {
  settings = {.gate = 25, .gap = 3};
  for (int frame = 0; frame < 4; ++frame) next({at(20 + 20 * frame, 50)});
  for (int frame = 4; frame < 7; ++frame) next({});
  EXPECT_THAT(next({at(20 + 20 * 7, 50)}), ElementsAre(1));
  for (int frame = 8; frame < 12; ++frame) next({});
  EXPECT_THAT(next({at(20 + 20 * 12, 50)}), ElementsAre(2));
}

TEST_F(Tracking, PredictsAcrossDroppedFrames) {
  settings.gate = 25;
  for (int frame = 0; frame < 3; ++frame) next({at(20 + 20 * frame, 50)});
  EXPECT_THAT(next({at(80, 50), at(160, 50)}, 5), ElementsAre(2, 1));
}

TEST_F(Tracking, PredictsByTimeAcrossFramesThatAFileLacks) {
  settings.gate = 7;
  for (const std::vector<int>& frames : {std::vector{0, 1, 2, 3, 9, 10, 11, 25, 26},
                                         {0, 1, 7, 8, 9, 15, 21, 22},
                                         {0, 1, 2, 5, 8, 11, 14, 17, 20, 21, 22, 23, 24, 25, 26}}) {
    for (const double rate : {0.1, 30.0, 240.0}) {
      restart();
      for (const int frame : frames)
        ASSERT_THAT(next_at(std::round(frame * 1000 / rate) / 1000, square(4 + 5 * frame, 30)),
                    ElementsAre(1))
            << "frame " << frame << " at " << rate;
    }
  }
}

TEST(Pace, EvenFramesCountExactlyOneHoweverTheirTimesAreRounded) {
  for (const double rate :
       {0.2, 23.976, 29.97, 60.0, 240.0, 333.0, 400.0, 600.0, 700.0, 900.0, 999.0, 2000.0}) {
    Pace pace;
    const auto time = [&](int frame) { return std::round(frame * 1000 / rate) / 1000; };
    for (int frame = 1; frame < 3000; ++frame) {
      const Pace::Step step = pace.advance(time(frame) - time(frame - 1), 1);
      ASSERT_EQ(std::pair(step.frames, step.growth), std::pair(1.0F, 1.0F))
          << "frame " << frame << " at " << rate;
    }
  }
}

TEST_F(Tracking, AnObjectThatLeavesKeepsItsNumberFromOneThatEnters) {
  for (const double speed : {0.5, 2.0, 4.0, 11.0}) {
    for (const int least : {1, 20}) {
      for (const int pause : {0, 1, 6}) {
        for (const bool upwards : {false, true}) {
          SCOPED_TRACE(::testing::Message() << speed << " " << least << " " << pause << " " << upwards);
          restart();
          const auto see = [&](const std::vector<Segment>& segments) {
            return next_at(static_cast<double>(id.index), segments);
          };
          const auto place = [&](double depth, int along) {
            return upwards ? square(along, depth - 6, least) : square(160 - depth, along, least);
          };
          for (int frame = 0; !place(45 - frame * speed, 10).empty(); ++frame)
            ASSERT_THAT(see(place(45 - frame * speed, 10)), ElementsAre(1));
          for (int frame = 0; frame < pause; ++frame) see({});
          EXPECT_THAT(see(place(4, 35)), ElementsAre(2));
          // Once it has wholly gone, not even its own place gets its number.
          if (least > 1) continue;
          EXPECT_THAT(see(place(4, 10)), ::testing::Not(ElementsAre(1)));
        }
      }
    }
  }
}

TEST_F(Tracking, AnObjectThatStaysInTheFrameKeepsItsNumberAtTheEdge) {
  const auto see = [&](const std::vector<Segment>& segments) {
    return next_at(static_cast<double>(id.index), segments);
  };
  for (const int left : {94, 114, 134, 154, 134, 114})
    ASSERT_THAT(see(square(left, 30)), ElementsAre(1)) << "it bounces";
  restart();
  for (const int left : {3, 2, 1, 0, 0}) see(square(left, 30));
  for (int frame = 0; frame < 4; ++frame) see({});
  EXPECT_THAT(see(square(0, 30)), ElementsAre(1)) << "it rests there, and flickers";
  restart();
  for (const int left : {32, 28, 24, 20}) see(square(left, 30));
  for (int frame = 0; frame < 8; ++frame) see({});
  EXPECT_THAT(see(square(20, 30)), ElementsAre(1)) << "it stopped while it was hidden";
}

TEST_F(Tracking, StaysWithinTheGateAndTheClass) {
  next({at(50, 50), segment_of({{300, 50}}, 0)});
  EXPECT_THAT(next({at(101, 50), segment_of({{300, 50}}, 1)}), ElementsAre(3, 4));
}

TEST_F(Tracking, ALargeObjectIsHeldByItsOverlap) {
  settings.gate = 5;
  next({at(200, 200, 100)});
  EXPECT_THAT(next({at(240, 200, 100)}), ElementsAre(1));
}

TEST_F(Tracking, AfterASplitTheLargerPartKeepsTheNumber) {
  for (int frame = 0; frame < 4; ++frame) next({at(100, 100, 20)});
  EXPECT_THAT(next({at(84, 100, 5), at(104, 100, 16)}), ElementsAre(2, 1));
}

TEST_F(Tracking, BallsThatCrossKeepTheirNumbersAtAnyAngleAndSpeed) {
  for (const double speed : {0.5, 2.0, 9.0}) {
    for (int degrees = 30; degrees <= 180; degrees += 30) {
      for (const double radius : {12.0, 8.0}) {
        SCOPED_TRACE(::testing::Message()
                     << speed << " a frame at " << degrees << " degrees, radius " << radius);
        tracker = {};
        const double angle = degrees * std::numbers::pi / 180;
        std::vector<u32> merged;
        for (int frame = 0; frame * speed < 200; ++frame) {
          const double along = frame * speed - 100;
          const Ball first{200 + along, 200, 12};
          const Ball second{200 + along * std::cos(angle), 203 + along * std::sin(angle), radius};
          if (std::hypot(first.x - second.x, first.y - second.y) <= first.radius + radius + 1) {
            merged.push_back(next({segment_of({first, second})}).at(0));
            ASSERT_EQ(merged.back(), merged.front());
          } else {
            ASSERT_THAT(next({segment_of({first}), segment_of({second})}), ElementsAre(1, 2))
                << "frame " << frame;
          }
        }
        EXPECT_FALSE(merged.empty());
      }
    }
  }
}

TEST_F(Tracking, RedoingAStepLeavesNoTrace) {
  next({at(50, 50)});
  EXPECT_THAT(next({at(52, 50), at(200, 50), at(300, 50)}), ElementsAre(1, 2, 3));
  EXPECT_THAT(again({at(300, 50), at(52, 50)}), ElementsAre(2, 1));
  EXPECT_EQ(tracks.paths.at(1).count, 2);
}

TEST_F(Tracking, EndedTracksNeverShareANumberWithLaterOnes) {
  next({at(50, 50)});
  id.epoch = new_stamp();
  EXPECT_THAT(next({at(50, 50)}), ElementsAre(2));
}

TEST_F(Tracking, APathHoldsTheLatestCentroids) {
  for (int frame = 0; frame < 100; ++frame) next({at(20 + frame, 50)});
  const TrackPath& path = tracks.paths.at(0);
  ASSERT_EQ(path.count, TrackPath::kLength);
  EXPECT_EQ(path.points.front(), (Vec2f{120 - TrackPath::kLength, 50}));
  EXPECT_EQ(path.points.back(), (Vec2f{119, 50}));
}

/// 49 dots, about 20 pixels apart.
std::vector<Segment> dots(const std::function<Vec2<double>(int)>& offset_of) {
  std::vector<Segment> all;
  for (int dot = 0; dot < 49; ++dot) {
    const int column = dot % 7, row = dot / 7;
    const Vec2<double> offset = offset_of(dot);
    all.push_back(
        at(300 + 20 * column + dot * dot % 5 + offset.x, 300 + 20 * row + dot * dot % 3 + offset.y, 2));
  }
  return all;
}

TEST_F(Tracking, ACrowdThatDriftsByMostOfItsSpacingKeepsItsNumbers) {
  for (const double step : {3, 9, 15, 27}) {
    restart();
    const std::vector<u32> first = next(dots([](int) { return Vec2<double>{}; }));
    // It also turns back at once, as a stage does.
    for (const int place : {1, 2, 3, 4, 3, 2})
      ASSERT_EQ(next(dots([&](int) { return Vec2<double>{step * place, 2.0 * place}; })), first)
          << step << " " << place;
  }
}

TEST_F(Tracking, ASpotThatAppearsInACrowdDoesNotContinueOneThatVanished) {
  std::vector<Segment> spots = dots([](int) { return Vec2<double>{}; });
  for (int frame = 0; frame < 3; ++frame) next(spots);
  spots[0] = at(280, 290, 2);
  EXPECT_EQ(next(spots)[0], 50U);
}

TEST_F(Tracking, ARunnerBesideAStillCrowdIsHeldFromItsSecondFrame) {
  std::vector<u32> numbers(8);
  for (int frame = 0; frame < 8; ++frame)
    numbers[frame] =
        next(dots([&](int dot) { return dot == 0 ? Vec2<double>{25.0 * frame, -30} : Vec2<double>{}; }))[0];
  EXPECT_THAT(numbers, ElementsAre(1, 50, 50, 50, 50, 50, 50, 50));
}

TEST_F(Tracking, AnimalsGetTheirTracksBackFromAVisitor) {
  const auto numbers_of = [&](const std::vector<Segment>& segments) {
    return tracker
        .step({timeline.place({id.epoch, ++id.index}), {.size = {2000, 2000}}}, segments, settings, false, 2)
        .numbers;
  };
  for (int frame = 0; frame < 9; ++frame) numbers_of({at(100, 100), at(400, 100)});
  for (int frame = 0; frame < 4; ++frame) numbers_of({at(300, 900), at(700, 900)});
  EXPECT_THAT(numbers_of({at(400, 100), at(700, 900)})[0], 2U);
  EXPECT_THAT(numbers_of({at(100, 100), at(400, 100)}), ElementsAre(1, 2));
}

TEST_F(Tracking, ACrowdKeepsItsNumbersWithAFewPairingsEach) {
  constexpr int kSide = 200;
  Random random(5);
  std::vector<Blob> earlier;
  for (int frame = 0; frame < 4; ++frame) {
    std::vector<Segment> dots(kSide * kSide);
    for (int dot = 0; dot < kSide * kSide; ++dot) {
      const int row = dot / kSide;
      dots[dot] = at(9 + dot % kSide * 8 + frame + between(random, 0, 1), 9 + row * 8, 1);
    }
    const std::vector<u32>& numbers = next(dots);
    ASSERT_TRUE(std::ranges::is_sorted(numbers));
    ASSERT_EQ(numbers.back(), kSide * kSide);

    std::vector<Blob> blobs(dots.size());
    std::ranges::transform(dots, blobs.begin(), blob_of);
    EXPECT_LT(track_pairings(blobs, earlier, 4096).size(), 20 * dots.size());
    earlier = blobs;
  }
}

}  // namespace
}  // namespace voxscope::test
