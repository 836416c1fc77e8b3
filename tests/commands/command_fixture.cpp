#include "tests/commands/command_fixture.hpp"

#include <sstream>

namespace voxscope::test {

Table::Table(const std::string& text) {
  EXPECT_TRUE(text.ends_with('\n'));
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream cells(line);
    Words row;
    for (std::string cell; std::getline(cells, cell, ',');) row.push_back(cell);
    if (columns_.empty()) {
      for (const std::string& name : row) columns_.emplace(name, columns_.size());
    } else {
      EXPECT_EQ(row.size(), columns_.size()) << line;
      rows_.push_back(std::move(row));
    }
  }
}

std::map<int, int> Table::counts(const std::string& column) const {
  std::map<int, int> counts;
  for (std::size_t row = 0; row < size(); ++row) ++counts[std::stoi(text(row, column))];
  return counts;
}

std::string output_of(const Words& arguments) {
  const Outcome outcome = run_voxscope(arguments);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return outcome.out;
}

void expect_failure(const Words& arguments, int status, const std::string& message) {
  SCOPED_TRACE(::testing::PrintToString(arguments));
  const Outcome outcome = run_voxscope(arguments);
  EXPECT_EQ(outcome.status, status);
  EXPECT_THAT(outcome.err, HasSubstr(message));
  EXPECT_EQ(outcome.out, "");
}

}  // namespace voxscope::test
