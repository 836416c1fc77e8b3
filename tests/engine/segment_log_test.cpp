#include "app/outputs/segment_log.hpp"

#include "tests/support/errors.hpp"
#include "tests/support/files.hpp"

namespace voxscope::test {
namespace {

using ::testing::HasSubstr;

/// The pixels (3, 7) and (4, 7).
FrameRows one_row(const std::string& class_name) {
  const Segment segment{7, 14, 25, 49, 98, 1, 200, 510, {3, 7, 2, 1}, 2, class_name.empty() ? -1 : 0};
  return {12,
          0.4,
          std::make_shared<Analysis>(Analysis{.segments = {segment}}),
          std::make_shared<Tracks>(Tracks{{9}}),
          {{class_name}}};
}

std::string text_of(const FrameRows& rows, TableFormat format) {
  std::string text;
  append_rows(text, rows, columns_for(), format);
  return text;
}

TEST(SegmentRows, CsvHasItsReleasedColumns) {
  EXPECT_EQ(table_header(columns_for(), TableFormat::Csv) + text_of(one_row(""), TableFormat::Csv),
            "frame,time_s,id,track,class,area,x,y,left,top,width,height,red,green,blue,major,minor,angle\n"
            "12,0.400000,1,9,,2,3.5000,7.0000,3,7,2,1,0.5000,100.0000,255.0000,2.0000,0.0000,1.570796\n");
}

TEST(SegmentRows, JsonLinesHasTheSameValues) {
  EXPECT_EQ(
      text_of(one_row("=\"a\\"), TableFormat::JsonLines),
      R"({"frame":12,"time_s":0.400000,"id":1,"track":9,"class":"=\"a\\","area":2,"x":3.5000,"y":7.0000,)"
      R"("left":3,"top":7,"width":2,"height":1,"red":0.5000,"green":100.0000,"blue":255.0000,)"
      R"("major":2.0000,"minor":0.0000,"angle":1.570796})"
      "\n");
  EXPECT_THAT(text_of(one_row(""), TableFormat::JsonLines), HasSubstr(R"("class":null)"));
  EXPECT_EQ(table_format_of("a.JSONL"), TableFormat::JsonLines);
}

TEST(SegmentRows, ClassNamesStayTextInASpreadsheet) {
  const std::vector<std::array<std::string, 2>> cases{
      {"grün", "grün"},  {"a,b", "\"a,b\""}, {"6\" nail", R"("6"" nail")"},
      {"=1+1", "'=1+1"}, {"+x", "'+x"},      {"-x", "'-x"},
      {"@x", "'@x"},     {" =1", "' =1"},    {"=f(1,2)", "\"'=f(1,2)\""},
      {"a;b", "\"a;b\""}};
  for (const auto& [name, cell] : cases)
    EXPECT_THAT(text_of(one_row(name), TableFormat::Csv), HasSubstr(",9," + cell + ",2,"));
}

TEST(SegmentLog, WritesEveryRowInOrderHoweverSmallItsBacklog) {
  const ScratchFolder folder;
  std::string expected = table_header(columns_for(), TableFormat::Csv);
  SegmentLog log(folder.write("log.csv", std::string(1 << 20, 'x')), TableFormat::Csv, columns_for(), 1);
  FrameRows rows = one_row("a");
  for (rows.frame = 0; rows.frame < 500; ++rows.frame) {
    log.add(rows);
    append_rows(expected, rows, columns_for(), TableFormat::Csv);
  }
  log.close();
  EXPECT_EQ(contents_of(folder / "log.csv"), expected);
}

TEST(SegmentLog, AFullDiskIsAnError) {
  EXPECT_ERROR(SegmentLog("/dev/full", TableFormat::Csv), "No space left");
  SegmentLog log("/dev/full", TableFormat::JsonLines);
  log.add(one_row("a"));
  EXPECT_ERROR(log.close(), "No space left");
  EXPECT_ERROR(log.add(one_row("a")), "No space left");
}

}  // namespace
}  // namespace voxscope::test
