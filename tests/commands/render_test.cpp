#include <nlohmann/json.hpp>
#include <opencv2/imgcodecs.hpp>

#include "tests/commands/command_fixture.hpp"
#include "tests/commands/pictures.hpp"

namespace voxscope::test {
namespace {

class Render : public OnEachBackend {
 protected:
  cv::Mat picture(Words arguments) const {
    arguments.insert(arguments.begin(), {"render", "-o", folder / "out.png"});
    voxscope(arguments);
    return cv::imread(folder / "out.png");
  }

  std::string volume() const {
    const cv::Mat values = blobs({16, 16 * 16}, CV_8UC1);
    return folder.write("v.nrrd", "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 16 16 16\nencoding: raw\n\n" +
                                      std::string(values.ptr<char>(), values.total()));
  }

  nlohmann::json video_facts(Words arguments) const {
    arguments.insert(arguments.begin(), {"render", "-o", folder / "out.mkv"});
    voxscope(arguments);
    return nlohmann::json::parse(output_of({"info", folder / "out.mkv", "--json"}));
  }
};
ON_BOTH_BACKENDS(Render);

TEST_P(Render, A2dViewIsTheLastFramePixelForPixel) {
  std::filesystem::create_directory(folder / "in");
  const cv::Mat last = blobs({83, 61}, CV_8UC3, 2);
  cv::imwrite(folder / "in/frame2.png", blobs({40, 30}, CV_8UC3));
  cv::imwrite(folder / "in/frame10.png", last);
  EXPECT_EQ(cv::norm(picture({folder / "in", "--view", "frame", "--size", "20x20"}), last), 0);
  EXPECT_EQ(picture({folder / "in", "--view", "frame", "--frames", "1"}).size(), cv::Size(40, 30));

  cv::Mat shown;
  cv::Mat green;
  cv::extractChannel(picture({folder / "in", "--view", "green"}), shown, 1);
  cv::extractChannel(last, green, 1);
  EXPECT_EQ(cv::norm(shown, green), 0);
}

TEST_P(Render, Each3dViewShowsSomethingOfItsOwn) {
  std::vector<cv::Mat> pictures{picture({volume(), "--size", "81x61"})};
  for (const char* view : {"relief", "colours", "trails", "volume", "figures"})
    pictures.push_back(picture({"demo:96x64", "--view", view, "--frames", "12", "--size", "81x61", "--class",
                                "ball=hsv:0-179,120-255,50-255"}));
  const cv::Mat nothing = picture({volume(), "--size", "81x61", "--volume-threshold", "999"});
  for (std::size_t index = 0; index < pictures.size(); ++index) {
    ASSERT_EQ(pictures[index].size(), cv::Size(81, 61));
    EXPECT_GT(cv::norm(pictures[index], nothing, cv::NORM_INF), 30) << index;
    EXPECT_GT(cv::norm(pictures[index], pictures[(index + 1) % pictures.size()], cv::NORM_INF), 30) << index;
  }
}

TEST_P(Render, ABackdropIsAColourOrAPicture) {
  cv::imwrite(folder / "beach.png", cv::Mat(9, 16, CV_8UC3, cv::Scalar(200, 100, 50)));
  const auto corner = [&](const char* view, const std::string& backdrop) {
    return picture(
               {"demo:96x64", "--frames", "1", "--size", "160x60", "--view", view, "--backdrop", backdrop})
        .at<cv::Vec3b>(0, 0);
  };
  for (const char* view : {"relief", "figures"}) {
    EXPECT_EQ(corner(view, "#00b140"), cv::Vec3b(0x40, 0xb1, 0));
    EXPECT_EQ(corner(view, folder / "beach.png"), cv::Vec3b(200, 100, 50));
  }
}

TEST_P(Render, ATransparentBackdropGivesAlphaInPngWebmAndGif) {
  SKIP_UNLESS_WORKS("command -v ffmpeg");
  const auto rendered = [&](const std::string& name, const char* backdrop) {
    voxscope({"render", volume(), "--frames", "3", "--size", "81x61", "--backdrop", backdrop, "-o",
              folder / name});
    // FFmpeg's own VP9 decoder drops alpha, so OBS uses libvpx.
    const Outcome decoded = run_script("ffmpeg -y -v error $1 -i \"$2\" -frames:v 1 -pix_fmt rgba \"$2.png\"",
                                       {name.ends_with("webm") ? "-c:v libvpx-vp9" : "", folder / name});
    EXPECT_EQ(decoded.status, 0) << decoded.err;
    return cv::Mat_<cv::Vec4b>(cv::imread(folder / (name + ".png"), cv::IMREAD_UNCHANGED));
  };
  for (const auto& [clear_name, solid_name, tolerance] :
       {std::tuple{"a.png", "b.png", 0.5}, {"a.gif", "b.gif", 6.0}, {"a.webm", "b.gif", 12.0}}) {
    const cv::Mat_<cv::Vec4b> clear = rendered(clear_name, "transparent"),
                              solid = rendered(solid_name, "magenta");
    ASSERT_EQ(clear.size(), cv::Size(81, 61));
    int empty = 0, filled = 0;
    double error = 0;
    for (int index = 0; index < 81 * 61; ++index) {
      const cv::Vec4b &own = clear(index / 81, index % 81), &other = solid(index / 81, index % 81);
      if (other == cv::Vec4b(255, 0, 255, 255)) {
        ++empty;
        EXPECT_LT(own[3], 40) << clear_name;
      } else if (own[3] > 250) {
        ++filled;
        error += cv::norm(cv::Vec4d(own) - cv::Vec4d(other), cv::NORM_INF);
      }
    }
    EXPECT_GT(lesser(empty, filled), 300) << clear_name;
    EXPECT_LT(error / filled, tolerance) << clear_name;
  }
}

TEST_P(Render, AGifKeepsTheSourcesPaceWithinFiftyFramesASecond) {
  for (const auto& [source, frames] : {std::pair{"demo:48x32@25", 10}, {"demo:48x32@100", 5}}) {
    voxscope({"render", source, "--frames", "10", "--view", "frame", "-o", folder / "a.gif"});
    const Table table = analyze({folder / "a.gif", "--per-frame", "-"});
    ASSERT_EQ(table.size(), frames);
    EXPECT_NEAR(table.number(4, "time_s"), frames == 10 ? 0.16 : 0.08, 1e-3);
  }
}

TEST_P(Render, AVideoHasEveryFrameOrOneTurnOfAVolume) {
  const nlohmann::json frames = video_facts({"demo:96x64", "--frames", "7", "--size", "51x33"});
  EXPECT_EQ(frames["frames"], 7);
  EXPECT_EQ(frames["size"], nlohmann::json({51, 33}));
  EXPECT_EQ(video_facts({volume(), "--size", "32x24"})["frames"], 120);
}

TEST_P(Render, OrbitMovesTheCameraAsYawWould) {
  const auto video = [&](Words arguments) {
    arguments.insert(arguments.end(), {"--size", "96x64", "--relief-depth", "30"});
    video_facts(arguments);
    const std::string file = folder / "out.mkv";
    return picture({file, "--view", "frame", "--frames", "2"});
  };
  const auto difference = [](const cv::Mat& a, const cv::Mat& b) {
    return cv::norm(a, b, cv::NORM_L1) / a.total();
  };
  const std::string still = folder / "still.png";
  cv::imwrite(still, blobs({48, 32}, CV_8UC3));
  // The second of four frames is a quarter of the way round.
  for (const auto& [orbit, yaw] : {std::pair{"sway", "18"}, {"auto", "18"}, {"turn", "90"}}) {
    const cv::Mat moved = video({still, "--orbit", orbit, "--frames", "4"});
    EXPECT_LT(2 * difference(moved, video({still, "--yaw", yaw})), difference(moved, video({still})))
        << orbit;
  }
  // At 0.4 frames a second, so is the second frame of a source.
  const cv::Mat moved = video({"--orbit", "demo:48x32@0.4", "--frames", "2"});
  EXPECT_LT(2 * difference(moved, video({"demo:48x32@0.4", "--frames", "2", "--yaw", "18"})),
            difference(moved, video({"demo:48x32@0.4", "--frames", "2"})));
}

TEST_P(Render, AVideoIsCalledEmptyOnlyIfEveryFrameIs) {
  const auto messages = [&](char first) {
    const std::string frames = std::string(128, 0) + std::string(128, first) + std::string(4096 * 2 - 256, 0);
    return run_voxscope({"render", folder.write("frames.raw", frames), "--raw", "16x16:u8", "--view",
                         "figures", "--segment", "threshold", "--range", "50:255", "--stage", "none",
                         "--size", "32x24", "-o", folder / "out.mp4", "--backend",
                         GetParam() == Backend::Cuda ? "cuda" : "cpu"})
        .err;
  };
  EXPECT_THAT(messages(100), ::testing::Not(HasSubstr("empty")));
  EXPECT_THAT(messages(0), HasSubstr("the scene is empty"));
}

TEST_P(Render, SaysWhatItAssumesAndWhyAPictureIsEmpty) {
  const auto messages = [&](Words arguments) {
    arguments.insert(arguments.begin(), {"render", "-o", folder / "out.png", "--size", "32x24", "--backend",
                                         GetParam() == Backend::Cuda ? "cuda" : "cpu"});
    return run_voxscope(arguments).err;
  };
  EXPECT_THAT(messages({"demo:96x64"}), HasSubstr("has no end, so 30 frames are taken"));
  EXPECT_THAT(messages({"demo:96x64", "--frames", "1", "--roi", "500,0,9,9"}),
              HasSubstr("outside the 96x64 frame"));
  EXPECT_THAT(messages({"demo:96x64", "--frames", "5", "--view", "volume", "--stack", "3"}),
              HasSubstr("last 3 of 5 frames"));
  EXPECT_THAT(
      messages({folder.write("black.raw", std::string(64, 0)), "--raw", "4x4:u8", "--view", "volume"}),
      HasSubstr("the scene is empty"));
  EXPECT_THAT(messages({volume(), "--volume-threshold", "999"}), HasSubstr("the scene is empty"));
  EXPECT_THAT(messages({volume(), "--pan", "0,0,50"}), HasSubstr("no voxel is in sight"));
  EXPECT_THAT(messages({volume(), "--view", "red"}), HasSubstr("no 2D view"));
}

}  // namespace
}  // namespace voxscope::test
