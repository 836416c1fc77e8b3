#include <functional>
#include <numeric>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "app/setup/face_finder.hpp"
#include "app/sources/source.hpp"
#include "tests/commands/command_fixture.hpp"
#include "tests/engine/engine_fixture.hpp"

namespace voxscope::test {
namespace {

Settings foreground_on(Backend backend) {
  Settings settings = threshold_on(backend);
  settings.segments = {.mode = SegmentMode::Foreground};
  return settings;
}

cv::Mat mask_of(Engine& engine) {
  HostImage<u32> labels = labels_of(engine);
  return cv::Mat(labels.size.height, labels.size.width, CV_32S, labels.pixels.data()) != 0;
}

double overlap(const cv::Mat& a, const cv::Mat& b) {
  return static_cast<double>(cv::countNonZero(a & b)) / cv::countNonZero(a | b);
}

/// A cartoon that the cascade takes for a face, on a body.
cv::Mat cartoon(cv::Mat& figure) {
  cv::Mat picture(240, 320, CV_8UC3, cv::Scalar(110, 140, 100));
  figure = cv::Mat::zeros(picture.size(), CV_8U);
  const auto oval = [&](cv::Point centre, cv::Size radii, const cv::Scalar& colour) {
    cv::ellipse(picture, centre, radii, 0, 0, 360, colour, cv::FILLED);
    cv::ellipse(figure, centre, radii, 0, 0, 360, 255, cv::FILLED);
  };
  oval({160, 230}, {80, 112}, {130, 50, 40});
  oval({160, 72}, {33, 42}, {30, 40, 60});
  oval({160, 84}, {28, 38}, {150, 175, 220});
  for (const int x : {148, 172}) {
    oval({x, 75}, {8, 5}, {95, 110, 150});
    oval({x, 76}, {4, 3}, {40, 40, 50});
    oval({x, 68}, {8, 1}, {50, 60, 80});
  }
  oval({160, 93}, {6, 2}, {100, 120, 160});
  oval({160, 104}, {10, 2}, {80, 85, 140});
  cv::GaussianBlur(picture, picture, {}, 1.5);
  return picture;
}

class People : public OnEachBackend {
 protected:
  /// Calls `look` after each of a clip's first frames.
  static void play(const std::string& clip, int frames, const std::function<void(int, Engine&)>& look) {
    Engine engine(foreground_on(GetParam()), {.find_faces = make_face_finder()});
    const std::unique_ptr<Source> source = open_source(data_file("people/" + clip));
    for (int index = 0; index < frames; ++index) {
      engine.push(frame_set_of(source->read()));
      engine.run({.segments = true});
      look(index, engine);
    }
  }
};
ON_BOTH_BACKENDS(People);

TEST_P(People, MatchTheModelLabelledMasks) {
  SKIP_WITHOUT_DATA();
  std::vector<double> scores;
  for (const std::string name : {"again", "bird", "help", "milk", "school", "walk"}) {
    play(name + ".mkv", 46, [&](int index, Engine& engine) {
      if (index != 30 && index != 45) return;
      const cv::Mat truth = cv::imread(data_file("people/" + name + "_" + std::to_string(index) + ".png"),
                                       cv::IMREAD_GRAYSCALE) > 127;
      scores.push_back(overlap(mask_of(engine), truth));
      EXPECT_GE(scores.back(), 0.75) << name << " " << index;
    });
  }
  EXPECT_GE(std::reduce(scores.begin(), scores.end()) / 12, 0.90);
}

TEST_P(People, WhoWalkInStayWholeAndLeaveNoGhost) {
  SKIP_WITHOUT_DATA();
  play("walk-in.mp4", 461, [&](int index, Engine& engine) {
    const std::vector<Segment> segments = engine.run({.segments = true}).analysis->segments;
    if (index < 55 || (index >= 206 && index < 218) || index >= 456) {
      EXPECT_EQ(segments.size(), 0U) << index;
    } else if ((index >= 85 && index <= 170) || (index >= 245 && index <= 420)) {
      // Each stands from about row 20 to row 385, and is some 100 pixels wide.
      ASSERT_EQ(segments.size(), 1U) << index;
      const cv::Mat mask = mask_of(engine);
      EXPECT_NEAR(cv::boundingRect(mask).height, 365, 30) << index;
      EXPECT_NEAR(cv::countNonZero(mask), 30000, 6000) << index;
    }
  });
}

TEST_P(People, AreFoundInOnePictureByTheirFace) {
  cv::Mat figure;
  cv::imwrite(folder / "cartoon.png", cartoon(figure));
  const Table table = analyze({folder / "cartoon.png", "--segment", "foreground"});
  ASSERT_EQ(table.size(), 1U);
  EXPECT_NEAR(table.number(0, "area") / cv::countNonZero(figure), 1, 0.05);
}

TEST(FaceFinder, FindsAFaceAndNoneInALandscape) {
  cv::Mat figure;
  cv::Mat grey;
  cv::cvtColor(cartoon(figure), grey, cv::COLOR_BGR2GRAY);
  const FaceFinder find = make_face_finder();
  ASSERT_TRUE(find) << installed_face_cascade() << " is missing";
  const std::vector<Face> faces = find(packed<const u8>(grey.data, {grey.cols, grey.rows}));
  ASSERT_EQ(faces.size(), 1U);
  EXPECT_NEAR(faces[0].box.left + faces[0].box.width / 2.0, 160, 4);
  EXPECT_NEAR(faces[0].box.width, 64, 12);

  const HostImage<patterns::Bgr> hills = patterns::landscape({320, 240});
  const HostImage<u8> green = patterns::draw<u8>(hills.size, [&](int x, int y) { return hills(x, y)[1]; });
  EXPECT_TRUE(find(green.view()).empty());
  EXPECT_TRUE(find(green.view().crop({0, 0, 1, 1})).empty());
}

TEST(FaceFinder, ADamagedCascadeIsNamed) {
  const ScratchFolder folder;
  const FaceFinder find = make_face_finder(folder.write("faces.xml", "<opencv_storage><casc"));
  const HostImage<u8> grey({40, 40});
  EXPECT_THAT([&] { find(grey.view()); },
              ::testing::ThrowsMessage<Error>(HasSubstr("faces.xml is not an OpenCV cascade")));
}

TEST(FaceFinder, AnEngineWithoutOneSaysSoInTheForegroundModeAlone) {
  Engine engine(threshold_on(Backend::Cpu), {.find_faces = make_face_finder("absent.xml")});
  EXPECT_THAT(problems_of(engine), ::testing::Not(HasSubstr("face seed")));
  engine.set_settings(foreground_on(Backend::Cpu));
  EXPECT_THAT(problems_of(engine), HasSubstr("no face seed"));

  Engine seeded(foreground_on(Backend::Cpu), {.find_faces = make_face_finder()});
  EXPECT_THAT(problems_of(seeded), ::testing::Not(HasSubstr("face seed")));
}

}  // namespace
}  // namespace voxscope::test
