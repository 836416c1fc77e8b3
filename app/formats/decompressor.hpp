#pragma once

#include <istream>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace voxscope {

/// The bytes inside the rest of a gzip or bzip2 stream, a piece at a time. Streams that were joined
/// end to end, as parallel compressors write them, read as one.
class Decompressor {
 public:
  static std::unique_ptr<Decompressor> gzip(std::istream& stream, std::string source);
  static std::unique_ptr<Decompressor> bzip2(std::istream& stream, std::string source);
  virtual ~Decompressor() = default;
  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;

  /// Fills `to`, unless the data ends first, and returns how many bytes it gave. Throws an Error that
  /// names the source if the stream is truncated or fails its checksum.
  std::size_t read(std::span<std::byte> to);

 protected:
  enum class Progress { Going, Ended, Damaged };

  Decompressor(std::istream& stream, std::string source, char first_byte);

 private:
  /// Decodes what it can, and drops from each span what it has used.
  virtual Progress step(std::span<char>& from, std::span<std::byte>& to) = 0;
  virtual void restart() = 0;

  std::istream& stream_;
  std::string source_;
  char first_byte_;  ///< Of every stream of this kind.
  std::vector<char> buffer_;
  std::span<char> pending_;
  bool ended_ = false;
};

}  // namespace voxscope
