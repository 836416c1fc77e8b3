#pragma once

#include <gmock/gmock.h>

#include <map>

#include "tests/support/backends.hpp"
#include "tests/support/process.hpp"

namespace voxscope::test {

using ::testing::HasSubstr;

/// A CSV without quoted cells, read by column name.
class Table {
 public:
  /// Fails the test unless every row is whole.
  explicit Table(const std::string& text);

  std::size_t size() const { return rows_.size(); }
  const std::string& text(std::size_t row, const std::string& column) const {
    return rows_.at(row).at(columns_.at(column));
  }
  double number(std::size_t row, const std::string& column) const { return std::stod(text(row, column)); }
  /// How many rows have each value of a column.
  std::map<int, int> counts(const std::string& column) const;

 private:
  std::map<std::string, std::size_t> columns_;
  std::vector<Words> rows_;
};

/// Runs the program, expects it to succeed and returns its standard output.
std::string output_of(const Words& arguments);
void expect_failure(const Words& arguments, int status, const std::string& message);

/// Runs commands on each backend.
class OnEachBackend : public OnBackend {
 protected:
  static std::string voxscope(Words arguments) {
    arguments.insert(arguments.end(), {"--backend", GetParam() == Backend::Cuda ? "cuda" : "cpu"});
    return output_of(arguments);
  }
  static Table analyze(Words arguments) {
    arguments.insert(arguments.begin(), "analyze");
    return Table(voxscope(arguments));
  }

  ScratchFolder folder;
};

class Outputs : public ::testing::Test {
 protected:
  /// Runs a script in the scratch folder, with the program as `voxscope`.
  Outcome script(const std::string& text) const {
    return run_script("PATH=$1:$PATH; cd \"$2\"; " + text, {built_file(""), folder.path()});
  }

  ScratchFolder folder;
};

/// Debian's own Python, which has its OpenCV and scikit-image.
constexpr const char* kPython = "/usr/bin/python3";

}  // namespace voxscope::test
