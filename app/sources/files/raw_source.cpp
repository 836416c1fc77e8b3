#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>

#include "app/formats/input_file.hpp"
#include "app/sources/descriptor.hpp"
#include "app/sources/openers.hpp"

namespace voxscope {
namespace {

/// Headerless frames from a file, a FIFO or standard input.
class RawSource final : public Source {
 public:
  RawSource(const std::string& spec, const SourceOptions& options)
      : Source(SourceKind::Raw, spec == "-" ? "standard input" : spec, options.pin),
        // Without O_NONBLOCK, opening a FIFO would wait for its writer beyond the reach of a stop.
        file_(spec == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                          : open(spec.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)),
        stop_(options.stop) {
    struct stat status{};
    if (!file_.valid() || fstat(file_.get(), &status) != 0) throw unreadable(info_.name, errno);
    info_.size = options.raw->size;
    info_.format = options.raw->format;
    check_frame_size(info_.size.width, info_.size.height, info_.name);
    frame_bytes_ = static_cast<i64>(info_.size.area()) * bytes_per_pixel(info_.format);

    if (S_ISREG(status.st_mode)) {
      start_ = lseek(file_.get(), 0, SEEK_CUR);
      check_length(status.st_size - start_);
      info_.frames = (status.st_size - start_) / frame_bytes_;
      info_.seekable = true;
    } else {
      // The default of 64 KiB costs two context switches for every few rows. A refusal does no harm.
      fcntl(file_.get(), F_SETPIPE_SZ, 1 << 20);
    }
  }

 private:
  Slot produce(i64 index) override {
    Slot slot = new_slot(info_.size, info_.format);
    for (i64 filled = 0; filled < frame_bytes_;) {
      if (!wait_for_bytes()) return {};
      const ssize_t count = ::read(file_.get(), slot.pixels + filled, frame_bytes_ - filled);
      if (count == 0) {
        check_length(index * frame_bytes_ + filled);
        return {};
      }
      if (count < 0 && errno != EINTR && errno != EAGAIN) throw unreadable(info_.name, errno);
      filled += std::max<ssize_t>(count, 0);
    }
    return slot;
  }

  i64 reposition(i64 index) override {
    if (lseek(file_.get(), start_ + index * frame_bytes_, SEEK_SET) < 0) throw unreadable(info_.name, errno);
    return index;
  }

  bool wait_for_bytes() const {
    pollfd request{.fd = file_.get(), .events = POLLIN};
    while (!stop_.stop_requested())
      if (poll(&request, 1, 50) > 0) return true;
    return false;
  }

  void check_length(i64 bytes) const {
    if (bytes == 0) throw Error(fmt::format("{}: it is empty, so there is no frame to read", info_.name));
    if (bytes % frame_bytes_ != 0) {
      throw Error(fmt::format(
          "{}: {} bytes are not a whole number of {}x{}:{} frames ({} bytes each, {} left over); check --raw",
          info_.name, bytes, info_.size.width, info_.size.height, name_of(info_.format), frame_bytes_,
          bytes % frame_bytes_));
    }
  }

  FileDescriptor file_;
  std::stop_token stop_;
  i64 frame_bytes_ = 0, start_ = 0;
};

}  // namespace

std::unique_ptr<Source> open_raw(const std::string& spec, const SourceOptions& options) {
  if (spec != "-") check_input(spec);
  return std::make_unique<RawSource>(spec, options);
}

}  // namespace voxscope
