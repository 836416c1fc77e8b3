#include <sys/stat.h>

#include <fstream>
#include <opencv2/imgcodecs.hpp>
#include <thread>

#include "core/base/natural_order.hpp"
#include "tests/sources/footage.hpp"
#include "tests/support/python.hpp"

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
  folder.write("frame4.GIF", "an animation");
  EXPECT_THAT(warnings_of(*open_source(folder.path())), ::testing::HasSubstr("frame4.GIF are left out"));
}

TEST(Folder, NaturalOrderIsTotal) {
  const std::vector<std::string> names{
      "0", "1", "A", "a", "a-1", "a01", "a1", "a1b", "a2", "a10", "a99999999999999999999999", "ab"};
  for (std::size_t i = 0; i < names.size(); ++i)
    for (std::size_t j = 0; j < names.size(); ++j)
      EXPECT_EQ(naturally_before(names[i], names[j]), i < j) << i << " " << j;
}

TEST(Folder, NamesSortAsTheirFramesWereTaken) {
  for (const Words& names : {Words{"img.png", "img (2).png", "img (10).png"},
                             {"a.ome.tif", "a copy.ome.tif", "a copy 2.ome.tif", "a_1.ome.tif"},
                             {"t0.125s.png", "t0.25s.png", "t0.5s.png", "t1s.png", "t1.05s.png", "t10.png"},
                             {"z_-1.5.png", "z_-1.png", "z_-0.25.png", "z_0.png", "z_2.png"},
                             {"a-1.png", "a-2.png", "a-10.png"},
                             {"1.1.png", "1.2.png", "1.9.png", "1.10.png", "1.11.png", "2.1.png"},
                             {"2024.9.30.png", "2024.10.2.png", "2024.10.11.png"}}) {
    Words sorted(names.rbegin(), names.rend());
    sort_naturally(sorted);
    EXPECT_EQ(sorted, names);
  }
}

TEST(Open, KnowsAFormatByItsContent) {
  const ScratchFolder folder;
  const cv::Mat picture = noise_picture(64, 48, CV_8UC3);
  for (const std::string type : {".png", ".tif", ".bmp", ".ppm", ".webp", ".jpg", ".jp2"}) {
    const cv::Mat expected = first_picture(folder.write("a" + type, encoded(type, picture)));
    for (const std::string name : {"bare", "wrong.tif", "wrong.png", "wrong.mp4", "wrong.nrrd"}) {
      const auto source = open_source(folder.write(name, encoded(type, picture)));
      EXPECT_EQ(source->info().kind, SourceKind::Image) << type << name;
      EXPECT_EQ(difference(pixels(source->read()), expected), 0) << type << name;
    }
  }
  const std::string jpeg = encoded(".jpg", picture);
  EXPECT_EQ(frames_of(folder.write("a.mjpeg", jpeg + jpeg + jpeg)).size(), 3);
  EXPECT_ERROR(open_source(folder.write("scan.tif", "NRRD0004\n")), "this is a volume");
  EXPECT_ERROR(open_source(folder.write("a.czi", "ZISRAWFILE")), "Zeiss CZI files; convert it to OME-TIFF");

  const ScratchFolder bare;
  bare.write("frame.002", encoded(".tif", flat(2)));
  bare.write("frame.001", encoded(".png", flat(1)));
  EXPECT_THAT(first_bytes(frames_of(bare.path())), ElementsAre(1, 2));
}

TEST(Image, FloatsKeepTheirValues) {
  const ScratchFolder folder;
  for (const int type : {CV_32FC1, CV_32FC3}) {
    const cv::Mat picture = noise_picture(15, 9, type) / 100 - cv::Scalar::all(50);
    for (const std::string name : {"a.pfm", "a.exr", "a.tif"}) {
      cv::imwrite(folder / name, picture, {cv::IMWRITE_TIFF_COMPRESSION, 1});
      EXPECT_EQ(difference(first_picture(folder / name), picture), 0) << name << type;
    }
  }
}

TEST(Image, AvifAndHeicStandUpright) {
  SKIP_UNLESS_WORKS("avifenc --version && command -v heif-enc");
  const ScratchFolder folder;
  cv::Mat picture(64, 96, CV_8UC3, cv::Scalar(200, 90, 30));
  picture(cv::Rect(0, 0, 32, 16)) = cv::Scalar::all(255);
  cv::imwrite(folder / "a.png", picture);
  const auto made = [&](const std::string& command) {
    EXPECT_EQ(run_script("cd \"$1\" && " + command + " made.avif", {folder.path()}).status, 0) << command;
    return first_picture(folder / "made.avif");
  };
  for (const std::string depth : {"8", "10"}) {
    cv::Mat turned = picture.clone();
    for (int quarters = 0; quarters < 4; ++quarters) {
      const std::string command =
          "avifenc -s 10 --min 0 --max 0 -d " + depth + " --irot " + std::to_string(quarters);
      EXPECT_LE(difference(made(command + " a.png"), turned), 3) << command;
      cv::rotate(turned.clone(), turned, cv::ROTATE_90_COUNTERCLOCKWISE);
    }
  }
  cv::Mat mirrored;
  cv::flip(picture, mirrored, 1);
  EXPECT_LE(difference(made("avifenc -s 10 --min 0 --max 0 --imir 1 a.png"), mirrored), 3);
  EXPECT_EQ(made("avifenc -s 10 -y 400 a.png").type(), CV_8U);
  ASSERT_EQ(run({"heif-enc", "-q", "95", folder / "a.png", "-o", folder / "a.heic"}).status, 0);
  EXPECT_GT(cv::PSNR(first_picture(folder / "a.heic"), picture), 35);
}

TEST(Open, TakesTheRateAndChannelThatAreGiven) {
  const ScratchFolder folder;
  const cv::Mat colour(2, 2, CV_8UC3, cv::Scalar(1, 2, 3));
  folder.write("1.png", encoded(".png", colour));
  folder.write("2.tif", encoded(".tif", colour * 10));
  for (const auto& [fps, interval] : {std::pair{0.2F, 5.0}, {1000.0F, 0.001}}) {
    const auto source = open_source(folder.path(), {.file = {.fps = fps, .channel = 1}});
    EXPECT_EQ(source->info().format, PixelFormat::Grey8);
    const auto frames = frames_of(*source);
    EXPECT_THAT(first_bytes(frames), ElementsAre(3, 30));
    EXPECT_EQ(frames.at(1)->time_s, interval);
  }
  EXPECT_ERROR(open_source(folder.path(), {.file = {.channel = 4}}), "give --channel 1 to 3");
}

TEST(Stack, ATimeLapseHasItsOwnTimesAndIsPlayedAtTheUsualRate) {
  SKIP_WITHOUT_TIFFFILE();
  const ScratchFolder folder;
  write_with_python(folder,
                    "imwrite('a.tif', ramp(4), imagej=True, metadata={'axes': 'TYX', 'finterval': 5})");
  const auto source = open_source(folder / "a.tif");
  const FrameHandle last = frames_of(*source).at(3);
  EXPECT_EQ(last->time_s, 15);
  EXPECT_DOUBLE_EQ(play_time_s(source->info(), last->index, last->time_s), 0.1);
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
