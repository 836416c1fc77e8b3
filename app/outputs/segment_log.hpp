#pragma once

#include <filesystem>

#include "app/formats/line_stream.hpp"
#include "app/outputs/segment_rows.hpp"
#include "app/outputs/worker.hpp"

namespace voxscope {

struct FrameResult;
struct Settings;

/// The rows of a frame that has been tracked under `settings`.
FrameRows rows_of(const FrameResult& result, const Settings& settings);

/// Streams rows to a file from a thread of its own. The file only ever holds whole rows.
class SegmentLog {
 public:
  /// Creates the file and writes its header, or throws. "-" is standard output.
  SegmentLog(const std::filesystem::path& file, TableFormat format, Columns columns = columns_for(),
             std::size_t backlog_bytes = 256 << 20);

  /// Queues a frame's rows and returns, unless the writing is `backlog_bytes` behind: rows are never
  /// dropped. Throws once a write has failed.
  void add(FrameRows rows);
  /// Whether the program that read the pipe has closed it. That is no failure.
  bool reader_gone() const { return stream_.reader_gone(); }
  /// Writes what is queued, as the destructor does, but throws if any write failed.
  void close() { worker_.catch_up(); }

 private:
  LineStream stream_;
  TableFormat format_;
  Columns columns_;
  std::size_t backlog_bytes_;
  Worker worker_;
};

}  // namespace voxscope
