#pragma once

#include <atomic>
#include <filesystem>
#include <string_view>

namespace voxscope {

/// A file or pipe that another program may follow as it grows, a whole line at a time.
class LineStream {
 public:
  /// Creates or empties the file, or throws. "-" is standard output.
  explicit LineStream(const std::filesystem::path& file);
  ~LineStream();
  LineStream(const LineStream&) = delete;
  LineStream& operator=(const LineStream&) = delete;

  /// Returns false, even for no lines, if the pipe's reader has gone. Any other failure throws, after
  /// cutting off a line that was written in part.
  bool write(std::string_view lines);
  bool reader_gone() const { return reader_gone_; }

 private:
  std::filesystem::path name_;
  int descriptor_;
  std::atomic<bool> reader_gone_ = false;
};

}  // namespace voxscope
