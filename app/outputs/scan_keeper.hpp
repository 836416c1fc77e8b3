#pragma once

#include <deque>
#include <filesystem>
#include <future>
#include <map>

#include "app/engine/engine.hpp"

namespace voxscope {

/// Where scans are kept that the user has not named.
std::filesystem::path scans_folder();
/// The files there, newest first.
std::vector<std::filesystem::path> kept_scans();

/// Saves an engine's scans as they grow and when they are set aside, on another thread. A failure is one of
/// the engine's problems.
class ScanKeeper {
 public:
  /// Without a `file`, each scan gets its own in `scans_folder`, from which the oldest go once it is large.
  explicit ScanKeeper(Engine& engine, std::filesystem::path file = {})
      : engine_(engine), file_(std::move(file)) {}

  /// Call it between frames. It never waits for the disk. Returns whether a write has ended.
  bool follow();
  /// Saves all, and waits for that. Returns the latest file that it has written, if any.
  std::filesystem::path finish();

 private:
  void queue(const Scan* scan);
  void queue_set_aside();
  void write_next();
  void collect();

  Engine& engine_;
  std::filesystem::path file_, latest_file_;
  std::map<Stamp, std::filesystem::path> files_;    ///< By a scan's id.
  std::shared_ptr<const Scan> set_aside_, latest_;  ///< The latest of each that was queued.
  std::deque<std::shared_ptr<const Scan>> waiting_;
  Clock::time_point began_, due_;
  std::future<std::filesystem::path> writing_;
};

}  // namespace voxscope
