#include "app/sources/camera/pixel_formats.hpp"
#include "app/sources/source.hpp"
#include "core/camera/camera_use.hpp"
#include "gpu/image/host_copy.hpp"
#include "tests/gpu/pipeline_fixture.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/files.hpp"
#include "tests/support/process.hpp"

#include <fmt/core.h>

#include <cstring>

namespace voxscope::test {
namespace {

using YuvTest = OnBackend;
ON_BOTH_BACKENDS(YuvTest);

/// What the engine makes of a frame, straight, mirrored and through a lens.
std::vector<HostImage<Rgba>> pictures_of(Device& device, const FrameView& frame) {
  std::vector<HostImage<Rgba>> pictures;
  Rig rig(device);
  rig.push(frame);
  for (int turn = 0; turn < 3; ++turn) {
    rig.settings.input.mirror = turn == 1;
    if (turn == 2) {
      rig.assets.calibration = std::make_shared<Calibration>([](const CameraUse& use) {
        const auto shift = [](int x, int y) { return Vec2i{x * kRemapOne + 9, y * kRemapOne}; };
        return CameraModel{.pinhole = {99, 99, 9, 9},
                           .remaps = {std::make_shared<Remap>(patterns::draw<Vec2i>(use.size, shift))}};
      });
    }
    pictures.push_back(rig.pipeline().colours_in(whole(frame.size)));
  }
  return pictures;
}

void expect_same_pixels(Device& device, const FrameView& kept, const FrameView& plain) {
  ASSERT_NE(kept.packing, YuvPacking::None);
  ASSERT_TRUE(plain.is_plain());
  EXPECT_TRUE(pictures_of(device, kept) == pictures_of(device, plain));
  EXPECT_EQ(std::memcmp(on_host({kept}).view.data, plain.data, plain.pitch * plain.size.height), 0);
}

TEST_P(YuvTest, ACamerasBufferGivesThePixelsThatTheHostWould) {
  std::vector<u8> bytes(600 * 400);
  for (u32 index = 0; index < bytes.size(); ++index) bytes[index] = patterns::hash(index, 0, 1);
  for (const BufferLayout& layout : {BufferLayout{"YUYV", {262, 200}, 600},
                                     {"NV12", {320, 240}},
                                     {"NV12", {50, 30}, 64, 0.2126, 0.0722},
                                     {"YUYV", {256, 256}, 0, 0.299, 0.114, true}}) {
    FramePool pool;
    const Slot plain = pool.acquire(layout.size, PixelFormat::Bgr8);
    const Slot kept = pool.acquire(layout.size, PixelFormat::Bgr8);
    FrameView& view = kept.frame->view;
    view.packing = packing_of(layout), view.matrix = yuv_matrix_of(layout), view.pitch = view.row_bytes();
    view.chroma = view.data + view.pitch * layout.size.height;
    ASSERT_TRUE(convert_buffer(layout, bytes, plain) && copy_yuv(layout, bytes, kept));
    expect_same_pixels(device(), view, plain.frame->view);
    EXPECT_FALSE(copy_yuv(layout, std::span(bytes).first(999), kept));
  }
}

TEST_P(YuvTest, AVideoGivesThePixelsThatFfmpegWouldWhereverItIsDecoded) {
  const ScratchFolder folder;
  for (const char* form : {"-s 320x240", "-s 202x150 -colorspace bt709", "-s 256x144 -pix_fmt yuvj420p",
                           "-s 256x144 -colorspace bt2020nc -color_range pc"}) {
    SCOPED_TRACE(form);
    const std::string file = folder / "clip.mp4";
    SKIP_UNLESS_WORKS(fmt::format(
        "ffmpeg -y -f lavfi -i testsrc2=d=0.3,noise=alls=100 -pix_fmt yuv420p {} -c:v libx264 -crf 8 '{}'",
        form, file));
    for (const Decoding decoding : {Decoding::Cpu, Decoding::Gpu}) {
      const auto plain = open_source(file);
      const auto kept = open_source(file, {.file = {.decoding = decoding}, .pin = true});
      for (const i64 index : {0, 1, 6, 2}) {
        plain->seek(index), kept->seek(index);
        const FrameHandle frame = kept->read();
        expect_same_pixels(device(), frame->view, plain->read()->view);
        EXPECT_EQ(frame->view.on_gpu, decoding == Decoding::Gpu && why_no_gpu().empty());
      }
      EXPECT_EQ(kept->take_problems().size(), decoding == Decoding::Gpu && !why_no_gpu().empty() ? 1 : 0);
    }
  }
}

}  // namespace

}  // namespace voxscope::test
