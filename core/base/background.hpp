#pragma once

#include <future>
#include <thread>

namespace voxscope {

/// Runs `job` on a thread that nothing waits for, so that dropping the result, or quitting, is instant.
/// The job must own all that it uses.
template <class Job>
auto in_background(Job job) {
  std::packaged_task task(std::move(job));
  auto result = task.get_future();
  std::thread(std::move(task)).detach();
  return result;
}

template <class T>
bool is_ready(const std::future<T>& result) {
  return result.valid() && result.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace voxscope
