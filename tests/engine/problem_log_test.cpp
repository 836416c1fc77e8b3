#include "core/base/problem_log.hpp"

#include <gmock/gmock.h>

namespace voxscope::test {
namespace {

TEST(ProblemLog, FoldsRepeatsAndShowsTheGravest) {
  ProblemLog log;
  EXPECT_EQ(log.status(), std::nullopt);
  const Problem slow{Severity::Warning, "capture", "read", "EIO", "it is slow", "wait"};
  log.add(slow);
  log.add({.severity = Severity::Note, .explanation = "by the way"});
  log.add(slow);
  ASSERT_EQ(log.entries().size(), 2);
  EXPECT_EQ(log.entries().back().count, 2);
  EXPECT_EQ(log.status(), Severity::Warning);
  EXPECT_THAT(log.report({.name = "this CPU"}),
              ::testing::ContainsRegex(
                  "on this CPU\n.*..:..:.. warning .capture. read: it is slow .EIO.; wait .2 times.\n"));

  log.add(problem_of(
      "scene", DeviceError(DeviceError::Kind::Fatal, {.stage = "raycast", .name = "cudaErrorUnknown"})));
  EXPECT_EQ(log.entries().back().problem.name, "cudaErrorUnknown");
  EXPECT_EQ(log.status(), Severity::Failure);
}

TEST(ProblemLog, KeepsOnlyTheLatest) {
  ProblemLog log;
  for (int i = 0; i < 1000; ++i) log.add(problem_of("stage", Error(std::to_string(i))));
  EXPECT_EQ(log.entries().size(), ProblemLog::kCapacity);
  EXPECT_EQ(log.distinct(), 1000);
  EXPECT_EQ(log.entries().back().problem.explanation, "999");
}

}  // namespace
}  // namespace voxscope::test
