#include "app/outputs/segment_log.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "app/engine/engine.hpp"
#include "app/formats/line_stream.hpp"

namespace voxscope {

FrameRows rows_of(const FrameResult& result, const Settings& settings) {
  return {result.id.index,
          result.time_s,
          result.analysis,
          result.tracks,
          facts_of(settings, result.provenance.get()),
          {},
          result.people};
}

class SegmentLog::Writer {
 public:
  Writer(const std::filesystem::path& file, TableFormat format, Columns columns, std::size_t backlog_bytes)
      : stream_(file), format_(format), columns_(std::move(columns)), backlog_limit_(backlog_bytes) {
    reader_gone = !stream_.write(table_header(columns_, format));
    thread_ = std::thread([this] { run(); });
  }
  ~Writer() { stop(); }

  void add(FrameRows rows) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return backlog_ <= backlog_limit_ || failure_; });
    if (failure_) std::rethrow_exception(failure_);
    backlog_ += bytes_of(rows);
    queue_.push_back(std::move(rows));
    lock.unlock();
    changed_.notify_all();
  }

  void close() {
    stop();
    if (failure_) std::rethrow_exception(failure_);
  }

  std::atomic<bool> reader_gone = false;

 private:
  static std::size_t bytes_of(const FrameRows& rows) {
    return sizeof(rows) + rows.analysis->segments.size() * sizeof(Segment) +
           rows.tracks->paths.size() * sizeof(TrackPath);
  }

  void stop() {
    {
      const std::lock_guard lock(mutex_);
      stopping_ = true;
    }
    changed_.notify_all();
    if (thread_.joinable()) thread_.join();
  }

  std::optional<FrameRows> next() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return stopping_ || !queue_.empty(); });
    if (queue_.empty()) return std::nullopt;
    FrameRows rows = std::move(queue_.front());
    queue_.pop_front();
    backlog_ -= bytes_of(rows);
    changed_.notify_all();
    return rows;
  }

  void run() {
    try {
      std::string text;
      while (const std::optional<FrameRows> rows = next()) {
        if (reader_gone) continue;
        text.clear();
        append_rows(text, *rows, columns_, format_);
        reader_gone = !stream_.write(text);
      }
    } catch (...) {
      const std::lock_guard lock(mutex_);
      failure_ = std::current_exception();
      changed_.notify_all();
    }
  }

  LineStream stream_;
  TableFormat format_;
  Columns columns_;
  std::size_t backlog_limit_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<FrameRows> queue_;
  std::size_t backlog_ = 0;
  bool stopping_ = false;
  std::exception_ptr failure_;
  std::thread thread_;
};

SegmentLog::SegmentLog(const std::filesystem::path& file, TableFormat format, Columns columns,
                       std::size_t backlog_bytes)
    : writer_(std::make_unique<Writer>(file, format, std::move(columns), backlog_bytes)) {}
SegmentLog::~SegmentLog() = default;

void SegmentLog::add(FrameRows rows) { writer_->add(std::move(rows)); }
bool SegmentLog::reader_gone() const { return writer_->reader_gone; }
void SegmentLog::close() { writer_->close(); }

}  // namespace voxscope
