#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/formats/curve.hpp"
#include "app/formats/input_file.hpp"
#include "app/formats/output_file.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/files.hpp"

namespace voxscope::test {
namespace {

namespace fs = std::filesystem;

std::ptrdiff_t files_in(const ScratchFolder& folder) {
  return std::distance(fs::directory_iterator(folder.path()), {});
}

TEST(InputFile, NamesTheFileAndTheCause) {
  const ScratchFolder folder;
  EXPECT_ERROR(read_file(folder / "gone.txt", 9), "gone.txt: no such file");
  EXPECT_ERROR(read_file(folder.write("empty.txt", ""), 9), "empty.txt: the file is empty");
  EXPECT_ERROR(read_file(folder.path(), 9), "is a folder");
  EXPECT_ERROR(read_file(folder.write("long.txt", "0123456789"), 9), "limit of 9 bytes");
  EXPECT_EQ(read_file(folder / "long.txt", 10), "0123456789");
  EXPECT_EQ(lower_extension("a.b/Scan.NRRD"), ".nrrd");
}

TEST(OutputFile, ReplacesItsTargetOnlyOnCommit) {
  const ScratchFolder folder;
  const fs::path target = folder.write("out.mp4", "old");
  fs::permissions(target, fs::perms::owner_read | fs::perms::owner_write);
  {
    OutputFile abandoned(target);
    abandoned.write("half");
    EXPECT_EQ(abandoned.path().extension(), ".mp4");
  }
  EXPECT_EQ(contents_of(target), "old");
  write_file(target, "new");
  EXPECT_EQ(contents_of(target), "new");
  EXPECT_EQ(fs::status(target).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_EQ(files_in(folder), 1);
}

TEST(OutputFile, WritesThroughLinksEvenDanglingOnes) {
  const ScratchFolder folder;
  fs::create_symlink("real.txt", folder / "link.txt");
  write_file(folder / "link.txt", "text");
  EXPECT_TRUE(fs::is_symlink(folder / "link.txt"));
  EXPECT_EQ(contents_of(folder / "real.txt"), "text");
  fs::create_symlink("loop", folder / "loop");
  EXPECT_ERROR(write_file(folder / "loop", "text"), "loop: cannot write it");
}

TEST(OutputFile, WritesAFifoInPlace) {
  const ScratchFolder folder;
  ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
  const int reader = open((folder / "pipe").c_str(), O_RDONLY | O_NONBLOCK);
  write_file(folder / "pipe", "rows");
  std::string got(4, ' ');
  EXPECT_EQ(read(reader, got.data(), got.size()), 4);
  close(reader);
  EXPECT_EQ(got, "rows");
  EXPECT_TRUE(fs::is_fifo(folder / "pipe"));
}

TEST(OutputFile, AppendsToARedirectedDescriptor) {
  const ScratchFolder folder;
  const int log = open(folder.write("log", "first ").c_str(), O_WRONLY | O_APPEND);
  write_file("/dev/fd/" + std::to_string(log), "second");
  close(log);
  EXPECT_EQ(contents_of(folder / "log"), "first second");
}

TEST(OutputFile, ReportsAFullDiskAndABadPath) {
  const ScratchFolder folder;
  EXPECT_ERROR(write_file("/dev/full", "x"), "/dev/full: cannot write it: No space left");
  EXPECT_ERROR(OutputFile{folder / "no/such.csv"}, "create its folder");
  EXPECT_ERROR(OutputFile{folder.path()}, "Is a directory");
  EXPECT_ERROR(OutputFile{folder / std::string(300, 'n')}, "too long");
  EXPECT_EQ(files_in(folder), 0);
}

TEST(Curve, ReadsAsSpreadsheetsSaveIt) {
  for (const char* text :
       {"-0.5\n1\n2.5e2", "\xEF\xBB\xBF-0.5\r\n1\r\n250\r\n", "-.5\r+1\r250.\r",
        "Calibration, May\n\nposition\n-0.5\n\n1\n,\n250\n\n", "\"k\"\n\"-0.5\"\n\"1\"\n\"250\"\n",
        "# saved by numpy\n -5.0e-01 \n1.0e+00\t\n# note\n2.5e+02 # last\n", "k;;\n-0.5;;\n1;;\n250;;\n"}) {
    EXPECT_EQ(parse_curve(text, "c.csv"), (std::vector{-0.5F, 1.0F, 250.0F})) << text;
  }
}

TEST(Curve, RefusesWhatIsAmbiguousByLine) {
  EXPECT_ERROR(parse_curve("k\r\n\r\n0,5\r\n", "c.csv"), "c.csv: line 3: \"0,5\" is ambiguous");
  EXPECT_ERROR(parse_curve("1\n,5\n", "c.csv"), "line 2");
  EXPECT_ERROR(parse_curve("0\t1.5\n", "c.csv"), "line 1");
  EXPECT_ERROR(parse_curve("1\ntotal\n2\n", "c.csv"), "line 2: \"total\" is not a finite number");
  for (const char* first : {"nan", "-inf", "1e99", "1.2.3", "#N/A", "#DIV/0!", "N/A", "(0.5)", "−0.5"})
    EXPECT_ERROR(parse_curve(std::string(first) + "\n1\n", "c.csv"), "line 1");
  EXPECT_ERROR(parse_curve("heading\n", "c.csv"), "no numbers");
  EXPECT_ERROR(parse_curve(std::string("\xFF\xFE"
                                       "1\0",
                                       4),
                           "c.csv"),
               "UTF-8");
}

TEST(Curve, ReadsBackExactlyAndChecksItsLength) {
  const ScratchFolder folder;
  const std::vector values{0.1F, -1e-20F, 3.4028235e38F, 1022.92805F, 1e-45F};
  write_curve(folder / "c.csv", values);
  EXPECT_EQ(read_curve(folder / "c.csv"), values);
}

}  // namespace
}  // namespace voxscope::test
