#include "app/outputs/segment_log.hpp"

#include "app/engine/engine.hpp"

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

SegmentLog::SegmentLog(const std::filesystem::path& file, TableFormat format, Columns columns,
                       std::size_t backlog_bytes)
    : stream_(file), format_(format), columns_(std::move(columns)), backlog_bytes_(backlog_bytes) {
  stream_.write(table_header(columns_, format));
}

void SegmentLog::add(FrameRows rows) {
  const std::size_t bytes = sizeof(rows) + rows.analysis->segments.size() * sizeof(Segment) +
                            rows.tracks->paths.size() * sizeof(TrackPath);
  worker_.catch_up(backlog_bytes_);
  worker_.add(bytes, [this, rows = std::move(rows)] {
    if (reader_gone()) return;
    std::string text;
    append_rows(text, rows, columns_, format_);
    stream_.write(text);
  });
}

}  // namespace voxscope
