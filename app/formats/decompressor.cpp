#include "app/formats/decompressor.hpp"

#include <bzlib.h>
#include <fmt/core.h>
#include <zlib.h>

#include <new>
#include <utility>

#include "core/base/error.hpp"

namespace voxscope {
namespace {

/// Runs one step of a zlib or libbz2 stream, whose fields have the same names.
template <class State, class Decode>
int advance(State& state, std::span<char>& from, std::span<std::byte>& to, const Decode& decode) {
  state.next_in = reinterpret_cast<decltype(state.next_in)>(from.data());
  state.avail_in = from.size();
  state.next_out = reinterpret_cast<decltype(state.next_out)>(to.data());
  state.avail_out = to.size();
  const int status = decode();
  from = from.last(state.avail_in);
  to = to.last(state.avail_out);
  return status;
}

class Gzip final : public Decompressor {
 public:
  Gzip(std::istream& stream, std::string source) : Decompressor(stream, std::move(source), '\x1f') {
    constexpr int kGzipOrZlibHeader = 32;
    if (inflateInit2(&state_, MAX_WBITS + kGzipOrZlibHeader) != Z_OK) throw std::bad_alloc();
  }
  ~Gzip() override { inflateEnd(&state_); }

 private:
  Progress step(std::span<char>& from, std::span<std::byte>& to) override {
    const int status = advance(state_, from, to, [&] { return inflate(&state_, Z_NO_FLUSH); });
    if (status == Z_STREAM_END) return Progress::Ended;
    return status == Z_OK || status == Z_BUF_ERROR ? Progress::Going : Progress::Damaged;
  }
  void restart() override { inflateReset(&state_); }

  z_stream state_{};
};

class Bzip2 final : public Decompressor {
 public:
  Bzip2(std::istream& stream, std::string source) : Decompressor(stream, std::move(source), 'B') { start(); }
  ~Bzip2() override { BZ2_bzDecompressEnd(&state_); }

 private:
  void start() {
    if (BZ2_bzDecompressInit(&state_, 0, 0) != BZ_OK) throw std::bad_alloc();
  }
  Progress step(std::span<char>& from, std::span<std::byte>& to) override {
    const int status = advance(state_, from, to, [&] { return BZ2_bzDecompress(&state_); });
    if (status == BZ_STREAM_END) return Progress::Ended;
    return status == BZ_OK ? Progress::Going : Progress::Damaged;
  }
  void restart() override {
    BZ2_bzDecompressEnd(&state_);
    start();
  }

  bz_stream state_{};
};

}  // namespace

std::unique_ptr<Decompressor> Decompressor::gzip(std::istream& stream, std::string source) {
  return std::make_unique<Gzip>(stream, std::move(source));
}

std::unique_ptr<Decompressor> Decompressor::bzip2(std::istream& stream, std::string source) {
  return std::make_unique<Bzip2>(stream, std::move(source));
}

Decompressor::Decompressor(std::istream& stream, std::string source, char first_byte)
    : stream_(stream), source_(std::move(source)), first_byte_(first_byte), buffer_(1 << 16) {}

std::size_t Decompressor::read(std::span<std::byte> to) {
  std::span<std::byte> rest = to;
  while (!rest.empty()) {
    if (pending_.empty())
      pending_ = std::span(buffer_).first(stream_.read(buffer_.data(), std::ssize(buffer_)).gcount());
    if (ended_) {
      if (pending_.empty() || pending_.front() != first_byte_) break;
      restart();
    }
    const std::size_t work_before = pending_.size() + rest.size();
    const Progress progress = step(pending_, rest);
    ended_ = progress == Progress::Ended;
    if (progress == Progress::Damaged) {
      throw Error(
          fmt::format("{}: the compressed data is damaged, or is not in the stated encoding; save or "
                      "copy it again",
                      source_));
    }
    if (!ended_ && pending_.size() + rest.size() == work_before)
      throw Error(fmt::format("{}: the compressed data is truncated; save or copy it again", source_));
  }
  return to.size() - rest.size();
}

}  // namespace voxscope
