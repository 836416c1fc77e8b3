#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <opencv2/imgcodecs.hpp>
#include <set>

#include "core/base/text.hpp"
#include "tests/commands/command_fixture.hpp"

// The files that 0.2.0 misread. expected.tsv gives each a command, and in words the result that is checked
// here.

namespace voxscope::test {
namespace {

using nlohmann::json;
using Check = std::function<void(const Outcome&)>;

/// Of `info --json`.
Check facts(const std::string& expected) {
  return [wanted = json::parse(expected)](const Outcome& outcome) {
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const json given = json::parse(outcome.out);
    for (const auto& [key, value] : wanted.items()) EXPECT_EQ(given.value(key, json()), value) << key;
  };
}

/// Of `analyze`: its rows, and the values that occur in some columns.
Check rows(std::size_t count, const std::map<std::string, std::set<double>>& columns,
           const std::string& message = "") {
  return [=](const Outcome& outcome) {
    const Table table(outcome.out);
    EXPECT_EQ(table.size(), count);
    for (const auto& [column, expected] : columns) {
      std::set<double> values;
      for (std::size_t row = 0; row < table.size(); ++row) values.insert(table.number(row, column));
      EXPECT_EQ(values, expected) << column;
    }
    EXPECT_THAT(outcome.err, HasSubstr(message));
  };
}

std::map<std::string, Check> checks(const ScratchFolder& folder) {
  return {
      {"info float_grey.pfm", facts(R"({"min": 0.25, "max": 3.5, "sum": 501})")},
      {"analyze float_grey.pfm", rows(1, {{"area", {36}}, {"x", {32.5}}, {"y", {15.5}}})},
      {"analyze ij_blue_lut.tif", rows(5, {{"area", {36}}, {"red", {200}}})},
      {"info ij_blue_lut.tif", facts(R"({"min": 10, "max": 200, "sum": 111000})")},
      {"analyze ij_inverting_lut.tif", rows(1, {{"area", {36}}})},
      {"info ij_z_step_1.tif", facts(R"({"spacing": [0.1, 0.1, 1], "unit": "um"})")},
      {"info ome_spacing.ome.tif", facts(R"({"spacing": [0.1, 0.1, 0.3], "unit": "um"})")},
      {"analyze ij_interval.tif", rows(5, {{"time_s", {0, 5, 10, 15, 20}}})},
      {"info ij_signed.tif", facts(R"({"min": -1000, "max": 400})")},
      {"analyze ij_channels_time.tif", rows(4, {{"frame", {0, 1, 2, 3}}, {"track", {1}}}, "2 channels")},
      {"info ij_channels_z.tif", facts(R"({"size": [48, 32, 4], "channels": 2})")},
      {"info ij_no_axes.tif", facts(R"({"size": [48, 32, 5]})")},
      {"analyze shaped_channels_time.tif", rows(4, {{"frame", {0, 1, 2, 3}}, {"track", {1}}}, "2 channels")},
      {"info grey_planes.tif", facts(R"({"size": [48, 32, 3], "sum": 66600})")},
      {"info four_slices.tif", facts(R"({"size": [48, 32, 4], "sum": 88800})")},
      {"analyze float_rgb.tif", rows(1, {{"area", {36}}})},
      {"info stack.ome.btf", facts(R"({"kind": "stack", "frames": 5})")},
      {"info packed12.tif", facts(R"({"type": "u16", "min": 100, "max": 4000, "sum": 294000})")},
      {"info half_float.tif", facts(R"({"min": 0.125, "max": 0.75, "sum": 214.5})")},
      {"info cmyk16.tif", facts(R"({"min": 65535, "max": 65535})")},
      {"analyze rotated.avif", rows(1, {{"x", {22.5}}, {"y", {10.5}}})},
      {"info counts.fits", facts(R"({"min": 100, "max": 4000})")},
      {"analyze names_brackets",
       [](const Outcome& outcome) {
         for (int row = 0; row < 4; ++row) EXPECT_EQ(Table(outcome.out).number(row, "x"), 6.5 + 2 * row);
       }},
      {"analyze dropped_frames.avi", rows(15, {{"track", {1}}})},
      {"analyze interlaced.mts", rows(4, {{"frame", {0, 1, 2, 3}}, {"track", {1}}}, "interlaced")},
      {"analyze untimed.h264", rows(30, {}, "25 fps is a guess; --fps")},
      {"analyze leave_enter.tif", rows(19, {{"track", {1, 2}}})},
      {"info decimal_comma.nrrd",
       [](const Outcome& outcome) {
         EXPECT_EQ(outcome.status, 1);
         EXPECT_THAT(outcome.err, HasSubstr("4 components"));
       }},
      {"render flipped.nrrd",
       [&folder](const Outcome& /*outcome*/) {
         output_of({"render", data_file("misread/unflipped.nrrd"), "-o", folder / "unflipped.png", "--size",
                    "160x120", "--volume-threshold", "100"});
         EXPECT_GT(cv::PSNR(cv::imread(folder / "flipped.png"), cv::imread(folder / "unflipped.png")), 40);
       }},
      {"info photo.heic", [](const Outcome& outcome) { EXPECT_THAT(outcome.out, HasSubstr("96 x 64")); }},
  };
}

TEST(Misread, EveryFileGivesItsRightResult) {
  SKIP_WITHOUT_DATA();
  const ScratchFolder folder;
  std::map<std::string, Check> unused = checks(folder);
  const std::string table = contents_of(data_file("misread/expected.tsv"));
  for (const std::string_view line : words_of(std::string_view(table).substr(table.find('\n')), "\r\n")) {
    SCOPED_TRACE(line);
    const std::vector<std::string_view> words = words_of(words_of(line, "\t").at(1));
    Words command(words.begin() + 1, words.end());
    const auto check = unused.extract(command[0] + ' ' + command[1]);
    ASSERT_TRUE(check) << "this row has no check";
    command[1] = data_file("misread/" + command[1]);
    if (command[0] == "render") command.at(3) = folder / command.at(3);
    check.mapped()(run_voxscope(command));
  }
  EXPECT_TRUE(unused.empty());
}

}  // namespace
}  // namespace voxscope::test
