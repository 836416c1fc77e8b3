#pragma once

#include <gmock/gmock.h>

#include "core/base/error.hpp"

/// Expects `statement` to throw a voxscope::Error whose message contains `text`.
#define EXPECT_ERROR(statement, text) \
  EXPECT_THAT([&] { statement; }, ::testing::ThrowsMessage<::voxscope::Error>(::testing::HasSubstr(text)))
