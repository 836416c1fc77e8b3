#include <fmt/core.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "tests/commands/command_fixture.hpp"

// Nothing is lost or half written, whatever happens to a command's source and outputs.

namespace voxscope::test {
namespace {

constexpr const char* kDemo = "demo:96x64";

TEST_F(Outputs, ABadSourceIsNamedWithItsCauseAndAnEarlierTableSurvives) {
  const std::string table = folder.write("kept.csv", "earlier\n");
  const std::vector<std::array<std::string, 2>> cases{
      {folder / "absent.mp4", "absent.mp4: "},
      {folder.write("empty.png", ""), "empty"},
      {folder.write("text.mp4", "no video at all"), "text.mp4: "},
      {"typo:/me:secret@camera/scan.nrrd", "typo:/me:***@camera/scan.nrrd: "},
      {folder.write("text.nrrd", "no volume"), "text.nrrd: "}};
  for (const auto& [source, message] : cases) {
    expect_failure({"analyze", source, "--csv", table}, 1, message);
    expect_failure({"render", source, "-o", folder / "a.png"}, 1, message);
    expect_failure({"info", source}, 1, message);
  }
  EXPECT_EQ(contents_of(table), "earlier\n");
  EXPECT_FALSE(std::filesystem::exists(folder / "a.png"));
}

TEST_F(Outputs, CtrlCLeavesWholeRows) {
  Process process({built_file("voxscope"), "analyze", kDemo});
  ASSERT_TRUE(eventually([&] { return process.out().size() > 50000; }));
  process.signal(SIGINT);
  const Outcome outcome = process.wait();
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("stopped after " +
                                     std::to_string(Table(outcome.out).counts("frame").size()) + " frames"));
}

TEST_F(Outputs, CtrlCOrAClosedTerminalLeavesAPlayableVideo) {
  // Writing a frame's worth into the pipe only succeeds once the frames before it have been read.
  for (const std::string signal : {"INT", "HUP"}) {
    const Outcome outcome = script(R"(rm -f frames cut.mp4; mkfifo frames; set -m
        env --default-signal=HUP voxscope render frames --raw 512x512:u8 --view frame -o cut.mp4 &
        exec 3>frames; head -c $((512 * 512 * 40)) /dev/zero >&3; kill -)" +
                                   signal + " $!; wait $!");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    const int frames = nlohmann::json::parse(output_of({"info", folder / "cut.mp4", "--json"})).at("frames");
    EXPECT_THAT(outcome.err, HasSubstr("stopped after " + std::to_string(frames) + " frames"));
  }
}

TEST_F(Outputs, AVideoPlaysUnderItsNameAfterSigkill) {
  SKIP_UNLESS_WORKS("command -v ffprobe");
  for (const std::string name : {"cut.mp4", "cut.mkv"}) {
    // Five frames, and then the source stalls. Only the newest may be missing.
    const Outcome outcome = script("video=" + name + R"(; rm -f frames; mkfifo frames
        count() { ffprobe -v error -count_frames -show_entries stream=nb_read_frames -of csv=p=0 $video; }
        voxscope render frames --raw 64x64:u8 --view frame -o $video &
        exec 3>frames; head -c $((64 * 64 * 5)) /dev/urandom >&3
        until [[ $(count 2>/dev/null) == 4 ]] || ((SECONDS > 60)); do sleep 0.1; done
        kill -KILL $!; wait $!; count 2>&1; find . -name '.voxscope*')");
    EXPECT_EQ(outcome.out, "4\n") << name;
    EXPECT_EQ(nlohmann::json::parse(output_of({"info", folder / name, "--json"})).at("frames"), 4);
  }
}

TEST_F(Outputs, AFinishedMp4HasOneIndexAndNoFragments) {
  output_of({"render", kDemo, "--view", "frame", "--frames", "9", "-o", folder / "a.mp4"});
  EXPECT_THAT(contents_of(folder / "a.mp4"), ::testing::Not(HasSubstr("moof")));
  EXPECT_EQ(nlohmann::json::parse(output_of({"info", folder / "a.mp4", "--json"})).at("frames"), 9);
}

TEST_F(Outputs, NoFlagPrintsOrStoresAPassword) {
  for (const std::string url : {"http://me:hunter2@localhost/a.png", "http://me:hunter2 hunter2@localhost/a",
                                "http://localhost/a?user=me&pwd=hunter2"}) {
    for (const std::string flag : {"--reference", "--backdrop", "--calibration", "--poses", "--preset",
                                   "--csv", "--labels", "--send", "--raw", "--range", "--trajectory"}) {
      const Outcome outcome = run_voxscope({"analyze", kDemo, flag, url, "--save-preset", folder / "p.json"});
      EXPECT_NE(outcome.status, 0) << flag;
      EXPECT_THAT(outcome.err, ::testing::AllOf(HasSubstr("***"), ::testing::Not(HasSubstr("hunter2"))));
    }
  }
  EXPECT_FALSE(std::filesystem::exists(folder / "p.json"));
  expect_failure({"analyze", kDemo, "--reference", "http://me:a@localhost"}, 1, "--reference http://me:***");
  expect_failure({"--stats", "analyze", kDemo}, 2, "--stats before the command");
  const std::string stored =
      folder.write("old.json", R"({"version": 1, "reference": "/a/http://me:hunter2@b"})");
  expect_failure({"analyze", kDemo, "--preset", stored}, 1, R"("/a/http...": a URL cannot stand here)");
}

TEST_F(Outputs, AClosedPipeEndsAnEndlessSourceQuietly) {
  for (const std::string flags : {"", "--min-area 99999"}) {
    const Outcome outcome = script("voxscope analyze demo:96x64 --backend cpu " + flags + " | head -1");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.err, "");
    EXPECT_THAT(outcome.out, ::testing::StartsWith("frame,"));
  }
}

TEST_F(Outputs, AFramesRowsArriveBeforeTheNextFrameDoes) {
  const Outcome outcome = script(R"(coproc voxscope analyze - --raw 2x1:u8 --range 60:70
      printf 'Az' >&${COPROC[1]}; read -t 60 header <&${COPROC[0]}; read -t 60 row <&${COPROC[0]}; echo $row)");
  EXPECT_THAT(outcome.out, ::testing::StartsWith("0,0.000000,1,1,,1,0.0000,0.0000,0,0,1,1,65.0000"));
}

TEST_F(Outputs, AFullDiskIsAnErrorAndLeavesWholeRows) {
  const Outcome limited = script("ulimit -f 20; voxscope analyze demo:96x64 --backend cpu --csv cut.csv");
  EXPECT_EQ(limited.status, 1);
  EXPECT_THAT(limited.err, HasSubstr("cut.csv: cannot write it"));
  EXPECT_GT(Table(contents_of(folder / "cut.csv")).size(), 100);

  for (const std::string command : {"analyze demo:96x64 --frames 1", "info demo:96x64", "--help"}) {
    const Outcome full = script("voxscope " + command + " >/dev/full");
    EXPECT_EQ(full.status, 1);
    EXPECT_THAT(full.err, HasSubstr("No space left"));
  }
}

TEST_F(Outputs, AFullDiskLeavesAWholeVideoOfTheFramesThatFitted) {
  for (const std::string name : {"cut.mp4", "cut.mkv"}) {
    const Outcome outcome = script("ulimit -f 100; voxscope render demo:96x64 --view frame -o " + name);
    EXPECT_EQ(outcome.status, 1);
    const Outcome info = run_voxscope({"info", folder / name, "--json"});
    ASSERT_EQ(info.err, "") << name;
    const int frames = nlohmann::json::parse(info.out).at("frames");
    EXPECT_GT(frames, 30);
    EXPECT_THAT(outcome.err, HasSubstr("keeps its first " + std::to_string(frames) + " frames"));
  }
}

TEST_F(Outputs, AnUnwritablePathIsAnError) {
  const std::string absent = folder / "no/such/folder/";
  expect_failure({"analyze", kDemo, "--csv", absent + "a.csv"}, 1, "create its folder");
  expect_failure({"analyze", kDemo, "--csv", folder / "a.csv", "--labels", absent + "%d.tif"}, 1,
                 "create its folder");
  expect_failure({"render", kDemo, "-o", absent + "a.png"}, 1, "create its folder");
  expect_failure({"render", kDemo, "-o", absent + "a.mp4"}, 1, "create its folder");
  expect_failure({"info", kDemo, "--save-preset", absent + "a.json"}, 1, "create its folder");
}

TEST_F(Outputs, NeverReplaceAnInputUnderAnyName) {
  ASSERT_EQ(script(R"(mkdir in; voxscope render demo:96x64 --view frame -o in/0.tif
      printf 'NRRD0004\ntype: uchar\ndimension: 1\nsizes: 1\nencoding: raw\ndata file: data.nrrd\n' >a.nhdr
      printf x >data.nrrd; mkdir links tum; ln -s ../in/0.tif links/1.tif
      echo '0 ../in/0.tif' | tee tum/rgb.txt >tum/depth.txt
      ln -s in/0.tif soft.tif; ln in/0.tif hard.tif; echo '{"version": 1}' >p.json)")
                .status,
            0);
  const std::string before = contents_of(folder / "in/0.tif");
  for (const std::string command :
       {"render in/0.tif -o in/../in/0.tif", "render in/0.tif -o soft.tif", "render hard.tif -o in/0.tif",
        "render in -o in/0.tif", "analyze in/0.tif --csv soft.tif", "analyze in --labels in/%d.tif",
        "analyze in/0.tif >>hard.tif", "analyze - --raw 1x1:u8 --csv in/0.tif <in/0.tif",
        "info in/0.tif --save-preset in/0.tif", "render file://$PWD/in/0.tif -o in/0.tif",
        "analyze in --preset p.json --csv p.json", "in/0.tif --screenshot in/0.tif",
        "export a.nhdr -o data.nrrd", "render links -o in/0.tif", "render tum -o in/0.tif",
        "render 'i*/*.tif' -o soft.tif"}) {
    const Outcome outcome = script("voxscope " + command);
    EXPECT_EQ(outcome.status, 1) << command;
    EXPECT_THAT(outcome.err, HasSubstr("would replace the input")) << command;
  }
  EXPECT_EQ(contents_of(folder / "in/0.tif"), before);
}

TEST_F(Outputs, ReplaceOnlyTheirOwnKindOrAnEmptyFile) {
  const std::map<std::string, std::string> writers{{"table", "analyze demo:8x8 --csv"},
                                                   {"preset", "info demo:8x8 --save-preset"},
                                                   {"trajectory", "export demo:room --trajectory"}};
  const std::string camera = "camera_matrix: {rows: 3, cols: 3, data: [9, 0, 4, 0, 9, 4, 0, 0, 1]}\n";
  const std::vector<std::array<std::string, 3>> files{
      {"any", "empty.avi", ""},
      {"table", "own.txt", "frame,time_s\n0,0\n"},
      {"table", "resaved", "\xEF\xBB\xBF\"track\";\"class\"\r\n"},
      {"table", "lines.json", "{\"frame\":0,\"count\":1}\n"},
      {"table", "other.csv", "name,age\nAda,36\n"},
      {"preset", "preset.csv", R"({"version": 1, "min-area": 5})"},
      {"trajectory", "poses.csv", "0,0,0,0,0,0,0,1\n"},
      {"", "clip.avi", std::string("RIFF\0\0\0\0AVI ", 12)},
      {"", "clip.csv",
       std::string("\0\0\0\x14"
                   "ftypqt  ",
                   12)},
      {"", "picture.pgm", "P2 1 1 255 7\n"},
      {"", "notes.txt", "Feed the mice, then record.\n"},
      {"", "package.json", R"({"version": "1.0.0"})"},
      {"", "curve.csv", "0.5\n0.25\n"},
      {"", "camera.yaml", "image_width: 8\nimage_height: 8\n" + camera}};
  for (const auto& [writes, command] : writers) {
    for (const auto& [kind, name, bytes] : files) {
      const std::string file = folder.write(name, bytes);
      const Outcome outcome = script(fmt::format("voxscope {} {} --frames 1 --backend cpu", command, name));
      const bool may_replace = kind == writes || kind == "any";
      EXPECT_EQ(outcome.status, may_replace ? 0 : 1) << writes << " over " << name << ": " << outcome.err;
      EXPECT_EQ(contents_of(file) != bytes, may_replace) << writes << " over " << name;
    }
  }
}

TEST_F(Outputs, AForgottenNameLosesNoInput) {
  ASSERT_EQ(script("voxscope render demo:8x8 --view frame -o a.tif; cp a.tif b.tif; cp a.tif c.yml").status,
            0);
  for (const std::string flag : {"--csv", "--per-frame", "--per-track", "--labels", "--save-preset"})
    EXPECT_THAT(script("voxscope analyze " + flag + " *.tif").err, HasSubstr("a.tif: it is no ")) << flag;
  EXPECT_THAT(script("voxscope calibrate b.tif --board 9x6:25mm -o c.yml").err, HasSubstr("no calibration"));
  EXPECT_EQ(contents_of(folder / "a.tif"), contents_of(folder / "b.tif"));
}

TEST_F(Outputs, NeverReplaceEachOther) {
  std::filesystem::create_hard_link(folder.write("one.csv", ""), folder / "two.csv");
  expect_failure({"analyze", kDemo, "--csv", folder / "one.csv", "--per-frame", folder / "two.csv"}, 2,
                 "two outputs");
  expect_failure({"analyze", kDemo, "--csv", folder / "p", "--save-preset", folder / "./p"}, 2,
                 "two outputs");

  const std::string table = folder.write("kept.csv", "earlier\n");
  expect_failure({"analyze", kDemo, "--csv", table, "--labels", folder / "a/b/%d.tif"}, 1,
                 "create its folder");
  EXPECT_EQ(contents_of(table), "earlier\n");
}

TEST_F(Outputs, ATableIsAppendedWhereTheShellAppends) {
  for (const std::string name : {"-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"}) {
    const std::string table = folder.write("all.csv", "earlier\n");
    script("voxscope analyze demo:96x64 --frames 1 --csv " + name + " >>all.csv");
    EXPECT_THAT(contents_of(table), ::testing::StartsWith("earlier\nframe,")) << name;
  }
}

TEST_F(Outputs, AVolumeThatDoesNotFitLeavesNothing) {
  folder.write("v.nrrd",
               "NRRD0004\ntype: uint8\ndimension: 1\nsizes: 9000\nencoding: raw\n\n" + std::string(9000, 1));
  const Outcome outcome = script("mkdir out; ulimit -f 4; voxscope export v.nrrd -o out/v.nrrd");
  EXPECT_THAT(outcome.err, HasSubstr("ulimit -f"));
  EXPECT_TRUE(std::filesystem::is_empty(folder / "out"));
}

TEST_F(Outputs, ProgressShowsOnATerminalOnly) {
  SKIP_UNLESS_WORKS("script -qec true /dev/null");
  const std::string command = "voxscope analyze demo:96x64 --backend cpu --frames 5 --csv a.csv";
  EXPECT_THAT(script("script -qec '" + command + "' /dev/null").out, HasSubstr("] 1/5 frames"));
  EXPECT_EQ(script(command).err, "");
}

}  // namespace
}  // namespace voxscope::test
