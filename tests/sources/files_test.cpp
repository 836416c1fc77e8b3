#include <sys/stat.h>

#include <fstream>
#include <opencv2/imgcodecs.hpp>
#include <thread>

#include "core/natural_order.hpp"
#include "tests/sources/footage.hpp"

namespace voxscope::test {
namespace {

using namespace std::string_literals;
using ::testing::ElementsAre;

std::string encoded(const std::string& extension, const cv::Mat& picture,
                    const std::vector<int>& settings = {}) {
  std::vector<u8> bytes;
  cv::imencode(extension, picture, bytes, settings);
  return {bytes.begin(), bytes.end()};
}

cv::Mat flat(int value, int width = 4) { return {3, width, CV_8U, cv::Scalar(value)}; }

std::vector<int> first_bytes(const std::vector<FrameHandle>& frames) {
  std::vector<int> values(frames.size());
  std::ranges::transform(frames, values.begin(),
                         [](const FrameHandle& frame) { return *pixels(frame).data; });
  return values;
}

TEST(Image, KeepsDepthAndChannels) {
  const ScratchFolder folder;
  for (const std::string extension : {".PNG", ".tif", ".pnm"}) {
    for (const int type : {CV_8UC1, CV_8UC3, CV_16UC1, CV_16UC3}) {
      const cv::Mat picture = noise_picture(15, 9, type);
      const auto source = open_source(folder.write("café 100%d" + extension, encoded(extension, picture)));
      EXPECT_EQ(source->info().kind, SourceKind::Image);
      const auto frames = frames_of(*source);
      ASSERT_EQ(frames.size(), 1);
      EXPECT_EQ(difference(pixels(frames[0]), picture), 0) << extension << type;
    }
  }
}

TEST(Image, DropsAlpha) {
  const ScratchFolder folder;
  const cv::Mat picture(2, 2, CV_8UC4, cv::Scalar(1, 2, 3, 100));
  EXPECT_EQ(off_colour(open_source(folder.write("a.png", encoded(".png", picture)))->read(), 1, 1, {3, 2, 1}),
            0);
}

/// EXIF data that holds nothing but an orientation.
std::string exif(int orientation) {
  return "MM\0\x2A\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s + static_cast<char>(orientation) +
         std::string(6, 0);
}

std::string with_jpeg_exif(std::string jpeg, int orientation) {
  return jpeg.insert(2, "\xFF\xE1\0\x22"s + "Exif\0\0"s + exif(orientation));
}

TEST(Image, AppliesExifOrientation) {
  const ScratchFolder folder;
  const std::string jpeg = encoded(".jpg", noise_picture(24, 16, CV_8UC3));
  cv::Mat expected;
  cv::rotate(first_picture(folder.write("plain.jpg", jpeg)), expected, cv::ROTATE_90_CLOCKWISE);
  EXPECT_EQ(difference(first_picture(folder.write("a.JPG", with_jpeg_exif(jpeg, 6))), expected), 0);
}

TEST(Image, TurnsAWebpAsOpenCvTurnsAJpeg) {
  const ScratchFolder folder;
  const std::string jpeg = encoded(".jpg", noise_picture(24, 16, CV_8UC3));
  const std::string lossless = encoded(".webp", first_picture(folder.write("plain.jpg", jpeg)));
  for (int orientation = 1; orientation <= 8; ++orientation) {
    const std::string chunks = "WEBPVP8X\x0A\0\0\0\x08\0\0\0\x17\0\0\x0F\0\0"s + lossless.substr(12) +
                               "EXIF\x1A\0\0\0"s + exif(orientation);
    const auto length = static_cast<u32>(chunks.size());
    const std::string webp = "RIFF" + std::string(reinterpret_cast<const char*>(&length), 4) + chunks;
    EXPECT_EQ(difference(first_picture(folder.write("a.webp", webp)),
                         first_picture(folder.write("a.jpg", with_jpeg_exif(jpeg, orientation)))),
              0)
        << orientation;
  }
}

TEST(Image, SaysThatOnlyOnePictureOfAnAnimationIsRead) {
  SKIP_UNLESS_WORKS("ffmpeg -version");
  const ScratchFolder folder;
  const auto source = open_source(ffmpeg(folder, "-f lavfi -i testsrc2=s=32x24:d=0.2 -f apng", "a.png"));
  EXPECT_THAT(warnings_of(*source), ::testing::HasSubstr("only the first picture"));
}

TEST(Image, TruncationIsAnErrorButATrailerIsNot) {
  const ScratchFolder folder;
  const cv::Mat picture = noise_picture(64, 48, CV_8UC3);
  for (const std::string extension : {".png", ".jpg", ".webp", ".bmp", ".ppm", ".tif"}) {
    const std::string bytes = encoded(extension, picture);
    for (const std::size_t length : {std::size_t{3}, std::size_t{30}, bytes.size() / 2, bytes.size() - 30})
      EXPECT_ERROR(open_source(folder.write("cut" + extension, bytes.substr(0, length))), "cut" + extension)
          << length;
    EXPECT_EQ(first_picture(folder.write("long" + extension, bytes + "a phone's motion clip")).cols, 64);
  }
  const std::string progressive =
      encoded(".jpg", picture, {cv::IMWRITE_JPEG_PROGRESSIVE, 1, cv::IMWRITE_JPEG_RST_INTERVAL, 2});
  EXPECT_EQ(first_picture(folder.write("a.jpg", progressive)).cols, 64);
}

TEST(Image, OversizeIsRefusedFromTheHeader) {
  const ScratchFolder folder;
  std::string png = encoded(".png", flat(1));
  EXPECT_ERROR(open_source(folder.write("a.png", png.replace(16, 8, "\0\0\x3A\x98\0\0\x3A\x98"s))),
               "15000x15000 is past the limit");
  std::string jpeg = encoded(".jpg", flat(1));
  EXPECT_ERROR(
      open_source(folder.write("a.jpg", jpeg.replace(jpeg.find("\xFF\xC0") + 5, 4, "\x75\x30\x75\x30"))),
      "30000x30000 is past the limit");
  std::string webp = encoded(".webp", flat(1));
  EXPECT_ERROR(open_source(folder.write("a.webp", webp.replace(21, 4, "\xFF\xFF\xFF\x0F"))),
               "16384x16384 is past the limit");
}

TEST(Image, OpensAt8192Square) {
  const ScratchFolder folder;
  const auto source =
      open_source(folder.write("a.png", encoded(".png", cv::Mat(8192, 8192, CV_8U, cv::Scalar(9)))));
  EXPECT_EQ(pixels(source->read()).at<u8>(8191, 8191), 9);
}

TEST(Image, PublicFiles) {
  SKIP_WITHOUT_DATA();
  EXPECT_EQ(cv::norm(first_picture(data_file("images/depth16.png")), cv::NORM_INF), 42819);
  EXPECT_GT(cv::PSNR(first_picture(data_file("images/Landscape_6.jpg")),
                     first_picture(data_file("images/Landscape_1.jpg"))),
            22);
  for (const auto& entry : std::filesystem::directory_iterator(data_file("images/pngsuite"))) {
    if (entry.path().extension() != ".png") continue;
    // The names end in the colour type and depth, as in basn4a16.
    const std::string name = entry.path().stem();
    const cv::Mat picture = first_picture(entry.path());
    EXPECT_EQ(picture.channels(), name[4] == '0' || name[4] == '4' ? 1 : 3) << name;
    EXPECT_EQ(picture.depth(), name.ends_with("16") ? CV_16U : CV_8U) << name;
  }
}

TEST(Stack, PagesAreFrames) {
  const ScratchFolder folder;
  cv::imwrite(folder / "a.tiff", std::vector{flat(5), flat(6), flat(7)});
  const auto source = open_source(folder / "a.tiff");
  EXPECT_EQ(source->info().kind, SourceKind::Stack);
  EXPECT_THAT(first_bytes(frames_of(*source)), ElementsAre(5, 6, 7));
  source->seek(1);
  EXPECT_THAT(first_bytes(frames_of(*source)), ElementsAre(6, 7));
}

TEST(Folder, ReadsImagesInNaturalOrderAndNothingElse) {
  const ScratchFolder folder;
  folder.write("frame10.png", encoded(".png", flat(10, 7)));
  folder.write("Frame2.PNG", encoded(".png", flat(2)));
  folder.write("frame03.tif", encoded(".tif", flat(3)));
  for (const char* stray : {"._frame1.png", "Thumbs.db", "notes.txt"}) folder.write(stray, "stray");
  std::filesystem::create_directory(folder / "old.png");
  const auto frames = frames_of(folder.path());
  EXPECT_THAT(first_bytes(frames), ElementsAre(2, 3, 10));
  EXPECT_EQ(frames.back()->view.size.width, 7);
  EXPECT_EQ(warnings_of(*open_source(folder.path())), "");
  folder.write("frame4.HEIC", "a phone's picture");
  EXPECT_THAT(warnings_of(*open_source(folder.path())), ::testing::HasSubstr("frame4.HEIC are left out"));
}

TEST(Folder, NaturalOrderIsTotal) {
  const std::vector<std::string> names{
      "0", "1", "A", "a", "a-1", "a01", "a1", "a1b", "a2", "a10", "a99999999999999999999999", "ab"};
  for (std::size_t i = 0; i < names.size(); ++i)
    for (std::size_t j = 0; j < names.size(); ++j)
      EXPECT_EQ(naturally_before(names[i], names[j]), i < j) << i << " " << j;
}

TEST(Open, NamesTheFileAndTheCause) {
  const ScratchFolder folder;
  EXPECT_ERROR(open_source(folder.path()), "has no images");
  EXPECT_ERROR(open_source(folder / "absent.mp4"), "absent.mp4: no such file");
  EXPECT_ERROR(open_source(folder.write("a.mp4", "")), "a.mp4: the file is empty");
  EXPECT_ERROR(open_source(folder.write("a.png", "text")), "a.png: not an image");
  EXPECT_ERROR(open_source(folder.write("a.vox", "VOX ")), "a.vox: this is a volume");
  EXPECT_THROW(open_source("-"), UsageError);
  EXPECT_THROW(open_source("camera:front"), UsageError);
  EXPECT_THROW(open_source("demo", {.raw = parse_raw_layout("2x2:u8")}), UsageError);
}

TEST(Raw, ParsesLayouts) {
  EXPECT_EQ(parse_raw_layout("1024x1000:u16").size, (Size2{1024, 1000}));
  EXPECT_EQ(parse_raw_layout("1x2:f32").format, PixelFormat::Float32);
  for (const char* bad :
       {"", "4x4", "u8", "4x4:u32", "0x4:u8", "-4x4:u8", "4:u8", "4x4x4:u8", "99999999999x1:u8"})
    EXPECT_THROW(parse_raw_layout(bad), UsageError) << bad;
}

TEST(Raw, ReadsAndSeeksInAFile) {
  const ScratchFolder folder;
  const std::string file = folder.write("a.raw", "\1\2\3\4\5\6\7\10\11\12\13\14");
  const auto source = open_source(file, {.raw = parse_raw_layout("1x2:u16")});
  EXPECT_EQ(source->info().frames, 3);
  EXPECT_EQ(pixels(source->read()).at<u16>(1, 0), 0x0403);
  source->seek(2);
  EXPECT_THAT(first_bytes(frames_of(*source)), ElementsAre(9));
  EXPECT_ERROR(open_source(file, {.raw = parse_raw_layout("5x1:u8")}), "12 bytes are not a whole number");
  EXPECT_ERROR(open_source(file, {.raw = parse_raw_layout("99999x1:u8")}), "past the limit");
}

TEST(Raw, APipeGivesItsWholeFramesAndThenFails) {
  const ScratchFolder folder;
  ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
  const auto source = open_source(folder / "pipe", {.raw = parse_raw_layout("2x1:u8")});
  const std::jthread writer([&] {
    std::ofstream pipe(folder / "pipe");
    for (const char byte : "abcde"s) pipe << byte << std::flush;
  });
  EXPECT_FALSE(source->info().frames);
  EXPECT_THAT(first_bytes({source->read(), source->read()}), ElementsAre('a', 'c'));
  EXPECT_ERROR(source->read(), "1 left over");
}

}  // namespace
}  // namespace voxscope::test
