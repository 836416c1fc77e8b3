#include <tbb/task_arena.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>

#include "gpu/networks/gpu_threads.hpp"
#include "gpu/networks/layers.hpp"
#include "gpu/networks/network.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/process.hpp"

#define SKIP_WITHOUT_MODELS() \
  if (!installed_models_folder()) GTEST_SKIP() << "the build could not fetch the person models"

namespace voxscope::test {
namespace {

using Floats = std::vector<float>;
/// For each output, the values of one input after another.
using Outputs = std::vector<Floats>;

constexpr std::array kNames{ModelName::PoseDetection, ModelName::PoseLandmark, ModelName::FaceLandmark,
                            ModelName::HandRecrop, ModelName::HandLandmark};
constexpr int kPoseMask = 2;

Model model_of(ModelName name, const std::vector<int>& outputs = {}) {
  return read_model((*load_models())[name], outputs);
}

std::vector<NetworkPixel> noise(std::size_t count) {
  std::mt19937 random(7);
  std::uniform_real_distribution<float> level;
  std::vector<NetworkPixel> pixels(count);
  for (NetworkPixel& pixel : pixels) pixel = {level(random), level(random), level(random)};
  return pixels;
}

Outputs run_on(Device& device, Network& network, const NetworkPixel* pixels, int count,
               const std::vector<int>& positions) {
  DeviceView<NetworkPixel> input = network.input();
  input.extent.z = count;
  copy(device, input, packed(pixels, input.extent));
  network.run(count);
  Outputs outputs;
  for (const int position : positions) {
    const DeviceView<const float> output = network.output(position);
    outputs.push_back(download(device, output.crop({0, 0, output.extent.x, count})));
  }
  return outputs;
}

std::vector<int> all_outputs(ModelName name) {
  std::vector<int> positions(model_of(name).output_sizes.size());
  std::iota(positions.begin(), positions.end(), 0);
  return positions;
}

/// Within 1% of each output's range.
void expect_alike(const Outputs& found, const Outputs& expected) {
  ASSERT_EQ(found.size(), expected.size());
  for (std::size_t i = 0; i < found.size(); ++i) {
    ASSERT_EQ(found[i].size(), expected[i].size());
    const auto [low, high] = std::ranges::minmax(expected[i]);
    float worst = 0;
    for (std::size_t j = 0; j < found[i].size(); ++j) {
      ASSERT_TRUE(std::isfinite(found[i][j]));
      worst = greater(worst, std::abs(found[i][j] - expected[i][j]));
    }
    // A single score has no range.
    EXPECT_LE(worst, found[i].size() > 1 ? (high - low) / 100 : 1e-3F * greater(std::abs(high), 1.0F))
        << "output " << i;
  }
}

double overlap_of_masks(const float* a, const float* b, std::size_t count) {
  double both = 0, either = 0;
  for (std::size_t i = 0; i < count; ++i) {
    both += a[i] > 0 && b[i] > 0;
    either += a[i] > 0 || b[i] > 0;
  }
  EXPECT_GT(either, count / 20) << "the picture should show a person";
  return both / either;
}

Floats floats_in(const std::string& file) {
  const std::string bytes = contents_of(file);
  Floats values(bytes.size() / sizeof(float));
  std::memcpy(values.data(), bytes.data(), bytes.size());
  return values;
}

using NetworkTest = OnBackend;
ON_BOTH_BACKENDS(NetworkTest);

TEST_P(NetworkTest, EveryModelGivesLiteRtsOutputsOnRealPictures) {
  SKIP_WITHOUT_MODELS();
  if (!exists(built_file("litert"))) GTEST_SKIP() << "this needs LiteRT, which scripts/test installs";
  const ScratchFolder folder;
  Words command{VOXSCOPE_PYTHON, "tests/gpu/litert_answers.py", folder.path(), data_file("people/milk.mkv")};
  for (const ModelName name : kNames) command.push_back(*installed_models_folder() / file_name_of(name));
  const Outcome outcome = run(command, {"PYTHONPATH=" + built_file("litert").string()});
  ASSERT_EQ(outcome.status, 0) << outcome.err;

  for (const ModelName name : kNames) {
    SCOPED_TRACE(file_name_of(name));
    const std::string stem = folder / file_name_of(name);
    const Floats levels = floats_in(stem + ".in");
    std::vector<NetworkPixel> pixels;
    for (std::size_t i = 0; i < levels.size(); i += 3)
      pixels.push_back({levels[i], levels[i + 1], levels[i + 2]});
    Network network(device(), *load_models(), name, 4);
    const int count = static_cast<int>(pixels.size() / network.input().size().area());
    const Outputs found = run_on(device(), network, pixels.data(), count, all_outputs(name));
    Outputs expected;
    while (std::filesystem::exists(stem + "." + std::to_string(expected.size())))
      expected.push_back(floats_in(stem + "." + std::to_string(expected.size())));
    expect_alike(found, expected);
    if (name == ModelName::PoseLandmark) {
      EXPECT_GT(
          overlap_of_masks(found[kPoseMask].data(), expected[kPoseMask].data(), found[kPoseMask].size()),
          0.995);
    }
  }
}

TEST_P(NetworkTest, AnInputGivesTheSameBitsInAnyBatchWithAnyThreadsOrBlocks) {
  SKIP_WITHOUT_MODELS();
  for (const ModelName name : kNames) {
    SCOPED_TRACE(file_name_of(name));
    const std::vector<int> positions = all_outputs(name);
    Network network(device(), *load_models(), name, 3);
    const std::size_t area = network.input().size().area();
    const std::vector<NetworkPixel> pixels = noise(3 * area);
    device().launches().set_shapes({});
    Outputs last = run_on(device(), network, pixels.data(), 3, positions);
    for (Floats& values : last) values.erase(values.begin(), values.begin() + values.size() / 3 * 2);

    for (const Size3 shape : offered_shapes(kernel_named("pose_landmark.convolve"))) {
      BlockShapes shapes;
      for (const Kernel* kernel : all_kernels()) {
        if (file_name_of(name).starts_with(kernel->stage)) shapes[std::string(kernel->name)] = shape;
      }
      device().launches().set_shapes(shapes);
      tbb::task_arena(shape.x == 32 ? 1 : tbb::task_arena::automatic).execute([&] {
        EXPECT_TRUE(run_on(device(), network, &pixels[2 * area], 1, positions) == last) << shape.x;
      });
    }
  }
  EXPECT_TRUE(device().launches().take_problems().empty());
}

TEST_P(NetworkTest, OutputsThatNobodyNeedsAreNotComputed) {
  SKIP_WITHOUT_MODELS();
  Network whole(device(), *load_models(), ModelName::PoseLandmark);
  Network part(device(), *load_models(), ModelName::PoseLandmark, 1, {0, 4});
  const std::vector<NetworkPixel> pixels = noise(whole.input().size().area());
  const Outputs expected = run_on(device(), whole, pixels.data(), 1, {0, 4});
  device().launches().begin_frame(true);
  EXPECT_TRUE(run_on(device(), part, pixels.data(), 1, {0, 4}) == expected);
  EXPECT_EQ(part.output(kPoseMask).extent.x, 0);

  const FrameReport report = device().report();
  ASSERT_EQ(report.launches.size(), 2U);
  EXPECT_EQ(report.stages.at(0).stage, "pose_landmark");
  EXPECT_LT(report.launches[0].launches + report.launches[1].launches,
            static_cast<int>(model_of(ModelName::PoseLandmark).layers.size()) - 25);
  EXPECT_ERROR(part.run(2), "a network for 1 inputs was given 2");
}

/// What convolve_kernel does, for the lanes that work together at a time.
template <bool kPointwise, int kRounds>
void convolve_as_gpu(const LayerStep& step, int item) {
  const int lanes = 1 << step.lanes_log2;
  for (int first = 0; first < round_up(step.threads, 32); first += lanes) {
    ChannelQuad sums[kConvolvedPixels]{};
    for (int lane = lanes - 1; lane >= 0; --lane) {
      ConvolvingThread<kPointwise, kRounds> thread{step, item, first + lane};
      thread.sum_terms();
      for (int i = 0; i < kConvolvedPixels; ++i) sums[i] = sums[i] + thread.sums[i];
    }
    for (int lane = 0; lane < lanes; ++lane)
      ConvolvingThread<kPointwise, kRounds>{step, item, first + lane}.store(sums[lane % kConvolvedPixels]);
  }
}

void run_layer_as_gpu(const LayerStep& step, int item) {
  const auto each_thread = [&](const auto& body) {
    for (int thread = 0; thread < step.threads; ++thread) body(thread, item);
  };
  if (step.kind == LayerKind::Convolution) {
    with_convolving_thread(
        step, [&]<bool kPointwise, int kRounds>() { convolve_as_gpu<kPointwise, kRounds>(step, item); });
  } else if (step.kind == LayerKind::Depthwise) {
    with_depthwise_window(
        step.window, [&]<int kSize, int kStride>() { each_thread(FilterChannels<kSize, kStride>{step}); });
  } else {
    each_thread(ResampleChannels{step});
  }
}

/// Runs the last item of a batch in memory that is NaN elsewhere, and has no room to spare.
Outputs run_plan(const Model& model, bool for_gpu, void (*run_layer)(const LayerStep&, int)) {
  constexpr int kItem = 1;
  const auto device = make_cpu_device();
  NetworkPlan plan(model, for_gpu, kItem + 1);
  Buffer<float> tensors(*device, {plan.tensor_floats}), constants(*device);
  fill_bytes(*device, tensors.view(), 0xFF);
  upload(*device, constants, packed(plan.constants.data(), {static_cast<int>(plan.constants.size())}));
  const auto start_of = [&](const StoredTensor& tensor) {
    return tensors.data() + tensor.offset + kItem * tensor.item_pitch;
  };
  std::ranges::copy(noise(plan.input.shape.pixels()), reinterpret_cast<NetworkPixel*>(start_of(plan.input)));
  for (LayerStep& step : plan.steps) {
    step.tensors = tensors.data();
    step.constants = constants.data();
    run_layer(step, kItem);
  }
  Outputs outputs;
  for (const StoredTensor& output : plan.outputs)
    outputs.emplace_back(start_of(output), start_of(output) + output.shape.values());
  return outputs;
}

TEST(Networks, AGpusThreadsAndOlderProcessorsAgreeWithThisOne) {
  SKIP_WITHOUT_MODELS();
  for (const ModelName name : kNames) {
    SCOPED_TRACE(file_name_of(name));
    const Model model = model_of(name);
    const Outputs expected =
        run_plan(model, false, [](const LayerStep& step, int item) { run_layer_on_cpu(step, item); });
    expect_alike(run_plan(model, true, run_layer_as_gpu), expected);
    expect_alike(
        run_plan(model, false,
                 [](const LayerStep& step, int item) { run_layer_on_cpu(step, item, CpuVectors::Baseline); }),
        expected);
  }
}

TEST(Networks, ADivisorDividesExactly) {
  std::mt19937 random(1);
  for (u32 value = 1; value < 3000; ++value) {
    for (const u32 number : {0U, value - 1, value, static_cast<u32>(random() >> 1), 0x7FFFFFFFU}) {
      const auto [quotient, remainder] = Divisor(value).divide(number);
      ASSERT_EQ(static_cast<u32>(quotient), number / value);
      ASSERT_EQ(static_cast<u32>(remainder), number % value);
    }
  }
}

TEST(ModelFiles, AMissingOneIsNamedWithHowToGetIt) {
  const ScratchFolder folder;
  EXPECT_ERROR(load_models(folder.path()),
               "pose_detection.tflite: No such file or directory; build or install");
}

TEST(ModelFiles, ACopyLoadsAndADamagedOneIsRefused) {
  SKIP_WITHOUT_MODELS();
  const ScratchFolder folder;
  std::filesystem::copy(*installed_models_folder(), folder.path());
  EXPECT_THAT(contents_of(folder / "LICENSE"), ::testing::HasSubstr("Apache License"));
  const std::string whole((*load_models(folder.path()))[ModelName::HandRecrop]);
  std::string flipped = whole;
  flipped[whole.size() / 2] ^= 1;
  for (const std::string& bytes : {flipped, whole.substr(0, whole.size() - 1), whole + "\n", std::string()}) {
    folder.write("hand_recrop.tflite", bytes);
    EXPECT_ERROR(load_models(folder.path()), "hand_recrop.tflite: it is damaged");
  }
  EXPECT_ERROR(read_model(whole.substr(0, whole.size() / 2)), "not one of the person models");
}

}  // namespace
}  // namespace voxscope::test
