#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <functional>
#include <iostream>

namespace voxscope::test {

[[noreturn]] inline void exit_with_result(const std::function<void()>& body) {
  body();
  const ::testing::TestResult& result = *::testing::UnitTest::GetInstance()->current_test_info()->result();
  for (int part = 0; part < result.total_part_count(); ++part) std::cerr << result.GetTestPartResult(part);
  std::_Exit(result.Failed() ? 1 : 0);
}

/// A sticky fault would fail every later test, so it happens in a process of its own.
inline void in_own_process(const std::function<void()>& body) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(exit_with_result(body), ::testing::ExitedWithCode(0), "");
}

}  // namespace voxscope::test
