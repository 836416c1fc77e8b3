#include "app/formats/nrrd.hpp"

#include <bzlib.h>
#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#include <cstdlib>
#include <sstream>

#include "app/formats/volume_file.hpp"
#include "app/formats/volume_statistics.hpp"
#include "tests/formats/volumes.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/files.hpp"
#include "tests/support/process.hpp"

namespace voxscope::test {
namespace {

const std::vector<std::int16_t> kValues{1, -2, 300, 4, 5, -32768};
const std::string kShape = "NRRD0004\ntype: short\ndimension: 3\nsizes: 3 1 2\n";
const std::string kLittle = kShape + "endian: little\n";

std::string gzipped(const std::string& bytes) {
  const ScratchFolder folder;
  gzFile file = gzopen((folder / "a.gz").c_str(), "wb");
  gzwrite(file, bytes.data(), bytes.size());
  gzclose(file);
  return contents_of(folder / "a.gz");
}

std::string bzipped(std::string bytes) {
  std::string packed(bytes.size() + 1000, 0);
  unsigned length = packed.size();
  BZ2_bzBuffToBuffCompress(packed.data(), &length, bytes.data(), bytes.size(), 1, 0, 0);
  return packed.substr(0, length);
}

Volume parse(const std::string& bytes) {
  std::istringstream stream(bytes);
  return parse_nrrd(stream, "a.nrrd");
}

TEST(Nrrd, ReadsEveryEncodingAndSkip) {
  const std::string raw = bytes_of(kValues);
  std::string swapped = raw;
  for (std::size_t at = 0; at < raw.size(); at += 2) std::swap(swapped[at], swapped[at + 1]);
  const std::vector<std::string> files{
      kLittle + "encoding: raw\n\n" + raw,
      kShape + "endian: big\nencoding: raw\n\n" + swapped,
      kLittle + "encoding: raw\nline skip: 2\nbyteskip: 3\n\none\ntwo\nxyz" + raw,
      kLittle + "encoding: raw\nbyte skip: -1\n\nanything" + raw,
      kLittle + "encoding: gzip\n\n" + gzipped(raw),
      kLittle + "encoding: gz\n\n" + gzipped(raw.substr(0, 5)) + gzipped(raw.substr(5)) + "\n",
      kLittle + "encoding: gzip\nline skip: 1\nbyte skip: 2\n\none\n" + gzipped("xy" + raw),
      kLittle + "encoding: gzip\nbyte skip: -1\n\n" + gzipped("anything" + raw),
      kShape + "endian: big\nencoding: bzip2\n\n" + bzipped(swapped.substr(0, 3)) +
          bzipped(swapped.substr(3)),
      kShape + "encoding: ASCII\n\n1 -2\t300\r\n4, +5,\n-32768\n",
      "\xEF\xBB\xBFNRRD0005\r\n# note\r\nType: Signed  Short \r\ndimension:4\r\nsizes: 3 1 2 "
      "1\r\nwho:=a: b\r\n"
      "endian: little\r\nencoding: raw\r\n\r\n" +
          raw,
  };
  for (const std::string& file : files) {
    const Volume volume = parse(file);
    EXPECT_EQ(volume.size, (Size3{3, 1, 2})) << file;
    EXPECT_EQ(volume.type, VoxelType::I16);
    EXPECT_EQ(values_of<std::int16_t>(volume), kValues) << file;
  }
}

TEST(Nrrd, FindsDetachedDataBesideItsHeader) {
  const ScratchFolder folder;
  const std::string raw = bytes_of(kValues);
  folder.write("my data.raw", raw + "more");
  folder.write("s09.raw", raw.substr(0, 6));
  folder.write("s10.raw", raw.substr(6));
  const auto read = [&](const std::string& files) {
    return read_volume(folder.write("A.NHDR", kLittle + "encoding: raw\n\ndata file: " + files));
  };
  for (const char* files : {"my data.raw", "s%02d.raw 9 10 1\n", "LIST\ns09.raw\ns10.raw\n"})
    EXPECT_EQ(values_of<std::int16_t>(read(files)), kValues) << files;
  EXPECT_ERROR(read("gone.raw"), "gone.raw is missing");
  EXPECT_ERROR(read("s09.raw"), "s09.raw: the data is truncated");
  EXPECT_ERROR(read("s%02d.raw 9 11 1"), "3 files cannot share 2 slices");
  EXPECT_ERROR(read("s%s%d.raw 9 10 1"), "must be a pattern");
}

TEST(Nrrd, TakesSpacingFromEitherField) {
  const auto spacing = [](const std::string& field) {
    return parse(kShape + field + "\nencoding: text\n\n1 2 3 4 5 6").spacing;
  };
  EXPECT_EQ(spacing("spacings: 0.5 NaN -3"), (Vec3f{0.5, 1, 3}));
  EXPECT_EQ(spacing("space directions: (3, 4,0) none (0,0,-2)"), (Vec3f{5, 1, 2}));
  EXPECT_ERROR(spacing("spacings: 0,5 1 1"), "line 5: spacings \"0,5 1 1\": \"0,5\" is not a number");
}

TEST(Nrrd, RefusesBadHeadersByLine) {
  const auto sized = [](const std::string& sizes) {
    return parse("NRRD0004\ntype: uchar\nencoding: raw\ndimension: 3\nsizes: " + sizes + "\n\nx");
  };
  EXPECT_ERROR(parse("P5\n1 1\n"), "a.nrrd: not an NRRD file");
  EXPECT_ERROR(parse(kShape + "encoding: raw\n\n"), "no \"endian\" field");
  EXPECT_ERROR(parse(kLittle + "encoding: zip\n\n"), "line 6: encoding \"zip\": it must be one of raw, gzip");
  EXPECT_ERROR(parse(kLittle + "byte skp: 4\n\n"), "line 6: \"byte skp: 4\" is no NRRD field");
  EXPECT_ERROR(parse(kLittle + "type: int\n\n"), "repeats line 2");
  EXPECT_ERROR(parse(kLittle + "encoding: raw\nbyte skip: -5\n\n"), "from -1");
  EXPECT_ERROR(parse(kLittle + "kinds: RGB-color domain domain\n\n"), "one value a voxel");
  EXPECT_ERROR(parse(kLittle + std::string(5 << 20, '#')), "header is past the limit");
  EXPECT_ERROR(sized("1 1"), "each of the 3 axes");
  EXPECT_ERROR(sized("1 0 1"), "whole number from 1");
  EXPECT_ERROR(sized("1 1 18446744073709551617"), "overflow");
  EXPECT_ERROR(sized("4294967296 4294967296 1"), "past the limit");
  EXPECT_ERROR(sized("2048 2048 2048"), "past the limit");
  EXPECT_ERROR(sized("1024 1024 2048"), "calls for 2147483648 bytes and there are 1");
}

TEST(Nrrd, RefusesDataThatIsShortLongOrDamaged) {
  const std::string raw = bytes_of(kValues);
  const std::vector<std::string> files{kLittle + "encoding: raw\n\n" + raw,
                                       kLittle + "encoding: gzip\n\n" + gzipped(raw),
                                       kLittle + "encoding: bzip2\n\n" + bzipped(raw)};
  for (const std::string& whole : files) {
    for (std::size_t length = whole.find("\n\n"); length < whole.size(); ++length)
      EXPECT_ERROR(parse(whole.substr(0, length)), "truncated");
  }
  std::string flipped = gzipped(raw);
  flipped[flipped.size() - 6] ^= 1;
  EXPECT_ERROR(parse(kLittle + "encoding: gzip\n\n" + flipped), "damaged");
  EXPECT_ERROR(parse(kLittle + "encoding: gzip\n\n" + gzipped("short")), "truncated");
  EXPECT_ERROR(parse(kLittle + "encoding: raw\n\n" + raw + raw), "more data");
  EXPECT_ERROR(parse(kLittle + "encoding: bzip2\n\n" + bzipped(std::string(1 << 20, 0))),
               "decompression bomb");
  EXPECT_ERROR(parse(kLittle + "encoding: gzip\nbyte skip: 99999999999\n\n" + gzipped(raw)), "limit");
  EXPECT_ERROR(parse(kShape + "encoding: text\n\n1 2 3 4 5"), "6 values and there are 5");
  EXPECT_ERROR(parse(kShape + "encoding: text\n\n1 2 3 4 5 6 7"), "more values");
  EXPECT_ERROR(parse(kShape + "encoding: text\n\n1 2 40000 4 5 6"), "value 3, \"40000\", is no int16");
}

Volume with_fields(const std::string& fields) {
  return parse(kShape + fields + "\nencoding: text\n\n1 2 3 4 5 6");
}

const std::string kSagittal =
    "space: RAS\nspace directions: (0,-0.5,0) (0,0,-0.25) (2,0,0)\nspace origin: (10,20,30.5)\n"
    "space units: \"mm\" \"mm\" \"mm\"";

TEST(Nrrd, DirectionsGivePositionsAndLeaveTheOrder) {
  const Volume scan = with_fields(kSagittal);
  EXPECT_EQ(values_of<std::int16_t>(scan), (std::vector<std::int16_t>{1, 2, 3, 4, 5, 6}));
  EXPECT_EQ(scan.spacing, (Vec3f{0.5, 0.25, 2}));
  EXPECT_EQ(scan.unit, "mm");
  EXPECT_EQ(scan.position_of({2, 4, 1}), (Vec3<double>{12, 19, 29.5}));
  EXPECT_EQ(with_fields("spacings: -2 1 1").position_of({1, 1, 1}), (Vec3<double>{-2, 1, 1}));
  EXPECT_EQ(with_fields("space dimension: 2\nspace directions: (0,1) (1,0) none").position_of({1, 2, 3}),
            (Vec3<double>{2, 1, -3}));
  EXPECT_FALSE(with_fields("space directions: (1,0,0) (2,0,0) (0,0,1)").space);
  EXPECT_FALSE(with_fields("spacings: 2 1 1").position_of({}));
}

TEST(Nrrd, BringsUnitsToTheFirstAxis) {
  const Volume volume = with_fields("spacings: 2 2 500\nunits: \"microns\" \"µm\" \"nm\"");
  EXPECT_EQ(volume.unit, "um");
  EXPECT_EQ(volume.spacing, (Vec3f{2, 2, 0.5}));
  const ScratchFolder folder;
  write_nrrd(folder / "a.nrrd", volume);
  EXPECT_THAT(contents_of(folder / "a.nrrd"), testing::HasSubstr("\nunits: \"um\" \"um\" \"um\"\n"));
  EXPECT_EQ(with_fields("spacings: 2 2 5\nunits: \"mm\" \"mm\" \"s\"").unit, "");
}

TEST(Nrrd, RefusesDecimalCommasInVectors) {
  for (const std::string space : {"space: LPS\n", "space dimension: 3\n", ""})
    EXPECT_ERROR(with_fields(space + "space directions: (0,5,0,0) (0,0,5,0) (0,0,2,5)"), "4 components");
  EXPECT_ERROR(with_fields("space: LPS\nspace directions: (1,0,0) (0,1,0) (0,0,1)\nspace origin: (1,5,0,0)"),
               "not a comma");
}

TEST(Nrrd, TheSpaceSurvivesWritingAndTeem) {
  SKIP_UNLESS_WORKS("command -v teem-unu");
  const ScratchFolder folder;
  for (const std::string& fields : {kSagittal, std::string("spacings: 1 -2 3")}) {
    const Volume scan = with_fields(fields);
    write_nrrd(folder / "a.nrrd", scan);
    ASSERT_EQ(
        run({"teem-unu", "save", "-i", folder / "a.nrrd", "-f", "nrrd", "-o", folder / "b.nrrd"}).status, 0);
    const Volume read = read_volume(folder / "b.nrrd");
    EXPECT_EQ(std::tie(read.space, read.unit, read.spacing), std::tie(scan.space, scan.unit, scan.spacing));
  }
}

TEST(Nrrd, ReadsBackEveryTypeUnchanged) {
  const ScratchFolder folder;
  for (int type = 0; type <= static_cast<int>(VoxelType::F64); ++type) {
    Volume volume{{5, 3, 2}, static_cast<VoxelType>(type), {0.1F, 2, 1e-3F}, {}, {}, type % 2 == 0};
    for (std::size_t at = 0; at < 30 * bytes_per_voxel(volume.type); ++at)
      volume.data.push_back(static_cast<std::byte>(at * 37));
    write_nrrd(folder / "a.nrrd", volume);
    const Volume read = read_volume(folder / "a.nrrd");
    EXPECT_EQ(std::tie(read.size, read.type, read.spacing, read.data, read.is_picture_stack),
              std::tie(volume.size, volume.type, volume.spacing, volume.data, volume.is_picture_stack));
  }
}

void write_slices(const std::filesystem::path& file) {
  NrrdWriter writer(file);
  for (int z = 0; z < 12; ++z) writer.append(volume_of<float>({2, 1, 1}, VoxelType::F32, {z * 1.0F, -0.5F}));
  EXPECT_ERROR(writer.append(volume_of<float>({1, 1, 1}, VoxelType::F32, {1})),
               "slice 12 is 1x1 f32 after 2x1");
  writer.commit();
}

TEST(Nrrd, StreamsSlicesToAFileOrADescriptor) {
  const ScratchFolder folder;
  write_slices(folder / "a.nrrd");
  const Volume read = read_volume(folder / "a.nrrd");
  EXPECT_EQ(read.size, (Size3{2, 1, 12}));
  EXPECT_EQ(statistics_of(read).sum, 60);
  const int descriptor = open(folder.write("b", "").c_str(), O_WRONLY);
  write_slices("/dev/fd/" + std::to_string(descriptor));
  close(descriptor);
  EXPECT_EQ(contents_of(folder / "b"), contents_of(folder / "a.nrrd"));
}

TEST(Nrrd, TeemReadsWhatIsWritten) {
  // NOLINTBEGIN(bugprone-command-processor): fixed commands on the test's own files.
  if (std::system("command -v teem-unu >/dev/null") != 0) GTEST_SKIP() << "teem-unu is not installed";
  const ScratchFolder folder;
  Volume volume = volume_of({3, 1, 2}, VoxelType::I16, kValues);
  volume.spacing = {0.5, 2, 3};
  volume.is_picture_stack = true;
  write_nrrd(folder / "a.nrrd", volume);
  const std::string convert = "cd '" + folder.path().string() + "' && teem-unu save -i a.nrrd -f nrrd ";
  ASSERT_EQ(std::system((convert + "-e text -o b.nrrd && " + convert + "-e gzip -en big -o c.nhdr").c_str()),
            0);
  // NOLINTEND(bugprone-command-processor)
  EXPECT_THAT(contents_of(folder / "b.nrrd"), testing::EndsWith("\n1 -2 300 4 5 -32768\n"));
  EXPECT_EQ(read_volume(folder / "c.nhdr").data, volume.data);
  EXPECT_EQ(read_volume(folder / "c.nhdr").spacing, volume.spacing);
}

TEST(VolumeStatistics, AreExactForIntegersAndSkipWhatIsNotFinite) {
  const VolumeStatistics wide = statistics_of(volume_of<u64>({2, 1, 1}, VoxelType::U64, {UINT64_MAX - 1, 1}));
  EXPECT_EQ(std::tuple(wide.min, wide.max, wide.sum), std::tuple(1, UINT64_MAX - 1, UINT64_MAX));
  const VolumeStatistics real =
      statistics_of(volume_of<float>({4, 1, 1}, VoxelType::F32, {NAN, -1.5, INFINITY, 4}));
  EXPECT_EQ(std::tuple(real.min, real.max, real.sum), std::tuple(-1.5, 4, 2.5));
}

}  // namespace
}  // namespace voxscope::test
