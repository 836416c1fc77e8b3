#pragma once

#include "app/formats/line_stream.hpp"
#include "app/outputs/segment_rows.hpp"

namespace voxscope {

/// Streams a row for each landmark, as CSV or JSON Lines by the file's name.
class LandmarkLog {
 public:
  /// Creates the file and writes its header, or throws. The first frame's `facts` decide the columns.
  LandmarkLog(const std::filesystem::path& file, const TableFacts& facts);

  void add(const FrameRows& rows);
  bool reader_gone() const { return reader_gone_; }

 private:
  LineStream stream_;
  TableFormat format_;
  bool has_file_;
  bool reader_gone_ = false;
};

}  // namespace voxscope
