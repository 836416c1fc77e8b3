#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "tests/commands/command_fixture.hpp"

// What a command keeps when it fails half way, and the mistakes that it will not make with label files.

namespace voxscope::test {
namespace {

using ::testing::Not;

class Salvage : public Outputs {
 protected:
  Salvage() {
    std::string bytes;
    for (int i = 0; i < 10 * 64 * 64; ++i) bytes += static_cast<char>(i * i / 7);
    folder.write("ten.raw", bytes);
  }

  nlohmann::json info(const std::string& name) const {
    return nlohmann::json::parse(output_of({"info", folder / name, "--json"}));
  }
};

TEST_F(Salvage, AShortLastFrameLeavesWhatTheWholeFramesGive) {
  for (const auto& [command, type] : {std::pair<std::string, std::string>{"export --oct -o", ".nrrd"},
                                      {"export --view volume -o", ".vox"},
                                      {"export --view trails --range 128:255 -o", ".nrrd"},
                                      {"export --view relief -o", ".vox"},
                                      {"render --size 64x48 -o", ".png"},
                                      {"render --view frame -o", ".mp4"},
                                      {"analyze --range 250:255 --csv", ".csv"}}) {
    const auto fed = [&](const char* feed, const char* name) {
      return script(fmt::format("{} | voxscope {} {}{} - --raw 64x64:u8", feed, command, name, type));
    };
    ASSERT_EQ(fed("cat ten.raw", "whole").status, 0) << command;
    const Outcome outcome = fed("(cat ten.raw; echo more)", "cut");
    EXPECT_EQ(outcome.status, 1) << command;
    EXPECT_THAT(outcome.err, HasSubstr("error: standard input")) << command;
    EXPECT_TRUE(contents_of(folder / ("cut" + type)) == contents_of(folder / ("whole" + type))) << command;
  }
}

TEST_F(Salvage, AFailureInTheFirstFrameLeavesAnEarlierFile) {
  const std::string earlier = folder.write("scan.nrrd", "earlier");
  EXPECT_EQ(script("echo short | voxscope export - --raw 64x64:u8 --view volume -o scan.nrrd").status, 1);
  EXPECT_EQ(contents_of(earlier), "earlier");
}

TEST_F(Salvage, AFullDiskOrAnotherSizeLeavesTheWholeSlices) {
  const Outcome full =
      script("ulimit -f 18; voxscope export ten.raw --raw 64x64:u8 --view volume -o full.nrrd");
  EXPECT_EQ(full.status, 1);
  EXPECT_THAT(full.err, HasSubstr("full.nrrd keeps what the first 4 frames gave"));
  EXPECT_EQ(info("full.nrrd").at("size"), nlohmann::json({64, 64, 4}));
  EXPECT_TRUE(
      contents_of(folder / "full.nrrd").ends_with(contents_of(folder / "ten.raw").substr(0, 4 * 4096)));

  const Outcome mixed = script(R"(mkdir in; printf 'P5 1 1 255 a' | tee in/1.pgm >in/2.pgm
      printf 'P5 2 1 255 ab' >in/3.pgm; voxscope export in --view volume -o mixed.nrrd)");
  EXPECT_EQ(mixed.status, 1);
  EXPECT_EQ(info("mixed.nrrd").at("sum"), 2 * 'a');
}

TEST_F(Salvage, ExportStopsAtTheLargestVolumeThatOpens) {
  const Outcome outcome = script(
      "head -c 16400 ten.raw | voxscope export - --raw 1x1:u8 --view volume --backend cpu -o long.nrrd");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("past the limit"));
  EXPECT_THAT(outcome.err, HasSubstr("first 16384 frames"));
  EXPECT_EQ(info("long.nrrd").at("size"), nlohmann::json({1, 1, 16384}));
}

TEST_F(Salvage, ALimitOnFileSizeIsAPlainErrorInEveryCommand) {
  for (const std::string command :
       {"info demo:8x8 --save-preset a.json", "info demo:8x8 >a.txt", "--help-all >a.txt",
        "render demo:8x8 --view frame -o a.png", "export demo:8x8 -o a.vox"}) {
    // The pipe is there for the message, which the limit would keep out of a file.
    const Outcome outcome = script("set -o pipefail; (ulimit -f 0; voxscope " + command + ") 2>&1 | cat");
    EXPECT_EQ(outcome.status, 1) << command;
    EXPECT_THAT(outcome.out, HasSubstr("ulimit -f")) << command;
  }
}

TEST_F(Salvage, LabelsNeverShareAFileWithAnotherOutput) {
  ASSERT_EQ(
      script("mkdir real; ln -s real link; ln -s L2.tif alias.csv; touch H4.tif; ln H4.tif hard.csv").status,
      0);
  for (const std::string outputs :
       {"--csv L1.tif --labels L%d.tif", "--csv ./L107.tif --labels L1%02d.tif",
        "--csv link/3.tif --labels real/%d.tif", "--csv alias.csv --labels L%d.tif",
        "--labels M%d.tif >M1.tif", "--save-preset N0.tif --labels N%d.tif", "--csv one.tif --labels one.tif",
        "--csv hard.csv --labels H%d.tif", "--csv ten0.tif --labels %s%d.tif"}) {
    const Outcome outcome = script("voxscope analyze ten.raw --raw 64x64:u8 " + outputs);
    EXPECT_EQ(outcome.status, 2) << outputs;
    EXPECT_THAT(outcome.err, HasSubstr("two outputs")) << outputs;
  }
}

TEST_F(Salvage, LabelsThatWouldMisleadGetAWarning) {
  const std::string analyze = "voxscope analyze ten.raw --raw 64x64:u8 --backend cpu --csv a.csv --labels ";
  for (const std::string names : {"out/%03d.tif", "run%d/labels.tif"}) {
    EXPECT_EQ(script(analyze + names).err, "");
    EXPECT_EQ(script(analyze + names).err, "");
    EXPECT_THAT(script(analyze + names + " --frames 7").err, HasSubstr("3 label files of an earlier run"));
  }
}

TEST_F(Salvage, LabelsStayOutOfTheSourcesFrames) {
  ASSERT_EQ(
      script(
          "mkdir in other; ln -s in link; voxscope render demo:8x8 --view frame -o in/a.tif; cp in/* other")
          .status,
      0);
  for (const std::string words :
       {"in/ --labels ./in/%d.tif", "link --labels in/%s_labels.tif", "'in/*.tif' --labels in/L%d.tif",
        "other --right in --labels link/%d.tif"}) {
    const Outcome outcome = script("voxscope analyze " + words);
    EXPECT_EQ(outcome.status, 1) << words;
    EXPECT_THAT(outcome.err, HasSubstr("among the frames")) << words;
  }
  EXPECT_EQ(script("ls in").out, "a.tif\n");
  for (const std::string words : {"in --labels in/labels/%d.tif", "'in/a*' --labels in/L%d.tif"})
    EXPECT_THAT(script("voxscope analyze " + words).err, Not(HasSubstr("error"))) << words;
}

TEST_F(Salvage, ABatchNamesItsBadFilesAndMeasuresTheRest) {
  ASSERT_EQ(script(R"(mkdir in; printf 'P5 1 1 255 a' | tee in/2.pgm >in/4.pgm
      echo text >in/1.png; touch in/3.png; printf 'P5 9 9 255 a' >in/5.pgm
      printf 'NRRD0004\ntype: uchar\ndimension: 1\nsizes: 1\nencoding: raw\n\na' | tee 2.nrrd >4.nrrd
      head -c 20 2.nrrd | tee 1.nrrd 3.nrrd >5.nrrd)")
                .status,
            0);
  for (const std::string words :
       {"in/* absent.png --labels a/%s.tif", "in --labels b/%s.tif", "'in/*'", "*.nrrd --labels c/%s.nrrd"}) {
    const Outcome outcome = script("voxscope analyze --range 1:255 " + words);
    EXPECT_EQ(outcome.status, 1) << words;
    const Table table(outcome.out);
    ASSERT_EQ(table.size(), 2) << words << outcome.err;
    EXPECT_THAT(table.text(1, "file"), HasSubstr("4."));
    for (const std::string bad : {"1", "3", "5"})
      EXPECT_THAT(outcome.err, ::testing::ContainsRegex("error: (in/)?" + bad + "[.]")) << words;
  }
  EXPECT_EQ(script("echo [abc]/*").out, "a/2.tif a/4.tif b/2.tif b/4.tif c/2.nrrd c/4.nrrd\n");
  // An output that fails would fail for every file.
  const Outcome full = script("voxscope analyze in/[24].pgm --backend cpu --labels no/such/%s.tif");
  EXPECT_EQ(std::ranges::count(full.err, '\n'), 1) << full.err;
}

TEST_F(Salvage, AVoxFileKeepsMoreFramesThanAStack) {
  for (const std::string source : {"long.raw", "- <long.raw"}) {
    const Outcome outcome = script("printf 'z%.0s' {1..1200} >long.raw; voxscope export " + source +
                                   " --raw 2x2:u8 --view volume --volume-threshold 1 -o a.vox");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    const nlohmann::json facts = info("a.vox");
    EXPECT_THAT(facts.at("size").get<std::vector<int>>(), ::testing::UnorderedElementsAre(2, 2, 300));
    EXPECT_GT(facts.at("min"), 0);
  }
}

TEST_F(Salvage, AClassNameMustBeUtf8) {
  for (const std::string name : {"caf\xE9", "\xC3", "\xED\xA0\x80", "\xC0\xAF"})
    expect_failure({"analyze", "demo:8x8", "--class", name + "=rgb:0-255,0-255,0-255"}, 2, "must be UTF-8");
  EXPECT_THAT(output_of({"analyze", "demo:8x8", "--frames", "1", "--class", "café 赤=rgb:0-255,0-255,0-255"}),
              HasSubstr("café 赤"));
}

TEST_F(Salvage, AVolumeOfAnySpacingIsDrawn) {
  for (const std::string spacings :
       {"1 1 1e20", "1e-30 1 1", "1e20 1e-30 1", "1e-30 1e-30 1e-30", "3e38 3e38 3e38"}) {
    folder.write("v.nrrd", "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 64 64 10\nspacings: " + spacings +
                               "\nencoding: raw\n\n" + contents_of(folder / "ten.raw"));
    for (const std::string mode : {"surface", "mip", "translucent"}) {
      const Outcome outcome = script(
          "timeout 120 voxscope render v.nrrd --backend cpu --size 65x49 -o v.png --volume-mode " + mode);
      EXPECT_EQ(outcome.status, 0) << spacings << " " << mode << ": " << outcome.err;
    }
  }
}

}  // namespace
}  // namespace voxscope::test
