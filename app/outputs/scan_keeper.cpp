#include "app/outputs/scan_keeper.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "app/engine/platform.hpp"
#include "app/formats/world_file.hpp"

namespace voxscope {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// Newest first. A write that is under way, or was cut off, has a hidden name.
std::vector<std::pair<fs::file_time_type, fs::path>> scans_by_age(bool hidden) {
  std::vector<std::pair<fs::file_time_type, fs::path>> files;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(scans_folder(), ignored)) {
    const std::string name = entry.path().filename();
    if (name.starts_with(hidden ? ".voxscope-" : "scan-") && name.ends_with(kWorldExtension))
      files.emplace_back(entry.last_write_time(ignored), entry.path());
  }
  std::ranges::sort(files, std::greater{});
  return files;
}

void drop_old_scans() {
  constexpr std::uintmax_t kMostBytes = std::uintmax_t{4} << 30;
  constexpr int kFewestFiles = 3;
  std::error_code error;
  std::uintmax_t bytes = 0;
  for (int count = 0; const fs::path& file : kept_scans()) {
    if (const std::uintmax_t size = fs::file_size(file, error); !error) bytes += size;
    if (++count > kFewestFiles && bytes > kMostBytes) fs::remove(file, error);
  }
  for (const auto& [time, file] : scans_by_age(true))
    if (time < fs::file_time_type::clock::now() - 1h) fs::remove(file, error);
}

}  // namespace

fs::path scans_folder() { return state_folder() / "scans"; }

std::vector<fs::path> kept_scans() {
  std::vector<fs::path> files;
  for (const auto& [time, file] : scans_by_age(false)) files.push_back(file);
  return files;
}

bool ScanKeeper::follow() {
  queue_set_aside();
  const Scan* scan = engine_.backed_up_scan(false);
  const bool was_writing = writing_.valid();
  if (was_writing && writing_.wait_for(0s) != std::future_status::ready) return false;
  collect();
  if (waiting_.empty() && Clock::now() >= due_) queue(scan);
  write_next();
  return was_writing;
}

fs::path ScanKeeper::finish() {
  queue_set_aside();
  queue(engine_.backed_up_scan(true));
  for (collect(); !waiting_.empty(); collect()) write_next();
  return latest_file_;
}

void ScanKeeper::queue_set_aside() {
  if (set_aside_ != engine_.scan_set_aside()) queue((set_aside_ = engine_.scan_set_aside()).get());
}

void ScanKeeper::queue(const Scan* scan) {
  // One that has taken no frame is as its own file has it.
  if (scan == nullptr || scan->blocks.empty() || scan->taken == 0) return;
  if (latest_ && latest_->blocks == scan->blocks) return;
  waiting_.push_back(latest_ = std::make_shared<const Scan>(*scan));
}

void ScanKeeper::write_next() {
  if (waiting_.empty()) return;
  const std::shared_ptr<const Scan> scan = waiting_.front();
  waiting_.pop_front();
  fs::path& file = files_.try_emplace(scan->id, file_).first->second;
  if (file.empty())
    file = scans_folder() /
           fmt::format("scan-{}-{}-{}{}", local_time(), getpid(), files_.size(), kWorldExtension);
  began_ = Clock::now();
  writing_ = std::async(std::launch::async, [scan, file, is_named = !file_.empty()] {
    if (!is_named) fs::create_directories(scans_folder());
    write_world(file, *scan);
    if (!is_named) drop_old_scans();
    return file;
  });
}

void ScanKeeper::collect() {
  if (!writing_.valid()) return;
  try {
    latest_file_ = writing_.get();
  } catch (const std::exception& error) {
    latest_.reset();
    engine_.report(warning("world", std::string("the scan is not being saved: ") + error.what()));
  }
  // A large world takes a tenth of the disk's time at most.
  due_ = began_ + std::clamp<Clock::duration>(10 * (Clock::now() - began_), 3s, 60s);
}

}  // namespace voxscope
