#include <gmock/gmock.h>

#include "tests/support/process.hpp"

namespace voxscope::test {
namespace {

/// Each example runs against a fresh installation of the library.
class Installed : public ::testing::Test {
 protected:
  void SetUp() override {
    if (VOXSCOPE_SANITIZED) GTEST_SKIP() << "other programs cannot load a library built with sanitizers";
    SKIP_UNLESS_WORKS("test -x " VOXSCOPE_CMAKE " -a -f " + built_file("cmake_install.cmake").string());
    script("$cmake --install '" + built_file("").string() + "' --component library --prefix .");
  }

  std::string script(const std::string& text) const {
    const Outcome outcome = run_script(R"(set -e; examples=$PWD/examples cmake=$1; cd "$2"
        library=$(find "$PWD" -name libvoxscope.so.1); export LD_LIBRARY_PATH=${library%/*}:$LD_LIBRARY_PATH
        )" + text,
                                       {VOXSCOPE_CMAKE, folder.path()});
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    return outcome.out;
  }

  ScratchFolder folder;
};

TEST_F(Installed, ExportsTheHeadersFunctionsAndNothingElse) {
  const std::string declared = script(R"(grep -oE 'voxscope_\w+\(' include/voxscope.h | tr -d '(' | sort)");
  EXPECT_THAT(declared, ::testing::HasSubstr("voxscope_render\n"));
  EXPECT_EQ(
      script(R"(nm -D --defined-only $library | awk '$3 !~ /^VOXSCOPE_/ {print $3}' | cut -d@ -f1 | sort)"),
      declared);
  EXPECT_THAT(script("readelf -d $library"),
              ::testing::Not(::testing::ContainsRegex("opencv|libGL|libcuda|libav")));
}

TEST_F(Installed, TheCExampleBuildsWithTheCMakePackage) {
  EXPECT_EQ(
      script(
          R"($cmake -S $examples/c -B c -G Ninja -DCMAKE_PREFIX_PATH=$PWD -DCMAKE_C_FLAGS='-std=c99 -pedantic -Wall -Werror' >&2
                      $cmake --build c >&2; c/track_square)"),
      "frame 0: track 1, area 100, at 9.5, 24.5\n"
      "frame 1: track 1, area 100, at 17.5, 24.5\n"
      "frame 2: track 1, area 100, at 25.5, 24.5\n");
}

TEST_F(Installed, TheCSharpExampleRuns) {
  SKIP_UNLESS_WORKS("command -v mcs mono");
  script("mcs -out:ball.exe $examples/csharp/RenderVolume.cs; mono ball.exe");
  const std::string header = "P6 160 120 255\n";
  const std::string picture = contents_of(folder / "ball.ppm");
  ASSERT_EQ(picture.size(), header.size() + 160 * 120 * 3);
  const auto green = [&](int x, int y) {
    return static_cast<unsigned char>(picture[header.size() + (y * 160 + x) * 3 + 1]);
  };
  EXPECT_GT(green(80, 60), green(2, 60) + 30) << "the ball should stand out from the background";
}

}  // namespace
}  // namespace voxscope::test
