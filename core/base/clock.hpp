#pragma once

#include <chrono>
#include <ctime>
#include <string>

namespace voxscope {

using Clock = std::chrono::steady_clock;

inline double seconds_between(Clock::time_point from, Clock::time_point to) {
  return std::chrono::duration<double>(to - from).count();
}
inline double seconds_since(Clock::time_point from) { return seconds_between(from, Clock::now()); }

/// As strftime writes it. The default suits a file's name.
inline std::string local_time(const char* format = "%Y%m%d-%H%M%S",
                              std::chrono::system_clock::time_point time = std::chrono::system_clock::now()) {
  const std::time_t seconds = std::chrono::system_clock::to_time_t(time);
  std::tm local{};
  char text[64];
  return {text, std::strftime(text, sizeof text, format, localtime_r(&seconds, &local))};
}

}  // namespace voxscope
