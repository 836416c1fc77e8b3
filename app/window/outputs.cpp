#include "app/window/outputs.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>

#include "app/sources/failure_text.hpp"
#include "app/sources/source.hpp"
#include "core/base/background.hpp"

namespace voxscope {

namespace fs = std::filesystem;

Outputs::Outputs() {
  std::error_code error;
  folder_ = fs::current_path(error);
  const char* home = std::getenv("HOME");
  if (home != nullptr && access(folder_.c_str(), W_OK) != 0) folder_ = home;
}

fs::path Outputs::new_file(std::string_view extension) {
  const std::string stamp = "voxscope-" + local_time();
  // Counted as well as looked for, since a file that is still being written has no name yet.
  if (stamp != std::exchange(last_stamp_, stamp)) same_stamp_ = 0;
  for (std::error_code error;;) {
    const std::string suffix = ++same_stamp_ > 1 ? fmt::format("-{}", same_stamp_) : "";
    fs::path file = folder_ / fmt::format("{}{}{}", stamp, suffix, extension);
    if (!fs::exists(file, error)) return file;
  }
}

void Outputs::write_later(const fs::path& file, std::function<void()> write) {
  jobs_.push_back(std::async(std::launch::async, [file, write = std::move(write)] {
    write();
    return "Saved " + file.string();
  }));
}

void Outputs::save_snapshot(const HostImage<Rgba>& picture) {
  const fs::path file = new_file(".png");
  write_later(file, [file, picture] { write_image(file, {picture.pixels.data(), picture.size}); });
}

void Outputs::set_virtual_camera(const std::string& address) {
  camera_.reset();
  if (!address.empty()) camera_.emplace(address);
  view_given_ = 0;
}

void Outputs::record_view(Size2 size, bool has_alpha) {
  recorder_ = std::make_unique<Recorder>(new_file(has_alpha ? ".webm" : ".mp4"), 60, size);
  subject_ = Subject::View;
  record_size_ = size;
  recording_start_ = Clock::now();
  last_view_ = {};
  view_given_ = 0;
}

void Outputs::record_source(const SourceInfo& source) {
  recorder_ = std::make_unique<Recorder>(new_file(is_eight_bit(source.format) ? ".mp4" : ".mkv"), source.fps);
  subject_ = Subject::Source;
  recording_start_ = Clock::now();
}

void Outputs::stop_recording() {
  if (!recorder_) return;
  jobs_.push_back(std::async(std::launch::async, [given = std::move(recorder_)]() mutable {
    const std::unique_ptr<Recorder> recorder = std::move(given);  // So that it ends on this thread.
    const auto [written, dropped] = recorder->finish();
    if (written == 0) return std::string("No frame came while recording, so there is no video.");
    const std::string lack =
        dropped > 0 ? fmt::format("; the encoder was too slow for {} more", dropped) : "";
    return fmt::format("Saved {} frames to {}{}", written, recorder->file().string(), lack);
  }));
}

FrameRows Outputs::logged_rows(const FrameResult& result, const Settings& settings) const {
  FrameRows rows = rows_of(result, settings);
  if (logs_files_ && result.provenance) rows.facts.file = result.provenance->file;
  return rows;
}

void Outputs::start_log(const FrameResult& first, const Settings& settings, bool names_files) {
  logs_files_ = names_files;
  FrameRows rows = logged_rows(first, settings);
  log_file_ = new_file(".csv");
  log_ = std::make_unique<SegmentLog>(log_file_, TableFormat::Csv, columns_for(*rows.analysis, rows.facts));
  log_start_ = Clock::now();
  sieve_ = TrackSieve(settings.tracks.least_length);
  for (FrameRows& decided : sieve_.add(std::move(rows))) log_->add(std::move(decided));
}

void Outputs::stop_log() {
  if (!log_) return;
  write_later(log_file_, [log = std::shared_ptr(std::move(log_)), held = sieve_.finish()] {
    for (const FrameRows& rows : held) log->add(rows);
    log->close();
  });
}

Size2 Outputs::view_size() const {
  if (records(Subject::View)) return record_size_;
  return camera_ ? camera_->size() : Size2{};
}

bool Outputs::wants_view() const { return !view_size().empty() && seconds_since(last_view_) >= 1.0 / 65; }

void Outputs::add_view(Stamp stamp, const std::function<HostImage<Rgba>()>& picture) {
  if (!wants_view() || std::exchange(view_given_, stamp) == stamp) return;
  last_view_ = Clock::now();
  HostImage<Rgba> image = picture();
  if (!records(Subject::View)) return camera_->send(std::move(image));
  if (camera_) camera_->send(image);
  recorder_->add(std::move(image), seconds_between(recording_start_, last_view_));
}

void Outputs::add_frame(const FrameHandle& frame) {
  if (!records(Subject::Source)) return;
  // The recording's time runs on through a seek or a loop.
  const double interval = frame->time_s - std::exchange(source_time_s_, frame->time_s);
  const bool follows = std::exchange(source_epoch_, frame->epoch) == frame->epoch && interval > 0;
  recorded_time_s_ += follows ? interval : 1 / kNominalRate;
  recorder_->add({frame->view, frame}, recorded_time_s_);
}

void Outputs::add_rows(const FrameResult& result, const Settings& settings) {
  if (sender_) sender_->send(result, settings);
  if (!log_) return;
  try {
    for (FrameRows& rows : sieve_.add(logged_rows(result, settings))) log_->add(std::move(rows));
  } catch (const Error&) {
    stop_log();  // Closing it reports the failure.
  }
}

std::optional<ui::OutputStatus> Outputs::recording() const {
  if (!recorder_) return std::nullopt;
  return ui::OutputStatus{recorder_->file().string(), seconds_since(recording_start_)};
}

std::optional<ui::OutputStatus> Outputs::log() const {
  if (!log_) return std::nullopt;
  return ui::OutputStatus{log_file_.string(), seconds_since(log_start_)};
}

std::vector<ui::Notice> Outputs::take_news(bool wait) {
  if (wait) stop_log();
  if (wait || (recorder_ && recorder_->has_failed())) stop_recording();
  std::vector<ui::Notice> news;
  if (camera_ && !camera_->failure().empty()) {
    news.push_back({Severity::Failure, camera_->failure()});
    camera_.reset();
  }
  jobs_.remove_if([&](std::future<std::string>& job) {
    if (!wait && !is_ready(job)) return false;
    try {
      news.push_back({Severity::Note, job.get()});
    } catch (const std::exception& error) {
      news.push_back({Severity::Failure, failure_text(error)});
    }
    return true;
  });
  return news;
}

}  // namespace voxscope
