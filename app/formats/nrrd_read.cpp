#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <iomanip>
#include <limits>

#include "app/formats/decompressor.hpp"
#include "app/formats/input_file.hpp"
#include "app/formats/nrrd.hpp"
#include "app/formats/nrrd_header.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace voxscope {
namespace {

namespace fs = std::filesystem;

/// The most that a compressed stream may hold before its voxels.
constexpr std::size_t kMaxCompressedSkip = std::size_t{1} << 24;

/// Appends one file's share of the voxels. Memory grows only with data that is really there, so a
/// header cannot make a large allocation by itself.
class ShareReader {
 public:
  ShareReader(std::istream& stream, const fs::path& file, const NrrdHeader& header,
              std::vector<std::byte>& data)
      : stream_(stream),
        source_(file.string()),
        header_(header),
        data_(data),
        total_(header.shape.size.count() * bytes_per_voxel(header.shape.type)),
        share_(total_ / greater<std::size_t>(header.data_files.size(), 1)) {}

  void read() {
    for (i64 line = 0; line < header_.line_skip; ++line)
      if (stream_.ignore(std::numeric_limits<std::streamsize>::max(), '\n').eof())
        refuse_short(0, share_, "bytes");
    switch (header_.encoding) {
      case NrrdEncoding::Raw: return read_raw();
      case NrrdEncoding::Gzip:
      case NrrdEncoding::Bzip2: return read_compressed();
      case NrrdEncoding::Text:
        return with_voxel_type(header_.shape.type, [&](auto zero) { read_text<decltype(zero)>(); });
    }
  }

 private:
  [[noreturn]] void refuse_short(std::size_t found, std::size_t due, std::string_view unit) const {
    throw Error(
        fmt::format("{}: the data is truncated: the header calls for {} {} and there are {}; copy the "
                    "file again, or correct its sizes and type",
                    source_, due, unit, found));
  }
  [[noreturn]] void refuse_long(std::string_view what) const {
    throw Error(fmt::format("{}: {} than the header calls for; correct its sizes and type", source_, what));
  }

  std::span<std::byte> extend(std::size_t bytes) {
    const std::size_t size = data_.size() + bytes;
    if (size > data_.capacity()) data_.reserve(greater(size, lesser(total_, data_.capacity() * 4)));
    data_.resize(size);
    return std::span(data_).last(bytes);
  }

  std::size_t bytes_left() {
    const std::streamoff here = stream_.tellg();
    const std::streamoff end = stream_.seekg(0, std::ios::end).tellg();
    if (here < 0 || !stream_.seekg(here))
      throw Error(fmt::format("{}: raw NRRD cannot be read from a pipe; save it as a file", source_));
    return end - here;
  }

  void read_raw() {
    const std::size_t left = bytes_left();
    const std::size_t skip =
        lesser<std::size_t>(left, header_.byte_skip < 0 ? left - lesser(left, share_) : header_.byte_skip);
    if (left - skip < share_) refuse_short(left - skip, share_, "bytes");
    // A detached header may describe part of a file. After attached data, only a line end is harmless.
    if (header_.data_files.empty() && left - skip > share_ + 2) refuse_long("it holds more data");
    stream_.seekg(static_cast<std::streamoff>(skip), std::ios::cur);
    if (!stream_.read(reinterpret_cast<char*>(extend(share_).data()), static_cast<std::streamsize>(share_)))
      refuse_short(stream_.gcount(), share_, "bytes");
  }

  void read_compressed() {
    Decompressor decompressor(stream_, source_, header_.encoding == NrrdEncoding::Gzip);
    const std::size_t most_skip = header_.byte_skip < 0 ? kMaxCompressedSkip : header_.byte_skip;
    if (most_skip > kMaxCompressedSkip) {
      throw Error(fmt::format("{}: a byte skip in compressed data has a limit of {} MiB; save it without one",
                              source_, kMaxCompressedSkip >> 20));
    }
    const std::size_t start = data_.size();
    for (std::size_t left = most_skip + share_; left > 0;) {
      const std::span<std::byte> piece = extend(lesser<std::size_t>(left, 1 << 18));
      const std::size_t got = decompressor.read(piece);
      data_.resize(data_.size() - piece.size() + got);
      left = got < piece.size() ? 0 : left - got;
    }
    // Reading past the end also tests the checksum.
    if (std::byte extra{}; decompressor.read({&extra, 1}) > 0)
      refuse_long("like a decompression bomb, it expands to more data");
    const std::size_t got = data_.size() - start;
    const std::size_t least = share_ + greater<i64>(header_.byte_skip, 0);
    if (got < least) refuse_short(got, least, "bytes");
    data_.erase(data_.begin() + static_cast<std::ptrdiff_t>(start),
                data_.end() - static_cast<std::ptrdiff_t>(share_));
  }

  /// The next value's text; empty at the end. Teem allows a comma after a value.
  std::string_view next_word() {
    constexpr int kLongest = 400;
    while (stream_ >> std::setw(kLongest) >> word_)
      if (word_ != ",") return trimmed(word_, ",");
    return {};
  }

  template <class T>
  void read_text() {
    stream_.ignore(lesser<i64>(header_.byte_skip, std::numeric_limits<std::streamsize>::max() - 1));
    const std::size_t count = share_ / sizeof(T);
    for (std::size_t index = 0; index < count; ++index) {
      const std::string_view word = next_word();
      if (word.empty()) refuse_short(index, count, "values");
      const std::optional<T> value = number_in<T>(word);
      if (!value) {
        throw Error(fmt::format("{}: value {}, {}, is no {}; correct it or the header's type", source_,
                                index + 1, excerpt(word), nrrd_name_of(header_.shape.type)));
      }
      std::memcpy(extend(sizeof(T)).data(), &*value, sizeof(T));
    }
    if (number_in<double>(next_word())) refuse_long("it holds more values");
  }

  std::istream& stream_;
  std::string source_;
  const NrrdHeader& header_;
  std::vector<std::byte>& data_;
  std::size_t total_, share_;
  std::string word_;
};

}  // namespace

Volume parse_nrrd(std::istream& stream, const fs::path& file) {
  const NrrdHeader header = parse_nrrd_header(stream, file);
  Volume volume = header.shape;
  if (header.data_files.empty()) ShareReader(stream, file, header, volume.data).read();
  for (const fs::path& data_file : header.data_files) {
    if (std::error_code ignored; !fs::is_regular_file(data_file, ignored)) {
      throw Error(fmt::format("{}: its data file {} is missing or is no ordinary file; keep the two together",
                              file.string(), data_file.string()));
    }
    std::ifstream data = open_input(data_file);
    ShareReader(data, data_file, header, volume.data).read();
  }
  if (header.big_endian) {
    with_voxel_type(volume.type, [&](auto zero) {
      for (auto at = volume.data.begin(); at != volume.data.end(); at += sizeof zero)
        std::reverse(at, at + sizeof zero);
    });
  }
  return volume;
}

}  // namespace voxscope
