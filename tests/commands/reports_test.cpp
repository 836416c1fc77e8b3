#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/commands/heat_map.hpp"
#include "tests/commands/command_fixture.hpp"

// info, sources, doctor and tune.

namespace voxscope::test {
namespace {

using nlohmann::json;

json info_of(Words arguments) {
  arguments.insert(arguments.begin(), {"info", "--json"});
  return json::parse(output_of(arguments));
}

std::string size_text(const json& facts) {
  std::string text;
  for (const json& side : facts["size"]) text += (text.empty() ? "" : "x") + side.dump();
  return text;
}

TEST(Info, DescribesFrames) {
  const ScratchFolder folder;
  const std::string file = folder.write("f.raw", "\x01\x01\x02\x01\x03\x01\xff\xff");
  EXPECT_EQ(info_of({file, "--raw", "2x1:u16"}), json::parse(R"({"kind": "raw", "size": [2, 1], "type": "u16",
      "frames": 2, "fps": null, "min": 257, "max": 65535, "sum": 66309, "measured_frames": 2})"));
  EXPECT_THAT(output_of({"info", file, "--raw", "2x1:u16"}),
              ::testing::ContainsRegex("size +2 x 1\n.*frames +2\n"));
  const json demo = info_of({"demo"});
  EXPECT_EQ(demo["frames"], nullptr);
  EXPECT_EQ(demo["fps"], 30);
}

TEST(Info, DescribesAVolume) {
  const ScratchFolder folder;
  const std::string file = folder.write(
      "v.nrrd",
      "NRRD0004\ntype: short\ndimension: 3\nsizes: 2 1 2\nspacings: 0.1 1 2\nencoding: text\n\n-5 0 3 9\n");
  EXPECT_EQ(info_of({file}), json::parse(R"({"kind": "volume", "size": [2, 1, 2], "type": "i16",
      "spacing": [0.1, 1, 2], "voxels": 4, "min": -5, "max": 9, "sum": 7})"));
}

TEST(Info, AgreesWithThePublicTables) {
  SKIP_WITHOUT_DATA();
  for (const std::string folder : {"vox/", "nrrd/"}) {
    std::string text = contents_of(data_file(folder + "expected.tsv"));
    std::ranges::replace(text, '\t', ',');
    const Table expected(text);
    const Words keys = folder == "vox/" ? Words{"voxels"} : Words{"min", "max", "sum"};
    ASSERT_GT(expected.size(), 5);
    for (std::size_t row = 0; row < expected.size(); ++row) {
      const std::string file = data_file(folder + expected.text(row, "file"));
      if (expected.text(row, folder == "vox/" ? "voxels" : "size") == "refused") {
        expect_failure({"info", file}, 1, file);
        continue;
      }
      const json facts = info_of({file});
      EXPECT_EQ(size_text(facts), expected.text(row, "size")) << file;
      for (const std::string& key : keys) {
        const double value = expected.number(row, key);
        EXPECT_NEAR(facts[key].get<double>(), value,
                    facts[key].is_number_float() ? 1e-5 * std::abs(value) : 0)
            << file;
      }
    }
  }
}

TEST(Info, ReadsPublicFramesInTheirOwnDepth) {
  SKIP_WITHOUT_DATA();
  EXPECT_EQ(info_of({data_file("images/depth16.png")})["max"], 42819);
  EXPECT_EQ(info_of({data_file("awkward/g16.mkv")})["max"], 4095);
  EXPECT_EQ(info_of({data_file("video/car-detection.mp4")})["frames"], 377);
  EXPECT_THAT(run_voxscope({"info", data_file("awkward/trunc.mp4")}).err, HasSubstr("warning"));
}

TEST(Sources, ListsTheSameCamerasAsTextAndJson) {
  const json cameras = json::parse(output_of({"sources", "--json"}));
  const Outcome text = run_voxscope({"sources"});
  ASSERT_TRUE(cameras.is_array());
  EXPECT_EQ(text.err.find("no camera") != std::string::npos, cameras.empty());
  for (const json& camera : cameras) EXPECT_THAT(text.out, HasSubstr(camera["source"].get<std::string>()));
}

class Doctor : public OnEachBackend {};
ON_BOTH_BACKENDS(Doctor);

TEST_P(Doctor, PassesItsSelfTests) {
  const json report = json::parse(voxscope({"doctor", "--json"}));
  EXPECT_EQ(report["ok"], true);
  EXPECT_EQ(report["backend"], GetParam() == Backend::Cuda ? "cuda" : "cpu");
  std::map<std::string, int> statuses;
  for (const json& check : report["checks"]) {
    ++statuses[check["status"]];
    EXPECT_NE(check["name"], "");
    EXPECT_NE(check["detail"], "") << check;
  }
  EXPECT_GE(statuses["pass"], 7);
  EXPECT_EQ(statuses["pass"] + statuses["skip"], report["checks"].size());
}

TEST(WithoutAGpu, OnlyDemandingOneFails) {
  const Words hidden{"CUDA_VISIBLE_DEVICES=", "DISPLAY", "WAYLAND_DISPLAY"};
  EXPECT_EQ(run_voxscope({"doctor"}, hidden).status, 0);
  const Outcome fallback = run_voxscope({"analyze", "demo:64x48", "--frames", "1"}, hidden);
  EXPECT_EQ(fallback.status, 0);
  EXPECT_THAT(fallback.err, HasSubstr("using the CPU backend: "));

  EXPECT_EQ(json::parse(run_voxscope({"doctor", "--json", "--backend", "cuda"}, hidden).out)["ok"], false);
  for (const Words& command : {Words{"doctor", "--backend", "cuda"},
                               Words{"analyze", "demo", "--backend", "cuda"}, Words{"tune", "demo"}})
    EXPECT_EQ(run_voxscope(command, hidden).status, 1) << command[0];
}

TEST(Tune, SavesWinnersThatLaterRunsAcceptAndReportsADamagedFile) {
  SKIP_WITHOUT_GPU();
  const ScratchFolder folder;
  const Words state{"XDG_STATE_HOME=" + folder.path().string()};
  const Words analyze{"analyze", "demo:160x90", "--frames", "3"};
  const Outcome tuned = run_voxscope({"tune", "demo:160x90", "--size", "160x90"}, state);
  ASSERT_EQ(tuned.status, 0) << tuned.err;
  EXPECT_THAT(tuned.out, HasSubstr("\nraycast "));
  EXPECT_EQ(json::parse(contents_of(folder / "voxscope/tuning.json"))["entries"][0]["width"], 160);
  const Outcome later = run_voxscope(analyze, state);
  EXPECT_EQ(later.err, "");
  EXPECT_EQ(later.out, output_of(analyze));

  folder.write("voxscope/tuning.json", "{");
  const Outcome damaged = run_voxscope(analyze, state);
  EXPECT_THAT(damaged.err, HasSubstr("run voxscope tune again"));
  EXPECT_EQ(damaged.out, later.out);
}

TEST(Tune, TheHeatMapMarksTheWinnerAndWhatCannotBeUsed) {
  using enum ShapeTime::Outcome;
  const ShapeTime best{{8, 8}, Timed, 10};
  const TuningReport report{"GPU",
                            {4, 3},
                            {{&kernel_named("raycast"),
                              {best, {{8, 4}, Timed, 25}, {{32, 32}, Refused}, {{4, 8}, OutputDiffers}},
                              best}}};
  EXPECT_THAT(heat_map(report, false),
              ::testing::ContainsRegex("8x8 +8x4 +32x32 +4x8 \nraycast +10.0\\* +25.0 +- +differs"));
  EXPECT_THAT(heat_map(report, true), HasSubstr("77m    10.0*\x1b[0m\x1b[30;48;5;203m    25.0"));
}

}  // namespace
}  // namespace voxscope::test
