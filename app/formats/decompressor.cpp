#include "app/formats/decompressor.hpp"

#include <fmt/core.h>

#include <new>
#include <utility>

#include "core/base/error.hpp"

namespace voxscope {

Decompressor::Decompressor(std::istream& stream, std::string source, bool is_gzip)
    : stream_(stream), source_(std::move(source)), is_gzip_(is_gzip), buffer_(1 << 16) {
  start();
}

void Decompressor::start() {
  constexpr int kGzipOrZlibHeader = 32;
  if (is_gzip_ ? inflateInit2(&gzip_, MAX_WBITS + kGzipOrZlibHeader) != Z_OK
               : BZ2_bzDecompressInit(&bzip2_, 0, 0) != BZ_OK)
    throw std::bad_alloc();
}

bool Decompressor::step(std::span<std::byte>& to) {
  // The two libraries' fields have the same names.
  const auto advance = [&](auto& state, const auto& decode) {
    state.next_in = reinterpret_cast<decltype(state.next_in)>(pending_.data());
    state.avail_in = pending_.size();
    state.next_out = reinterpret_cast<decltype(state.next_out)>(to.data());
    state.avail_out = to.size();
    const int status = decode(&state);
    pending_ = pending_.last(state.avail_in);
    to = to.last(state.avail_out);
    return status;
  };
  const int status = is_gzip_ ? advance(gzip_, [](z_stream* state) { return inflate(state, Z_NO_FLUSH); })
                              : advance(bzip2_, BZ2_bzDecompress);
  ended_ = status == (is_gzip_ ? Z_STREAM_END : BZ_STREAM_END);
  return ended_ || (is_gzip_ ? status == Z_OK || status == Z_BUF_ERROR : status == BZ_OK);
}

std::size_t Decompressor::read(std::span<std::byte> to) {
  std::span<std::byte> rest = to;
  while (!rest.empty()) {
    if (pending_.empty())
      pending_ = std::span(buffer_).first(stream_.read(buffer_.data(), std::ssize(buffer_)).gcount());
    if (ended_) {
      if (pending_.empty() || pending_.front() != (is_gzip_ ? '\x1f' : 'B')) break;
      end();
      start();
    }
    const std::size_t work_before = pending_.size() + rest.size();
    if (!step(rest)) {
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
