#include "app/formats/stack_reader.hpp"

#include <fmt/core.h>

#include "app/formats/volume_file.hpp"
#include "tests/formats/volumes.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/python.hpp"

// Stacks as tifffile writes them for ImageJ, OME and NumPy.

namespace voxscope::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr StackChoice kAsVolume{.as_volume = true};

class Stacks : public testing::Test {
 protected:
  void SetUp() override { SKIP_WITHOUT_TIFFFILE(); }
  void write(const std::string& script) { write_with_python(folder, script); }

  /// The number in each chosen picture of a `ramp`.
  std::vector<int> numbers(const std::string& name, const StackChoice& choice = {}) {
    const std::vector<u16> values = values_of<u16>(open_stack(folder / name, choice)->read_volume());
    std::vector<int> firsts;
    for (std::size_t at = 0; at < values.size(); at += 10) firsts.push_back(values[at]);
    return firsts;
  }

  StackFacts facts(const std::string& name, const StackChoice& choice = {}) {
    return open_stack(folder / name, choice)->facts();
  }

  std::string notes(const std::string& name, const StackChoice& choice = {}) {
    std::string text;
    for (const Problem& note : facts(name, choice).notes) text += note.text();
    return text;
  }

  ScratchFolder folder;
};

TEST_F(Stacks, GiveOneChannelHoweverTheyAreSaved) {
  write(R"(
a = ramp(4, 3)
imwrite('imagej', a, imagej=True, metadata={'axes': 'TCYX'})
imwrite('unlisted', a, imagej=True, metadata={'axes': 'ZCYX'}, truncate=True, byteorder='>')
imwrite('ome', a, ome=True, photometric='minisblack', metadata={'axes': 'TCYX'}, bigtiff=True)
imwrite('ome_turned', a.swapaxes(0, 1), ome=True, photometric='minisblack', metadata={'axes': 'CZYX'})
imwrite('array', a, photometric='minisblack', metadata={'axes': 'TCYX'}, compression='zlib')
imwrite('array_turned', a.swapaxes(0, 1), photometric='minisblack', metadata={'axes': 'CTYX'})
imwrite('planar', a, photometric='rgb', planarconfig='separate', metadata={'axes': 'TCYX'})
imwrite('samples', np.moveaxis(a, 1, 3), photometric='minisblack', planarconfig='contig', metadata=None))");
  for (const std::string name :
       {"imagej", "unlisted", "ome", "ome_turned", "array", "array_turned", "planar", "samples"}) {
    SCOPED_TRACE(name);
    EXPECT_THAT(numbers(name), ElementsAre(0, 3, 6, 9));
    EXPECT_THAT(numbers(name, {.channel = 3, .as_volume = true}), ElementsAre(2, 5, 8, 11));
    EXPECT_THAT(notes(name), HasSubstr("it has 3 channels, and the first is read"));
    EXPECT_EQ(notes(name, {1}), "");
    EXPECT_ERROR(numbers(name, {4}), "give --channel 1 to 3");
  }
}

TEST_F(Stacks, AnArrayWithoutAxesKeepsEveryPlane) {
  write(R"(
imwrite('imagej', ramp(5), imagej=True)
imwrite('ome', ramp(5), ome=True)
imwrite('grey', ramp(3), photometric='minisblack', planarconfig='separate')
imwrite('colour', ramp(4), photometric='rgb', planarconfig='separate')
imwrite('slices', ramp(3), photometric='rgb', planarconfig='separate', metadata={'axes': 'ZYX'})
imwrite('nested', ramp(2, 2))
imwrite('composite', ramp(5), imagej=True, metadata={'mode': 'composite'})
for picture in ramp(3): imwrite('appended', picture, append=True))");
  for (const std::string name : {"imagej", "ome"}) {
    EXPECT_THAT(numbers(name), ElementsAre(0, 1, 2, 3, 4)) << name;
    EXPECT_THAT(numbers(name, {2}), ElementsAre(1)) << name;
  }
  for (const std::string name : {"grey", "slices", "appended"})
    EXPECT_THAT(numbers(name), ElementsAre(0, 1, 2)) << name;
  EXPECT_THAT(numbers("colour", kAsVolume), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(notes("colour"), HasSubstr("only three are read"));
  EXPECT_THAT(notes("nested"), HasSubstr("several axes"));
  EXPECT_THAT(numbers("composite"), ElementsAre(0));
  EXPECT_EQ(notes("appended"), "");
}

TEST_F(Stacks, OfSlicesAndTimesAVolumeIsTheFirstTime) {
  write(R"(
imwrite('imagej', ramp(2, 2, 2), imagej=True, metadata={'axes': 'TZCYX', 'finterval': 4})
imwrite('ome', ramp(2, 2, 2).transpose(1, 2, 0, 3, 4), ome=True, metadata={'axes': 'ZCTYX', 'TimeIncrement': 4}))");
  for (const std::string name : {"imagej", "ome"}) {
    EXPECT_THAT(numbers(name, {.channel = 2, .as_volume = true}), ElementsAre(1, 3)) << name;
    EXPECT_THAT(notes(name, kAsVolume), HasSubstr("only the first is read"));
    EXPECT_THAT(numbers(name), ElementsAre(0, 2, 4, 6)) << name;
    EXPECT_THAT(notes(name), HasSubstr("each slice is taken as a frame"));
    EXPECT_EQ(facts(name).interval_s, 2);
  }
}

TEST_F(Stacks, HaveTheirCalibration) {
  write(R"(
def imagej(name, **more): imwrite(name, ramp(2), imagej=True, resolution=(1 / .65, 4), metadata={'axes': 'TYX', **more})
def ome(name, **more): imwrite(name, ramp(3), ome=True, photometric='minisblack', metadata={'axes': 'TYX', **more})
imagej('plain', unit='micron', finterval=.25)
imagej('mixed', unit=r'\u00B5m', zunit='nm', spacing=1000, finterval=250, tunit='msec')
ome('ome', PhysicalSizeX=.65, PhysicalSizeY=250, PhysicalSizeYUnit='nm', TimeIncrement=250, TimeIncrementUnit='ms')
imagej('printed', unit='pixel')
ome('timed', Plane={'DeltaT': [7, 8, 11]}))");
  for (const std::string name : {"plain", "mixed", "ome"}) {
    const Volume volume = read_volume(folder / name);
    EXPECT_EQ(volume.spacing, (Vec3f{0.65F, 0.25, 1})) << name;
    EXPECT_EQ(volume.unit, "um") << name;
    EXPECT_EQ(volume.interval_s, 0.25) << name;
  }
  EXPECT_FALSE(facts("printed").spacing);
  EXPECT_THAT(facts("timed").times_s, ElementsAre(0, 1, 4));
}

TEST_F(Stacks, ImageJsDisplayLeavesTheValues) {
  write(R"(
lut = np.zeros((3, 256), 'u2'); lut[2] = np.arange(256) * 257
a = np.array([[7, 200]], 'u1')
imwrite('table', a, imagej=True, colormap=lut)
imwrite('inverting', a, photometric='miniswhite', description='ImageJ=1.54f', metadata=None)
signed = 'ImageJ=1.54f\ncf=0\nc0=-32768.0\nc1=1.0\n'
imwrite('signed', np.array([[0, 31768, 65535]], 'u2'), description=signed, metadata=None)
imwrite('curve', a, description='ImageJ=1.54f\ncf=4\nc0=2\nc1=3\n', metadata=None)
imwrite('mask', a > 100))");
  for (const std::string name : {"table", "inverting", "curve"})
    EXPECT_THAT(values_of<u8>(read_volume(folder / name)), ElementsAre(7, 200)) << name;
  EXPECT_EQ(read_volume(folder / "signed").type, VoxelType::I16);
  EXPECT_THAT(values_of<std::int16_t>(read_volume(folder / "signed")), ElementsAre(-32768, -1000, 32767));
  EXPECT_THAT(notes("curve"), HasSubstr("without ImageJ's calibration"));
  EXPECT_THAT(values_of<u8>(read_volume(folder / "mask")), ElementsAre(0, 255));
}

TEST_F(Stacks, EveryHalfFloatIsNumPys) {
  write(R"(
a = np.arange(65536, dtype='u2').view('f2').reshape(256, 256).copy(); a[np.isnan(a)] = 0
imwrite('half', a, byteorder='>', tile=(48, 80)); a.astype('f4').tofile('expected'))");
  EXPECT_TRUE(bytes_of(read_volume(folder / "half").data) == contents_of(folder / "expected"));
}

TEST_F(Stacks, SmallTilesOfConvertedColourEqualStrips) {
  write(R"(
a = np.random.default_rng(1).integers(0, 255, (2, 40, 50, 3), 'u1')
for name, tile in ('strips', None), ('tiles', (16, 16)): imwrite(name, a, photometric='cielab', tile=tile))");
  EXPECT_TRUE(read_volume(folder / "tiles").data == read_volume(folder / "strips").data);
}

TEST_F(Stacks, AnLsmHasChannelsAndACalibration) {
  write(R"(
import struct, tifffile
record = np.zeros(1, tifffile.TIFF.CZ_LSMINFO)
for key, value in dict(DimensionZ=2, DimensionTime=1, VoxelSizeX=2e-7, VoxelSizeY=2e-7, VoxelSizeZ=1.5e-6, TimeIntervall=3).items():
    record[key] = value
with tifffile.TiffWriter('a.lsm') as file:
    for page in ramp(2, 3):
        file.write(page, photometric='rgb', planarconfig='separate', metadata=None, extratags=[(34412, 1, record.nbytes, record.tobytes())])
        file.write(np.zeros((1, 1), 'u1'), subfiletype=1, metadata=None))");
  EXPECT_THAT(numbers("a.lsm", {2}), ElementsAre(1, 4));
  EXPECT_EQ(facts("a.lsm").spacing, (Vec3f{0.2F, 0.2F, 1.5}));
  EXPECT_EQ(facts("a.lsm").interval_s, 3);
}

TEST_F(Stacks, AFileOfAnOmeSetGivesItsOwnPlanes) {
  write(R"(
run = '<o:TiffData FirstC="{}" FirstT="{}" IFD="{}"><o:UUID FileName="old.tif">{}</o:UUID></o:TiffData>'
runs = ''.join(run.format(c, t, 1 - t, 'ab'[c]) for c in (0, 1) for t in (0, 1))
pixels = f'<o:Pixels DimensionOrder="XYCZT" SizeC="2" SizeZ="1" SizeT="2">{runs}</o:Pixels>'
imwrite('b', ramp(2), metadata=None, description=f'<o:OME UUID="b"><o:Image>{pixels}</o:Image></o:OME>'))");
  EXPECT_THAT(numbers("b"), ElementsAre(1, 0));
  EXPECT_THAT(notes("b"), HasSubstr("one file of an OME set"));
}

TEST_F(Stacks, AValidFileThatIsNotReadIsNamed) {
  write(R"(
imwrite('complex', np.zeros((2, 2), 'c8'))
imwrite('deep', np.zeros((16, 16, 16), 'u1'), tile=(16, 16, 16), volumetric=True)
imwrite('lab', np.zeros((2, 2, 3), 'u4'), photometric='cielab')
np.save('array.npy', ramp(2)))");
  EXPECT_ERROR(read_volume(folder / "complex"), "64-bit complex numbers; save it as");
  EXPECT_ERROR(read_volume(folder / "deep"), "one page per slice");
  EXPECT_ERROR(read_volume(folder / "lab"), "this kind of TIFF cannot be read");
  EXPECT_ERROR(read_volume(folder / "array.npy"), "does not read NumPy files; save its array as a TIFF");
}

std::string fits_header(std::initializer_list<std::string_view> cards) {
  std::string header;
  for (const std::string_view card : cards) header += fmt::format("{:80}", card);
  return fmt::format("{:2880}", header + "END");
}

TEST(Fits, GivesPhysicalValuesWithTheLastRowOnTop) {
  const ScratchFolder folder;
  const auto file = [&](std::string_view scaling) {
    return fits_header(
               {"SIMPLE  = T", "BITPIX  = 16", "NAXIS   = 2", "NAXIS1  = 1", "NAXIS2  = 2 / rows", scaling}) +
           "\xFF\xFE\x01\x02";
  };
  EXPECT_THAT(values_of<std::int16_t>(read_volume(folder.write("a", file("")))), ElementsAre(258, -2));
  EXPECT_THAT(values_of<u16>(read_volume(folder.write("a", file("BZERO   = 32768")))),
              ElementsAre(33026, 32766));
  EXPECT_THAT(values_of<double>(read_volume(folder.write("a", file("BSCALE  = 5.0D-1")))),
              ElementsAre(129, -1));
  EXPECT_ERROR(read_volume(folder.write("a", file("").substr(0, 2883))), "truncated");
  const std::string cube = fits_header({"SIMPLE  = T", "NAXIS   = 0"}) +
                           fits_header({"XTENSION= 'IMAGE   '", "BITPIX  = 8", "NAXIS   = 3", "NAXIS1  = 1",
                                        "NAXIS2  = 1", "NAXIS3  = 3"});
  EXPECT_EQ(bytes_of(read_volume(folder.write("a", cube + "abc")).data), "abc");
}

}  // namespace
}  // namespace voxscope::test
