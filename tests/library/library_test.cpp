#include <dlfcn.h>
#include <gmock/gmock.h>
#include <voxscope.h>

#include <cstring>
#include <thread>

#include "tests/support/backends.hpp"
#include "tests/support/files.hpp"

namespace voxscope::test {
namespace {

using ::testing::HasSubstr;

constexpr int kWidth = 21, kHeight = 13;

#define ASSERT_OK(call) ASSERT_EQ(call, VOXSCOPE_OK) << voxscope_last_error()
#define EXPECT_STATUS(call, status, message) \
  EXPECT_EQ(call, status);                   \
  EXPECT_THAT(voxscope_last_error(), HasSubstr(message))

bool in_patch(int x, int y) { return x >= 3 && x < 8 && y >= 2 && y < 6; }

class Library : public OnBackend {
 protected:
  void SetUp() override {
    OnBackend::SetUp();
    if (IsSkipped() || HasFailure()) return;
    ASSERT_OK(voxscope_create(R"({"version": 1, "segment": "threshold", "range": "20:65535"})", &engine));
    const char* backend = GetParam() == Backend::Cuda ? "cuda" : "cpu";
    ASSERT_OK(voxscope_set(engine, "backend", backend));
    ASSERT_STREQ(voxscope_backend(engine), backend);
  }
  void TearDown() override { voxscope_destroy(engine); }

  /// Pushes a black frame with a patch of `pixel`, at an odd address and with an odd stride.
  void push(int format, std::string_view pixel, bool bottom_first = false) const {
    const std::ptrdiff_t step = kWidth * std::ssize(pixel) + 3;
    std::vector<char> memory(1 + step * kHeight - 3);
    char* top = &memory[1 + (bottom_first ? step * (kHeight - 1) : 0)];
    const std::ptrdiff_t stride = bottom_first ? -step : step;
    for (int y = 0; y < kHeight; ++y) {
      for (int x = 0; x < kWidth; ++x)
        if (in_patch(x, y)) std::ranges::copy(pixel, top + y * stride + x * pixel.size());
    }
    ASSERT_OK(voxscope_push_frame(engine, top, kWidth, kHeight, stride, format));
  }

  voxscope_segment only_segment() const {
    voxscope_segment segment{};
    std::size_t count = 0;
    EXPECT_EQ(voxscope_read_segments(engine, &segment, 1, &count), VOXSCOPE_OK);
    EXPECT_EQ(count, 1);
    return segment;
  }

  voxscope_engine* engine = nullptr;
};
ON_BOTH_BACKENDS(Library);

TEST_P(Library, TakesEveryFormatAtAnyStride) {
  struct Case {
    int format;
    std::string_view pixel;
    std::array<double, 3> colour;
  };
  for (const Case& item :
       {Case{VOXSCOPE_GREY8, "A", {65, 65, 65}}, Case{VOXSCOPE_GREY16, "\1\2", {513, 513, 513}},
        Case{VOXSCOPE_FLOAT32, "AAAA", {12078, 12078, 12078}}, Case{VOXSCOPE_BGR8, "ABC", {67, 66, 65}},
        Case{VOXSCOPE_BGR16, "\1\1\2\1\3\1", {259, 258, 257}}, Case{VOXSCOPE_RGB8, "ABC", {65, 66, 67}},
        Case{VOXSCOPE_BGRA8, "ABCD", {67, 66, 65}}, Case{VOXSCOPE_RGBA8, "ABCD", {65, 66, 67}}}) {
    for (const bool bottom_first : {false, true}) {
      push(item.format, item.pixel, bottom_first);
      const voxscope_segment s = only_segment();
      EXPECT_EQ((std::array{s.red, s.green, s.blue}), item.colour) << item.format;
      EXPECT_EQ(std::tuple(s.id, s.track, s.class_index, s.area), std::tuple(1U, 1U, -1, 20U));
      EXPECT_EQ(std::tuple(s.left, s.top, s.width, s.height, s.x, s.y), std::tuple(3, 2, 5, 4, 5.0, 3.5));
      EXPECT_NEAR(s.major, 4 * std::sqrt(2.0), 1e-9);
    }
  }
}

TEST_P(Library, WritesLabelsAndPicturesIntoPaddedRowsOnly) {
  push(VOXSCOPE_RGB8, "ABC");
  int32_t width = 0;
  int32_t height = 0;
  ASSERT_OK(voxscope_label_size(engine, &width, &height));
  constexpr int kPadded = kWidth + 2;
  std::vector<u32> labels(kPadded * kHeight, 7);
  std::vector<u32> pixels = labels;
  ASSERT_OK(voxscope_read_labels(engine, labels.data(), width, height, 4 * kPadded));
  ASSERT_OK(voxscope_configure(engine, R"({"version": 1, "view": "frame"})"));
  ASSERT_OK(voxscope_render(engine, reinterpret_cast<u8*>(pixels.data()), width, height, 4 * kPadded));
  for (int at = 0; at < kPadded * kHeight; ++at) {
    const bool inside = in_patch(at % kPadded, at / kPadded);
    const bool padding = at % kPadded >= kWidth;
    ASSERT_EQ(labels[at], padding ? 7 : u32{inside});
    ASSERT_EQ(pixels[at], padding ? 7 : (inside ? 0xFF434241 : 0xFF000000));
  }
}

TEST_P(Library, NewSettingsApplyToTheFrameThatItHas) {
  push(VOXSCOPE_GREY8, "A");
  ASSERT_OK(voxscope_set(engine, "roi", "0,0,5,9"));
  EXPECT_EQ(only_segment().area, 8);
}

TEST_P(Library, RestartingNumbersTracksFromOne) {
  ASSERT_OK(voxscope_set(engine, "track-gap", "0"));
  for (const char* pixel : {"A", "\1", "A"}) push(VOXSCOPE_GREY8, pixel);
  EXPECT_EQ(only_segment().track, 2);
  ASSERT_OK(voxscope_restart(engine));
  push(VOXSCOPE_GREY8, "A");
  EXPECT_EQ(only_segment().track, 1);
}

TEST_P(Library, FramesAreTimedAtTheirRate) {
  ASSERT_OK(voxscope_set(engine, "fps", "4"));
  for (int frame = 0; frame < 3; ++frame) push(VOXSCOPE_GREY8, "A");
  voxscope_table table{};
  ASSERT_OK(voxscope_read_table(engine, &table));
  ASSERT_STREQ(table.columns[1].name, "time_s");
  EXPECT_EQ(table.columns[1].numbers[0], 0.5);
}

TEST_P(Library, RestartingEndsAScan) {
  ASSERT_OK(voxscope_configure(engine, R"({"version": 1, "view": "world", "voxel-size": "0.04"})"));
  const auto scan_of = [&](u16 near_mm) {
    std::vector<u16> depth(64 * 48);
    for (int at = 0; at < 64 * 48; ++at) depth[at] = near_mm + 8 * std::abs(at % 64 - 32) + 4 * (at / 64);
    std::vector<u8> picture(4 * 32 * 32);
    EXPECT_EQ(voxscope_restart(engine), VOXSCOPE_OK);
    voxscope_render(engine, picture.data(), 32, 32, 4 * 32);  // The old frame must not start the new scan.
    EXPECT_EQ(voxscope_push_frame(engine, depth.data(), 64, 48, 2 * 64, VOXSCOPE_GREY16), VOXSCOPE_OK);
    EXPECT_EQ(voxscope_render(engine, picture.data(), 32, 32, 4 * 32), VOXSCOPE_OK);
    return picture;
  };
  const std::vector<u8> first = scan_of(800);
  EXPECT_NE(scan_of(1600), first);
  EXPECT_EQ(scan_of(800), first);
}

TEST_P(Library, FlagsChooseTheirModeAndASingleSettingDoesNot) {
  ASSERT_OK(voxscope_configure(engine, R"({"version": 1, "segment": "regions", "merge": 0, "smooth": 0})"));
  push(VOXSCOPE_GREY8, "A");
  ASSERT_OK(voxscope_set(engine, "range", "20:255"));
  std::size_t count = 0;
  ASSERT_OK(voxscope_read_segments(engine, nullptr, 0, &count));
  EXPECT_EQ(count, 2) << "the patch and its ground";
  const std::array names{"fill-holes", "zone"};
  const std::array<const char*, 2> values{"true", nullptr};
  ASSERT_OK(voxscope_set_flags(engine, 2, names.data(), values.data()));
  EXPECT_EQ(only_segment().area, 20);
}

TEST_P(Library, RendersAVolume) {
  const std::vector<std::int16_t> voxels(6 * 5 * 4, -100);
  const std::array spacing{1.0F, 1.0F, 2.0F};
  ASSERT_OK(voxscope_push_volume(engine, voxels.data(), 6, 5, 4, VOXSCOPE_I16, spacing.data()));
  std::array<std::array<u32, 32 * 32>, 2> pictures{};
  for (const int solid : {0, 1}) {
    ASSERT_OK(voxscope_set(engine, "volume-threshold", solid == 1 ? "-200" : "0"));
    ASSERT_OK(voxscope_render(engine, reinterpret_cast<u8*>(pictures.at(solid).data()), 32, 32, 4 * 32));
  }
  EXPECT_NE(pictures[0][16 * 32 + 16], pictures[1][16 * 32 + 16]);
  std::size_t count = 0;
  EXPECT_STATUS(voxscope_read_segments(engine, nullptr, 0, &count), VOXSCOPE_NO_INPUT, "no frame");
}

TEST_P(Library, MistakesGiveAStatusAndAMessageAndDoNoHarm) {
  std::array<u8, 64> bytes{};
  std::array<u32, 4> labels{};
  const std::array flat{1.0F, 0.0F, 1.0F};
  EXPECT_STATUS(voxscope_render(engine, bytes.data(), 2, 2, 8), VOXSCOPE_NO_INPUT, "push one first");
  push(VOXSCOPE_GREY8, "A");
  EXPECT_STATUS(voxscope_push_frame(nullptr, bytes.data(), 2, 2, 2, 0), VOXSCOPE_BAD_ARGUMENT,
                "engine is NULL");
  EXPECT_STATUS(voxscope_push_frame(engine, nullptr, 2, 2, 2, 0), VOXSCOPE_BAD_ARGUMENT, "pixels is NULL");
  EXPECT_STATUS(voxscope_push_frame(engine, bytes.data(), 2, 2, 5, VOXSCOPE_BGR8), VOXSCOPE_BAD_ARGUMENT,
                "stride");
  EXPECT_STATUS(voxscope_push_frame(engine, bytes.data(), 2, -2, 2, 0), VOXSCOPE_BAD_ARGUMENT, "no pixels");
  EXPECT_STATUS(voxscope_push_frame(engine, bytes.data(), 1 << 30, 1 << 30, 2, 0), VOXSCOPE_BAD_ARGUMENT,
                "limit");
  EXPECT_STATUS(voxscope_push_frame(engine, bytes.data(), 2, 2, 2, 8), VOXSCOPE_BAD_ARGUMENT,
                "no pixel format");
  EXPECT_STATUS(voxscope_push_volume(engine, bytes.data(), 2, 2, 2, 10, nullptr), VOXSCOPE_BAD_ARGUMENT,
                "voxel type");
  EXPECT_STATUS(voxscope_push_volume(engine, bytes.data(), 2, 2, 2, 0, flat.data()), VOXSCOPE_BAD_ARGUMENT,
                "spacing");
  EXPECT_STATUS(voxscope_set(engine, "open", "-1"), VOXSCOPE_BAD_ARGUMENT, "open: ");
  EXPECT_STATUS(voxscope_configure(engine, R"({"version": 1, "min-area": 99, "x": 1})"),
                VOXSCOPE_BAD_ARGUMENT, "\"x\"");
  EXPECT_STATUS(voxscope_configure(engine, R"({"version": 1, "oct": true, "resample": "absent"})"),
                VOXSCOPE_FAILED, "absent");
  EXPECT_STATUS(voxscope_read_labels(engine, labels.data(), 2, 2, 8), VOXSCOPE_TOO_SMALL, "21x13");
  voxscope_segment segment{};
  std::size_t count = 0;
  EXPECT_STATUS(voxscope_read_segments(engine, &segment, 0, &count), VOXSCOPE_TOO_SMALL, "room for 0");
  EXPECT_EQ(count, 1);

  std::thread([] { EXPECT_STREQ(voxscope_last_error(), ""); }).join();
  EXPECT_EQ(only_segment().area, 20);
  EXPECT_STREQ(voxscope_last_error(), "");
}

template <class... Arguments>
void call_driver(const char* name, Arguments... arguments) {
  static void* const kDriver = dlopen("libcuda.so.1", RTLD_LAZY);
  ASSERT_EQ(reinterpret_cast<int (*)(Arguments...)>(dlsym(kDriver, name))(arguments...), 0) << name;
}

/// Makes, uses and destroys an engine and a labeler on the GPU, and expects `context` after every call.
void expect_to_stay_in(void* context) {
  const auto expect_kept = [&](voxscope_status status) {
    EXPECT_EQ(status, VOXSCOPE_OK) << voxscope_last_error();
    void* current = nullptr;
    call_driver("cuCtxGetCurrent", &current);
    EXPECT_EQ(current, context);
  };
  voxscope_engine* engine = nullptr;
  expect_kept(voxscope_create(R"({"version": 1, "segment": "threshold", "range": "9:255"})", &engine));
  expect_kept(voxscope_push_frame(engine, "A\0AA", 4, 1, 4, VOXSCOPE_GREY8));
  std::size_t count = 0;
  expect_kept(voxscope_read_segments(engine, nullptr, 0, &count));
  EXPECT_EQ(count, 2);
  EXPECT_STREQ(voxscope_backend(engine), "cuda");
  voxscope_labeler* labeler = nullptr;
  expect_kept(voxscope_labeler_create(VOXSCOPE_ON_GPU, &labeler));
  voxscope_labeler_destroy(labeler);
  voxscope_destroy(engine);
  expect_kept(VOXSCOPE_OK);
}

// A context of the caller's own stands for another GPU's, since the current device is the context's.
TEST(LibraryCreation, NoCallChangesTheCallersCudaDevice) {
  SKIP_WITHOUT_GPU();
  std::thread([] {
    expect_to_stay_in(nullptr);
    void* context = nullptr;
    call_driver("cuCtxCreate_v2", &context, 0U, 0);
    expect_to_stay_in(context);
    call_driver("cuCtxDestroy_v2", context);
  }).join();
}

TEST(LibraryCreation, TakesAFileAndSaysWhyItFailsOrFallsBack) {
  const ScratchFolder folder;
  voxscope_engine* engine = nullptr;
  ASSERT_OK(voxscope_create_from_file(folder.write("p.json", R"({"version": 1})").c_str(), &engine));
  EXPECT_THAT(voxscope_problems(engine), HasSubstr(why_no_gpu()));
  voxscope_destroy(engine);
  EXPECT_STATUS(voxscope_create_from_file((folder / "absent.json").c_str(), &engine), VOXSCOPE_BAD_ARGUMENT,
                "absent.json");
  EXPECT_EQ(engine, nullptr);
  EXPECT_STATUS(voxscope_create("{", &engine), VOXSCOPE_BAD_ARGUMENT, "not JSON");
  EXPECT_THAT(voxscope_version(), ::testing::MatchesRegex("[0-9]+\\.[0-9]+\\.[0-9]+"));
}

}  // namespace
}  // namespace voxscope::test
