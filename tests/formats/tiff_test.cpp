#include "app/formats/tiff.hpp"

#include <tiffio.h>

#include <functional>
#include <numeric>
#include <random>

#include "app/formats/volume_file.hpp"
#include "tests/formats/volumes.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/files.hpp"

namespace voxscope::test {
namespace {

using Tags = std::vector<std::pair<u32, int>>;

/// A TIFF made with libtiff alone.
class TiffTest : public testing::Test {
 protected:
  /// Each of `blocks` is a strip or tile. The page is 8-bit grey unless the tags say otherwise.
  void add_page(Size2 size, const Tags& tags, std::vector<std::string> blocks,
                const std::function<void(TIFF*)>& more = nullptr) {
    TIFF* tiff = TIFFOpen(file.c_str(), "ab");
    Tags all{{TIFFTAG_IMAGEWIDTH, size.width},
             {TIFFTAG_IMAGELENGTH, size.height},
             {TIFFTAG_BITSPERSAMPLE, 8},
             {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK},
             {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG}};
    all.insert(all.end(), tags.begin(), tags.end());
    for (const auto& [tag, value] : all) TIFFSetField(tiff, tag, value);
    if (more) more(tiff);
    const auto write = TIFFIsTiled(tiff) != 0 ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip;
    for (u32 index = 0; index < blocks.size(); ++index)
      write(tiff, index, blocks[index].data(), std::ssize(blocks[index]));
    TIFFClose(tiff);
  }

  template <class T>
  std::vector<T> pixels(int index, PixelFormat format) {
    const auto reader = open_stack(file);
    const PlaneLayout page = reader->layout(index);
    EXPECT_EQ(page.format(), format);
    const std::size_t pitch = static_cast<std::size_t>(page.size.width) * bytes_per_pixel(page.format());
    std::vector<T> values(pitch * page.size.height / sizeof(T));
    reader->read_frame(index, reinterpret_cast<std::byte*>(values.data()), pitch);
    return values;
  }

  ScratchFolder folder;
  std::filesystem::path file = folder / "a.TIF";
};

TEST_F(TiffTest, StacksPagesInTheirOwnTypeWithoutThumbnails) {
  const Tags signed16{{TIFFTAG_BITSPERSAMPLE, 16},
                      {TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_INT},
                      {TIFFTAG_COMPRESSION, COMPRESSION_LZW}};
  add_page({2, 1}, signed16, {bytes_of<std::int16_t>({-1000, 2})}, [](TIFF* tiff) {
    TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, "ImageJ=1.54\nimages=2\nspacing=3\n");
    TIFFSetField(tiff, TIFFTAG_XRESOLUTION, 2.0);
    TIFFSetField(tiff, TIFFTAG_YRESOLUTION, 4.0);
  });
  EXPECT_ERROR(read_volume(file), "lists 1 of its 2 pages");
  add_page({1, 1}, {{TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE}}, {"x"});
  add_page({2, 1}, signed16, {bytes_of<std::int16_t>({3, 4000})});
  const Volume volume = read_volume(file);
  EXPECT_EQ(volume.size, (Size3{2, 1, 2}));
  EXPECT_EQ(volume.type, VoxelType::I16);
  EXPECT_EQ(volume.spacing, (Vec3f{0.5, 0.25, 3}));
  EXPECT_EQ(values_of<std::int16_t>(volume), (std::vector<std::int16_t>{-1000, 2, 3, 4000}));
  EXPECT_EQ(pixels<float>(1, PixelFormat::Float32), (std::vector<float>{3, 4000}));
  add_page({1, 2}, {}, {"xy"});
  EXPECT_ERROR(read_volume(file), "page 3 differs");
}

TEST_F(TiffTest, GivesColourAsBgrAndStacksItAsLuma) {
  add_page({2, 1}, {{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB}, {TIFFTAG_SAMPLESPERPIXEL, 4}},
           {bytes_of<u8>({255, 0, 0, 9, 1, 2, 3, 9})});
  EXPECT_EQ(values_of<u8>(read_volume(file)), (std::vector<u8>{76, 2}));
  add_page({2, 1},
           {{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB},
            {TIFFTAG_SAMPLESPERPIXEL, 3},
            {TIFFTAG_BITSPERSAMPLE, 16},
            {TIFFTAG_PLANARCONFIG, PLANARCONFIG_SEPARATE}},
           {bytes_of<u16>({1000, 1}), bytes_of<u16>({2000, 2}), bytes_of<u16>({3000, 3})});
  add_page({2, 1}, {{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_PALETTE}, {TIFFTAG_BITSPERSAMPLE, 1}}, {"\x40"},
           [](TIFF* tiff) {
             std::array<u16, 2> on{0, 65535};
             std::array<u16, 2> off{65535, 0};
             TIFFSetField(tiff, TIFFTAG_COLORMAP, on.data(), on.data(), off.data());
           });
  EXPECT_EQ(pixels<u8>(0, PixelFormat::Bgr8), (std::vector<u8>{0, 0, 255, 3, 2, 1}));
  EXPECT_EQ(pixels<u16>(1, PixelFormat::Bgr16), (std::vector<u16>{3000, 2000, 1000, 3, 2, 1}));
  EXPECT_EQ(pixels<u8>(2, PixelFormat::Bgr8), (std::vector<u8>{255, 0, 0, 0, 255, 255}));
}

TEST_F(TiffTest, ReadsTilesOneBitAndWhiteAsZero) {
  add_page({17, 1}, {{TIFFTAG_TILEWIDTH, 16}, {TIFFTAG_TILELENGTH, 16}},
           {std::string(256, 1), std::string(256, 2)});
  add_page({3, 1}, {{TIFFTAG_BITSPERSAMPLE, 1}}, {"\xA0"});
  add_page({2, 1}, {{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISWHITE}}, {bytes_of<u8>({0, 55})});
  std::vector<u8> tiled(16, 1);
  tiled.push_back(2);
  EXPECT_EQ(pixels<u8>(0, PixelFormat::Grey8), tiled);
  EXPECT_EQ(pixels<u8>(1, PixelFormat::Grey8), (std::vector<u8>{255, 0, 255}));
  EXPECT_EQ(pixels<u8>(2, PixelFormat::Grey8), (std::vector<u8>{255, 200}));
}

TEST_F(TiffTest, TurnsEveryOrientationUpright) {
  const std::array<std::string, 8> upright{"abcdef", "cbafed", "fedcba", "defabc",
                                           "adbecf", "daebfc", "fcebda", "cfbead"};
  for (int turn = 1; turn <= 8; ++turn) {
    add_page({3, 2}, {{TIFFTAG_ORIENTATION, turn}, {TIFFTAG_ROWSPERSTRIP, 1}}, {"abc", "def"});
    EXPECT_EQ(bytes_of(pixels<u8>(turn - 1, PixelFormat::Grey8)), upright.at(turn - 1)) << turn;
  }
}

TEST_F(TiffTest, RefusesDamage) {
  add_page({40, 40}, {}, {std::string(1600, 'a')});
  add_page({40, 40}, {}, {std::string(1600, 'b')});
  const std::string whole = contents_of(file);
  for (const int length : {3, 800, 2500, 3400})
    EXPECT_ERROR(read_volume(folder.write("cut.tif", whole.substr(0, length))), "truncated");
  add_page({9000, 9000}, {}, {"a few bytes"});
  add_page({20000, 1}, {}, {"a"});
  EXPECT_ERROR(open_stack(file)->layout(2), "truncated");
  EXPECT_ERROR(open_stack(file)->layout(3), "past the limit");
}

TEST_F(TiffTest, LabelsKeepAll32Bits) {
  HostImage<u32> labels({9, 131});
  std::iota(labels.pixels.begin(), labels.pixels.end(), 4'000'000'000U);
  write_label_tiff(file, labels.view());
  const Volume read = read_volume(file);
  EXPECT_EQ(read.type, VoxelType::I32);
  EXPECT_EQ(values_of<u32>(read), labels.pixels);
  EXPECT_ERROR(write_label_tiff("/dev/full", labels.view()), "No space left");
}

/// Rows of samples as a stream of bits, the highest first, each padded to a whole byte.
std::string packed(const std::vector<u32>& samples, std::size_t per_row, int bits) {
  std::string bytes;
  for (std::size_t index = 0, used = 0; index < samples.size(); ++index) {
    if (index % per_row == 0) used = 0;
    for (int bit = bits - 1; bit >= 0; --bit, ++used) {
      if (used % 8 == 0) bytes += '\0';
      bytes.back() = static_cast<char>(bytes.back() | (samples[index] >> bit & 1) << (7 - used % 8));
    }
  }
  return bytes;
}

TEST_F(TiffTest, ReadsAnyBitDepthInStripsAndTiles) {
  constexpr Size2 kSize{21, 19};
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the same files on every run.
  for (const int bits : {1, 2, 4, 6, 10, 12, 14, 20}) {
    for (const Size2 block : {Size2{21, 19}, Size2{16, 16}, Size2{48, 16}}) {
      std::vector<u32> values(kSize.area());
      for (u32& value : values) value = random() % (1U << bits);
      std::vector<std::string> blocks;
      for (int top = 0; top < kSize.height; top += block.height) {
        for (int left = 0; left < kSize.width; left += block.width) {
          std::vector<u32> part(block.area());
          for (int y = top; y < lesser(top + block.height, kSize.height); ++y)
            std::copy_n(&values[y * kSize.width + left], lesser(block.width, kSize.width - left),
                        &part[(y - top) * block.width]);
          blocks.push_back(packed(part, block.width, bits));
        }
      }
      Tags tags{{TIFFTAG_BITSPERSAMPLE, bits}};
      if (block != kSize)
        tags.insert(tags.end(), {{TIFFTAG_TILEWIDTH, block.width}, {TIFFTAG_TILELENGTH, block.height}});
      std::filesystem::remove(file);
      add_page(kSize, tags, blocks);
      const Volume volume = read_volume(file);
      for (u32& value : values) value *= bits <= 4 ? 255 / ((1 << bits) - 1) : 1;
      with_voxel_type(volume.type, [&]<class T>(T) {
        EXPECT_EQ(values_of<T>(volume), std::vector<T>(values.begin(), values.end()))
            << bits << " " << block.width;
      });
    }
  }
}

TEST_F(TiffTest, ReadsPackedColourPackedSignsAndInks) {
  add_page(
      {1, 1},
      {{TIFFTAG_BITSPERSAMPLE, 12}, {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB}, {TIFFTAG_SAMPLESPERPIXEL, 3}},
      {packed({1, 2000, 4095}, 3, 12)});
  add_page({2, 1}, {{TIFFTAG_BITSPERSAMPLE, 12}, {TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_INT}},
           {packed({4095, 2047}, 2, 12)});
  add_page({2, 1},
           {{TIFFTAG_BITSPERSAMPLE, 16},
            {TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_SEPARATED},
            {TIFFTAG_SAMPLESPERPIXEL, 4}},
           {bytes_of<u16>({0, 0, 0, 0, 65535, 0, 0, 535})});
  EXPECT_EQ(pixels<u16>(0, PixelFormat::Bgr16), (std::vector<u16>{4095, 2000, 1}));
  EXPECT_EQ(pixels<float>(1, PixelFormat::Float32), (std::vector<float>{-1, 2047}));
  EXPECT_EQ(pixels<u16>(2, PixelFormat::Bgr16), (std::vector<u16>{65535, 65535, 65535, 65000, 65000, 0}));
}

}  // namespace
}  // namespace voxscope::test
