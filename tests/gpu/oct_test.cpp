#include <cstring>
#include <fstream>
#include <iterator>
#include <random>

#include "gpu/device/buffer.hpp"
#include "gpu/oct/oct_stage.hpp"
#include "tests/gpu/oct_reference.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/cufft.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/files.hpp"

namespace voxscope::test {
namespace {

constexpr double kToleranceDb = 0.05;

/// A bright source spectrum with the fringes of two reflectors, which move from line to line, and noise.
template <class Sample>
HostImage<Sample> fringes(Size2 size, double full_scale, double contrast = 0.2) {
  std::mt19937 random(size.width);
  std::uniform_real_distribution noise(-0.05, 0.05);
  HostImage<Sample> frame(size);
  for (int y = 0; y < size.height; ++y) {
    for (int n = 0; n < size.width; ++n) {
      const double source = 0.5 + 0.2 * std::sin(3.0 * n / size.width);
      const double signal = std::cos((0.3 + 0.01 * y) * n) + 0.1 * std::cos(2.5 * n + y) + noise(random);
      frame(n, y) = static_cast<Sample>(full_scale * (source + contrast * signal));
    }
  }
  return frame;
}

/// Resampling that overshoots both ends, and dispersion.
OctSettings calibrated(int length) {
  const auto last = static_cast<float>(length - 1);
  return {.resample_cubic = Cubic{-2, last * 0.85F, last * 0.1F + 4, last * 0.05F},
          .dispersion_cubic = Cubic{1, 0, 25, -9}};
}

class Oct : public OnBackend {
 protected:
  /// One stage serves a whole test, so stale tables would show.
  OctStage& stage() { return stage_ ? *stage_ : stage_.emplace(device()); }

  template <class Sample>
  HostImage<float> depth_of(const HostImage<Sample>& frame, const OctSettings& settings,
                            const OctCurves& curves = {}) {
    Buffer<Sample> spectra(device());
    upload(device(), spectra, frame.view());
    return download_image(device(), stage().reconstruct<Sample>(spectra.view(), settings, curves));
  }

  /// Compares the last line and every `step`th before it.
  template <class Sample>
  double error_db(const HostImage<Sample>& frame, const OctSettings& settings, const OctCurves& curves = {},
                  int step = 1) {
    const HostImage<float> depth = depth_of(frame, settings, curves);
    if (depth.size != Size2{frame.size.height, frame.size.width / 2}) return INFINITY;
    double worst = 0;
    for (int y = frame.size.height - 1; y >= 0; y -= step)
      worst = std::max(
          worst,
          worst_difference_db(depth, y, reference_transform(reference_spectrum(frame, y, settings, curves))));
    return worst;
  }

 private:
  std::optional<OctStage> stage_;
};
ON_BOTH_BACKENDS(Oct);

TEST_P(Oct, MatchesTheReferenceAtEveryKindOfLength) {
  // Each size of transform, with and without a chirp, and the longest line that each chirp serves.
  for (const int length : {16, 128, 256, 257, 341, 342, 512, 683, 1000, 1024, 1280, 1365, 1536, 1664, 2048,
                           2731, 2732, 4095, 4096}) {
    const auto frame = fringes<u16>({length, 35}, 65535);
    EXPECT_LT(error_db(frame, calibrated(length), {}, length > 1024 ? 17 : 3), kToleranceDb) << length;
    EXPECT_LT(error_db(frame, {.dc = DcRemoval::Rolling}, {}, 35), kToleranceDb) << length;
  }
}

TEST_P(Oct, MatchesTheReferenceForEverySetting) {
  for (const int length : {256, 301, 1000}) {
    const auto frame = fringes<float>({length, 3}, 1);
    for (int choice = 0; choice < 72; ++choice) {
      OctSettings settings = choice % 5 == 0 ? OctSettings{} : calibrated(length);
      settings.dc = static_cast<DcRemoval>(choice % 3);
      settings.interpolation = static_cast<Interpolation>(choice / 3 % 2);
      settings.dispersion_sign = static_cast<Sign>(choice / 6 % 2);
      settings.window = static_cast<OctWindow>(choice / 12);
      settings.rolling_width = std::array{2, 7, 64, 1024}[choice % 4];
      EXPECT_LT(error_db(frame, settings), kToleranceDb) << length << " " << choice;
    }
  }
}

TEST_P(Oct, CurvesReplaceTheMeanAndTheCubics) {
  const auto frame = fringes<u8>({500, 9}, 255);
  OctCurves curves;
  for (float n = 0; n < 500; ++n) {  // NOLINT(bugprone-float-loop-counter): whole numbers are exact.
    curves.background.push_back(128 + n / 10);
    curves.resample.push_back(499 - n * n / 499);
    curves.dispersion.push_back(std::sin(n / 40));
  }
  EXPECT_LT(error_db(frame, calibrated(500), curves), kToleranceDb);
  curves.dispersion.clear();
  EXPECT_LT(error_db(frame, calibrated(500), curves), kToleranceDb);
}

TEST_P(Oct, KeepsFaintFringesOnABrightBackground) {
  const auto frame = fringes<u16>({1024, 7}, 65535, 1e-4);
  EXPECT_LT(error_db(frame, {}), kToleranceDb);
  EXPECT_LT(error_db(frame, {.dc = DcRemoval::Rolling}), kToleranceDb);
}

TEST_P(Oct, ACosineLandsInItsBinAndSilenceOnTheFloor) {
  HostImage<float> frame({1000, 2});
  for (int n = 0; n < 1000; ++n)
    frame(n, 0) = static_cast<float>(2 * std::cos(2 * std::numbers::pi * 333 * n / 1000));
  const HostImage<float> depth = depth_of(frame, {.dc = DcRemoval::None, .window = OctWindow::Rectangle});
  EXPECT_NEAR(depth(0, 333), 60, 1e-3);
  EXPECT_LT(depth(0, 334), -50);
  EXPECT_NEAR(depth(1, 333), -120, 1e-3);
}

TEST_P(Oct, SamplesThatAreNotFiniteSpoilNothing) {
  auto frame = fringes<float>({300, 6}, 1);
  const HostImage<float> clean = depth_of(frame, {});
  frame(1, 1) = NAN;
  frame(2, 2) = INFINITY;
  frame(298, 2) = -INFINITY;
  const HostImage<float> marred = depth_of(frame, {});
  for (int y = 0; y < 6; ++y) EXPECT_NEAR(marred(y, 15), clean(y, 15), 0.01);
  frame(100, 3) = frame(101, 3) = 3e38F;
  for (const DcRemoval dc : {DcRemoval::Mean, DcRemoval::Rolling, DcRemoval::None})
    EXPECT_TRUE(
        std::ranges::all_of(depth_of(frame, {.dc = dc}).pixels, [](float db) { return std::isfinite(db); }));
}

TEST_P(Oct, TheMeanOfManyLinesIsExact) {
  HostImage<u16> frame({18, 9001});
  for (int y = 0; y < 9001; ++y)
    for (int n = 0; n < 18; ++n) frame(n, y) = static_cast<u16>(50000 + y + n);
  Buffer<u16> spectra(device());
  upload(device(), spectra, frame.view());
  const std::vector<float> mean = download(device(), stage().mean_spectrum<u16>(spectra.view()));
  ASSERT_EQ(mean.size(), 18U);
  for (int n = 0; n < 18; ++n) EXPECT_EQ(mean[n], 54500 + n);
}

TEST_P(Oct, EveryOfferedShapeGivesTheSameResultWithoutAllocating) {
  Buffer<float> spectra(device());
  upload(device(), spectra, fringes<float>({1000, 77}, 1).view());
  const auto run = [&] { return download(device(), stage().reconstruct<float>(spectra.view(), {}, {})); };
  const std::vector<float> expected = run();
  const u64 allocations = device().allocations();
  for (const Kernel* kernel : {&kernel_named("oct.sums"), &kernel_named("oct.mean"), &kernel_named("oct")}) {
    for (const Size3 shape : offered_shapes(*kernel)) {
      device().launches().set_shapes({{std::string(kernel->name), shape}});
      EXPECT_TRUE(run() == expected) << kernel->name << " " << shape_text(shape);
    }
  }
  EXPECT_TRUE(device().launches().take_problems().empty());
  EXPECT_EQ(device().allocations(), allocations);
}

TEST_P(Oct, RefusesLengthsAndCurvesThatDoNotFit) {
  const HostImage<u8> frame({256, 1});
  EXPECT_ERROR(depth_of(HostImage<u8>({4097, 1}), {}), "4097 samples is past the limits of 16 to 4096");
  EXPECT_ERROR(depth_of(HostImage<u8>({1, 256}), {}), "1 samples");
  EXPECT_ERROR(depth_of(frame, {.resample_file = "k.csv"}, {.resample = {1, 2}}),
               "k.csv: the resampling curve has 2 values and a spectrum has 256");
  EXPECT_ERROR(depth_of(frame, {.dispersion_cubic = Cubic{NAN}}),
               "dispersion curve has a value that is not finite");
  EXPECT_EQ(depth_of(frame, {}).size, (Size2{1, 128}));
}

HostImage<float> recording(std::string_view name) {
  const std::string bytes = contents_of(data_file(name));
  HostImage<float> frame({1024, static_cast<int>(bytes.size() / (1024 * sizeof(float)))});
  std::memcpy(frame.pixels.data(), bytes.data(), bytes.size());
  return frame;
}

std::vector<float> recorded_curve(std::string_view name) {
  std::ifstream file(data_file(name));
  return {std::istream_iterator<float>(file), {}};
}

/// The highest bin of a single line, and how many reach half its magnitude.
std::pair<i64, i64> peak_and_width(const HostImage<float>& depth) {
  const auto peak = std::ranges::max_element(depth.pixels);
  return {peak - depth.pixels.begin(),
          std::ranges::count_if(depth.pixels, [&](float db) { return db >= *peak - 6.0206F; })};
}

TEST_P(Oct, ResamplingSharpensTheRealMirror) {
  SKIP_WITHOUT_DATA();
  const HostImage<float> mirror = recording("oct/mirror_1024x1_f32.raw");
  const OctSettings settings{.dc = DcRemoval::None};
  EXPECT_EQ(peak_and_width(depth_of(mirror, settings)), (std::pair<i64, i64>{123, 15}));
  EXPECT_EQ(peak_and_width(depth_of(mirror, settings, {.resample = recorded_curve("oct/resample.csv")})),
            (std::pair<i64, i64>{125, 2}));
}

TEST_P(Oct, MatchesTheReferenceOnTheRealScan) {
  SKIP_WITHOUT_DATA();
  const OctCurves curves{.resample = recorded_curve("oct/resample.csv"),
                         .dispersion = recorded_curve("oct/dispersion.csv")};
  EXPECT_LT(error_db(recording("oct/scan_1024x100_f32.raw"), {}, curves, 37), kToleranceDb);
}

#ifdef VOXSCOPE_HAS_CUFFT
TEST_P(Oct, AgreesWithCufftOnEveryLine) {
  SKIP_WITHOUT_GPU();
  if (!Cufft::is_installed()) GTEST_SKIP() << "the cuFFT library is not installed";
  const auto gpu = make_cuda_device();
  Buffer<std::complex<float>> line(*gpu);
  for (const int length : {1000, 1024, 1664, 4096}) {
    const auto frame = fringes<u16>({length, 41}, 4095);
    const HostImage<float> depth = depth_of(frame, calibrated(length));
    const Cufft cufft(length, 1);
    for (int y = 0; y < frame.size.height; ++y) {
      const Spectrum exact = reference_spectrum(frame, y, calibrated(length), {});
      const std::vector<std::complex<float>> spectrum(exact.begin(), exact.end());
      upload(*gpu, line, packed(spectrum.data(), {length}));
      cufft.enqueue(*gpu, line.view());
      const auto bins = download(*gpu, line.view().crop({0, 0, length / 2, 1}));
      EXPECT_LT(worst_difference_db(depth, y, {bins.begin(), bins.end()}), kToleranceDb)
          << length << " " << y;
    }
  }
}
#endif

}  // namespace
}  // namespace voxscope::test
