#include "app/setup/camera_size.hpp"

#include <gtest/gtest.h>

#include "tests/support/files.hpp"

namespace voxscope::test {
namespace {

Size2 size_for(const Settings& settings, bool has_gpu = true) {
  std::vector<CameraMode> offered;
  for (const Size2 size : {Size2{320, 240}, {720, 480}, {640, 480}, {1280, 480}, {1280, 720}, {1920, 1080}})
    offered.push_back({"MJPG", size, {30}});
  return camera_size_for(offered, settings, false, has_gpu);
}

TEST(CameraSize, OfADepthCameraIsTheOneThatWasCalibrated) {
  const ScratchFolder folder;
  const std::vector<CameraMode> offered{
      {"Z16", {1280, 720}, {30}}, {"Z16", {640, 480}, {30}}, {"Z16", {848, 480}, {30}}};
  Settings settings;
  settings.camera.size = {1280, 720};
  EXPECT_EQ(depth_size_for(offered, settings), settings.camera.size);
  settings.depth.calibration_file = folder.write("both.yml", R"(
color: {width: 1280, height: 720, fx: 912.4, fy: 912.1, cx: 641.2, cy: 362.8}
depth: {width: 848, height: 480, fx: 425.0, fy: 425.0, cx: 423.6, cy: 239.7}
depth_to_color: {rotation: [[1, 0, 0], [0, 1, 0], [0, 0, 1]], translation: [0.015, 0, 0]}
)");
  EXPECT_EQ(depth_size_for(offered, settings), (Size2{848, 480}));
}

TEST(CameraSize, IsTheBestForPeopleUnlessSomethingIsInPixels) {
  Settings settings;
  EXPECT_EQ(size_for(settings), Size2{});
  settings.view = View::Figures;
  EXPECT_EQ(size_for(settings), (Size2{1920, 1080}));
  EXPECT_EQ(size_for(settings, false), (Size2{640, 480}));
  settings.segments.roi = {1, 2, 3, 4};
  EXPECT_EQ(size_for(settings), Size2{});
  settings.camera.size = {320, 240};
  EXPECT_EQ(size_for(settings), (Size2{320, 240}));
}

TEST(CameraSize, IsACalibrationsWhateverElseIsAsked) {
  const ScratchFolder folder;
  Settings settings{.view = View::Figures, .camera = {.size = {1920, 1080}}};
  settings.depth.calibration_file =
      folder.write("sized.yaml", "{width: 1280, height: 720, fx: 900, fy: 900, cx: 641, cy: 362}");
  EXPECT_EQ(size_for(settings), (Size2{1280, 720}));
  settings.depth.calibration_file = folder.write("bare.txt", "525 0 319.5\n0 525 239.5\n0 0 1\n");
  EXPECT_EQ(size_for(settings), (Size2{640, 480}));
  settings.depth = {.intrinsics = Pinhole{525, 525, 319.5F, 239.5F}};
  EXPECT_EQ(size_for(settings), (Size2{640, 480}));
  settings.file.stereo = StereoLayout::SideBySide;
  EXPECT_EQ(size_for(settings), (Size2{1280, 480}));
}

}  // namespace
}  // namespace voxscope::test
