#include <algorithm>
#include <numbers>
#include <numeric>
#include <opencv2/imgcodecs.hpp>

#include "app/formats/nrrd.hpp"
#include "app/formats/volume_file.hpp"
#include "app/formats/volume_statistics.hpp"
#include "app/sources/demo.hpp"
#include "core/base/view.hpp"
#include "tests/commands/command_fixture.hpp"
#include "tests/formats/volumes.hpp"
#include "tests/support/python.hpp"

namespace voxscope::test {
namespace {

class Export : public OnEachBackend {
 protected:
  Volume exported(Words arguments, std::string_view name) {
    arguments.insert(arguments.begin(), {"export", "-o", folder / name});
    voxscope(arguments);
    return read_volume(folder / name);
  }
};
ON_BOTH_BACKENDS(Export);

std::vector<bool> solid_voxels(const Volume& volume) {
  const std::vector<u8> values = values_of<u8>(volume);
  return {values.begin(), values.end()};
}

/// The bin of a line's highest value among `bins`, in one frame of an OCT volume.
int brightest_bin(const Volume& volume, int frame, int line, Range<int> bins) {
  const auto decibels = packed(reinterpret_cast<const float*>(volume.data.data()), volume.size);
  int best = bins.low;
  for (int bin = bins.low; bin <= bins.high; ++bin)
    if (decibels(line, bin, frame) > decibels(line, best, frame)) best = bin;
  return best;
}

/// One lopsided object, stored with its axes in this order and these of them backwards.
Volume scan_stored_as(std::array<int, 3> order, int backwards, bool in_ras) {
  constexpr Vec3i kSize{12, 8, 6};
  constexpr Vec3f kSides{1, 1.5, 2};
  Volume scan{.size = {kSize[order[0]], kSize[order[1]], kSize[order[2]]},
              .spacing = {kSides[order[0]], kSides[order[1]], kSides[order[2]]},
              .space = VolumeSpace{in_ras ? "right-anterior-superior" : "left-posterior-superior"}};
  for (int axis = 0; axis < 3; ++axis) {
    std::array<double, 3> step{};
    step.at(order[axis]) =
        kSides[order[axis]] * ((backwards >> axis & 1) != 0 ? -1 : 1) * (in_ras && order[axis] < 2 ? -1 : 1);
    scan.space->directions.at(axis) = {step[0], step[1], step[2]};
  }
  for (int index = 0; index < 12 * 8 * 6; ++index) {
    const Vec3i stored{index % scan.size.x, index / scan.size.x % scan.size.y,
                       index / scan.size.x / scan.size.y};
    std::array<int, 3> at{};
    for (int axis = 0; axis < 3; ++axis)
      at.at(order[axis]) =
          (backwards >> axis & 1) != 0 ? kSize[order[axis]] - 1 - stored[axis] : stored[axis];
    scan.data.push_back(static_cast<std::byte>(at[0] + 2 * at[1] + 3 * at[2] < 14 ? 200 : 0));
  }
  return scan;
}

TEST_P(Export, AScanLooksTheSameHoweverItsAxesAreStored) {
  const auto shown = [&](const Volume& scan) {
    write_nrrd(folder / "in.nrrd", scan);
    const Volume copy = exported({folder / "in.nrrd"}, "out.nrrd");
    EXPECT_EQ(std::tie(copy.data, copy.space), std::tie(scan.data, scan.space));
    voxscope({"render", folder / "in.nrrd", "-o", folder / "a.png", "--size", "96x72", "--volume-threshold",
              "100"});
    return std::pair(cv::imread(folder / "a.png"),
                     exported({folder / "in.nrrd", "--volume-threshold", "100"}, "a.vox"));
  };
  const auto [picture, model] = shown(scan_stored_as({0, 1, 2}, 0, false));
  for (const Volume& scan : {scan_stored_as({0, 1, 2}, 1, false), scan_stored_as({0, 1, 2}, 6, true),
                             scan_stored_as({1, 2, 0}, 2, false), scan_stored_as({0, 2, 1}, 0, true)}) {
    const auto [other_picture, other_model] = shown(scan);
    EXPECT_GT(cv::PSNR(other_picture, picture), 40);
    EXPECT_EQ(other_model.size, model.size);
    EXPECT_EQ(solid_voxels(other_model), solid_voxels(model));
  }
}

TEST_P(Export, FloatColourIsMeasuredAsColourAndStackedAsLuma) {
  cv::Mat picture(8, 12, CV_32FC3, cv::Scalar(-1, 0, 3));
  picture(cv::Rect(1, 2, 3, 2)) = cv::Scalar(3, 1, -1);
  cv::imwrite(folder / "a.pfm", picture);
  const Table rows = analyze(
      {folder / "a.pfm", "--float-range=-1:3", "--mirror", "--class", "blue=rgb:0-9,120-135,250-255"});
  ASSERT_EQ(rows.size(), 1);
  EXPECT_EQ(rows.number(0, "x"), 9);
  EXPECT_EQ(rows.number(0, "blue"), 65535);
  const std::vector<float> luma =
      values_of<float>(exported({folder / "a.pfm", "--view", "volume", "--mirror"}, "a.nrrd"));
  EXPECT_NEAR(luma.at(0), 0.299 * 3 - 0.114, 1e-6);
  EXPECT_NEAR(luma.at(2 * 12 + 9), 0.114 * 3 + 0.587 - 0.299, 1e-6);
}

TEST_P(Export, TheChosenChannelAndItsCalibrationReachEveryCommand) {
  SKIP_WITHOUT_TIFFFILE();
  write_with_python(folder,
                    "imwrite('a.tif', ramp(3, 2), imagej=True, resolution=(2, 2), "
                    "metadata={'axes': 'TCYX', 'unit': 'um', 'finterval': 5})");
  for (const Words& frames : {Words{}, Words{"--frames", "3"}}) {
    Words arguments{folder / "a.tif", "--channel", "2"};
    arguments.insert(arguments.end(), frames.begin(), frames.end());
    const Volume stack = exported(arguments, "a.nrrd");
    EXPECT_EQ(values_of<u16>(stack).back(), 5);
    EXPECT_EQ(std::tie(stack.size.z, stack.spacing.x, stack.unit), std::tuple(3, 0.5F, "um"));
  }
  const Table rows = analyze({folder / "a.tif", "--channel", "2", "--range", "0:9"});
  EXPECT_EQ(rows.number(2, "red"), 5);
  EXPECT_EQ(rows.number(2, "time_s"), 10);
  EXPECT_THAT(
      output_of({"info", folder / "a.tif"}),
      ::testing::ContainsRegex("fps +0.2\nspacing +0.5 x 0.5 x 1\nunit +um\ninterval_s +5.0\nchannels +2\n"));
}

TEST_P(Export, KeepsAVolumesValuesAndThresholdsItForVox) {
  std::vector<std::int16_t> values(300 * 3 * 2, -1000);
  values[0] = values[299] = values[900 + 600 + 7] = 400;
  Volume volume = volume_of({300, 3, 2}, VoxelType::I16, values);
  volume.spacing = {0.5, 0.5, 2};
  write_nrrd(folder / "in.nrrd", volume);
  const Volume copy = exported({folder / "in.nrrd"}, "out.NRRD");
  EXPECT_EQ(std::tie(copy.size, copy.type, copy.spacing, copy.data),
            std::tie(volume.size, volume.type, volume.spacing, volume.data));

  const Volume model = exported({folder / "in.nrrd", "--volume-threshold", "0"}, "out.vox");
  std::vector<bool> expected;
  expected.reserve(values.size());
  for (const std::int16_t value : values) expected.push_back(value > 0);
  EXPECT_EQ(model.size, volume.size);
  EXPECT_EQ(solid_voxels(model), expected);
}

TEST_P(Export, WritesEachSceneOfFramesAlikeInBothFormats) {
  for (const char* view : {"relief", "colours", "trails"}) {
    const Words scene{"demo:272x64", "--frames", "3", "--view", view};
    const u64 voxels = statistics_of(exported(scene, "a.vox")).voxels;
    EXPECT_GT(voxels, 100U) << view;
    EXPECT_EQ(voxels, std::ranges::count(solid_voxels(exported(scene, "a.nrrd")), true)) << view;
  }
}

TEST_P(Export, AVoxFileSurvivesAnotherExport) {
  const Volume first = exported({"demo:272x64", "--frames", "1"}, "a.vox");
  const Volume second = exported({folder / "a.vox"}, "b.vox");
  EXPECT_EQ(first.size.x, 272);
  ASSERT_EQ(second.size, first.size);
  EXPECT_TRUE(std::ranges::equal(values_of<u8>(first), values_of<u8>(second),
                                 [&](u8 a, u8 b) { return first.palette[a] == second.palette[b]; }));
}

TEST_P(Export, StacksEveryFrameUnchanged) {
  std::vector<u16> values(5 * 3 * 300);
  std::iota(values.begin(), values.end(), 60000);
  const Words frames{folder.write("in.raw", bytes_of(values)), "--raw", "5x3:u16", "--view", "volume"};
  const Volume stack = exported(frames, "a.nrrd");
  EXPECT_EQ(stack.size, (Size3{5, 3, 300}));
  EXPECT_EQ(values_of<u16>(stack), values);
}

TEST_P(Export, AStackAsVoxSaysWhenItHasLostFrames) {
  const Outcome outcome = run_voxscope(
      {"export", "demo:32x32", "--frames", "5", "--view", "volume", "--stack", "3", "-o", folder / "a.vox"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("the last 3 of 5 frames"));
}

TEST_P(Export, TakesAMultiPageTiffAsAVolume) {
  SKIP_UNLESS_WORKS("command -v tiffcp");
  const auto page = folder / "page.tif";
  voxscope({"render", "demo:32x24", "--frames", "1", "--view", "red", "-o", page});
  ASSERT_EQ(run({"tiffcp", page, page, page, folder / "stack.tif"}).status, 0);
  const Volume stack = exported({folder / "stack.tif"}, "a.nrrd");
  EXPECT_EQ(stack.size, (Size3{32, 24, 3}));
  EXPECT_EQ(stack.data, read_volume(folder / "stack.tif").data);
}

TEST_P(Export, WritesOctAsLinesByDepthByFrames) {
  std::vector<float> spectra;
  for (int line = 0; line < 3 * 2; ++line)
    for (int n = 0; n < 1000; ++n)
      spectra.push_back(static_cast<float>(2 * std::cos(2 * std::numbers::pi * (100 + line) * n / 1000)));
  const Volume volume = exported({folder.write("in.raw", bytes_of(spectra)), "--raw", "1000x3:f32", "--oct",
                                  "--dc", "none", "--window", "rectangle"},
                                 "a.nrrd");
  ASSERT_EQ(volume.size, (Size3{3, 500, 2}));
  ASSERT_EQ(volume.type, VoxelType::F32);
  for (int line = 0; line < 3 * 2; ++line)
    EXPECT_EQ(brightest_bin(volume, line / 3, line % 3, {0, 499}), 100 + line);
  EXPECT_NEAR(static_cast<double>(statistics_of(volume).max), 60, 0.001);
}

TEST_P(Export, FindsThePhantomsInterfaces) {
  const Volume volume = exported({"demo:oct", "--oct", "--frames", "2"}, "a.nrrd");
  ASSERT_EQ(volume.size, (Size3{1000, 512, 2}));
  for (const int line : {100, 500, 850}) {
    for (const float depth : demo_oct_depths(1, line)) {
      const auto bin = static_cast<int>(depth);
      EXPECT_NEAR(brightest_bin(volume, 1, line, {bin - 8, bin + 8}), depth, 1.5) << line;
    }
  }
}

TEST_P(Export, SharpensTheRealMirrorWithItsCurveFile) {
  SKIP_WITHOUT_DATA();
  const Volume volume = exported({data_file("oct/mirror_1024x1_f32.raw"), "--raw", "1024x1:f32", "--oct",
                                  "--dc", "none", "--resample", data_file("oct/resample.csv")},
                                 "a.nrrd");
  const std::vector<float> profile = values_of<float>(volume);
  EXPECT_EQ(brightest_bin(volume, 0, 0, {0, 511}), 125);
  EXPECT_EQ(std::ranges::count_if(profile, [&](float db) { return db > profile[125] - 6.02F; }), 2);
}

TEST(ExportErrors, NameTheCauseAndLeaveNoFile) {
  const ScratchFolder inputs;
  const ScratchFolder outputs;
  const std::string out = outputs / "a.nrrd";
  const std::string raw = inputs.write("in.raw", std::string(512, 'x'));
  expect_failure({"export", "demo", "-o", outputs / "a.obj"}, 2, ".vox");
  expect_failure({"export", "demo", "--view", "red", "-o", out}, 2, "a 2D view has no voxels");
  expect_failure({"export", "demo", "-o", outputs / "no/a.vox"}, 1, "create its folder");
  expect_failure({"export", raw, "--raw", "256x3:u8", "--oct", "-o", out}, 1, "in.raw");
  expect_failure({"export", raw, "--raw", "8x64:u8", "--oct", "-o", out}, 1, "8 samples");
  expect_failure(
      {"export", raw, "--raw", "256x2:u8", "--oct", "--resample", inputs.write("k.csv", "1\n2\n"), "-o", out},
      1, "k.csv");
  expect_failure({"export", inputs.write("cut.vox", "VOX \x96"), "-o", out}, 1, "truncated");
  EXPECT_TRUE(std::filesystem::is_empty(outputs.path()));

  const Volume volume = volume_of<u8>({1, 1, 1}, VoxelType::U8, {7});
  write_nrrd(out, volume);
  expect_failure({"export", out, "-o", out}, 1, "would replace the input");
  std::filesystem::create_symlink("/dev/full", outputs / "full.nrrd");
  expect_failure({"export", out, "-o", outputs / "full.nrrd"}, 1, "No space left");
}

}  // namespace
}  // namespace voxscope::test
