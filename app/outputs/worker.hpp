#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace voxscope {

/// Does jobs in order on a thread of its own, until one throws. Its destructor waits for those that are left.
class Worker {
 public:
  /// `weight` counts towards the backlog until the job is done.
  void add(std::size_t weight, std::function<void()> job) {
    const std::lock_guard lock(mutex_);
    backlog_ += weight;
    jobs_.emplace_back(weight, std::move(job));
    changed_.notify_all();
  }
  /// Waits until the backlog is `most` or less. Throws what a job has thrown.
  void catch_up(std::size_t most = 0) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return backlog_ <= most || has_failed_; });
    if (has_failed_) std::rethrow_exception(failure_);
  }
  std::size_t backlog() const { return backlog_; }
  bool has_failed() const { return has_failed_; }

 private:
  void run(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (!has_failed_ && changed_.wait(lock, stop, [this] { return !jobs_.empty(); })) {
      const auto& [weight, job] = jobs_.front();  // A deque's elements stay put while it grows.
      lock.unlock();
      try {
        job();
      } catch (...) {
        failure_ = std::current_exception();
      }
      lock.lock();
      has_failed_ = failure_ != nullptr;
      backlog_ -= weight;
      jobs_.pop_front();
      changed_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<std::pair<std::size_t, std::function<void()>>> jobs_;
  std::atomic<std::size_t> backlog_ = 0;
  std::atomic<bool> has_failed_ = false;
  std::exception_ptr failure_;
  std::jthread thread_{[this](const std::stop_token& stop) { run(stop); }};
};

}  // namespace voxscope
