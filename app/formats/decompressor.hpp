#pragma once

#include <bzlib.h>
#include <zlib.h>

#include <istream>
#include <span>
#include <string>
#include <vector>

namespace voxscope {

/// The bytes inside the rest of a gzip or bzip2 stream, a piece at a time. Streams that were joined
/// end to end, as parallel compressors write them, read as one.
class Decompressor {
 public:
  Decompressor(std::istream& stream, std::string source, bool is_gzip);
  ~Decompressor() { end(); }
  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;

  /// Fills `to`, unless the data ends first, and returns how many bytes it gave. Throws an Error that
  /// names the source if the stream is truncated or fails its checksum.
  std::size_t read(std::span<std::byte> to);

 private:
  void start();
  void end() { is_gzip_ ? inflateEnd(&gzip_) : BZ2_bzDecompressEnd(&bzip2_); }
  /// Decodes what it can, and drops what it has used from the pending bytes and `to`. False if it is damaged.
  bool step(std::span<std::byte>& to);

  std::istream& stream_;
  std::string source_;
  bool is_gzip_;
  z_stream gzip_{};
  bz_stream bzip2_{};
  std::vector<char> buffer_;
  std::span<char> pending_;
  bool ended_ = false;
};

}  // namespace voxscope
