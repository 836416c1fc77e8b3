#include "app/formats/line_stream.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <tuple>

#include "app/formats/output_file.hpp"

namespace voxscope {

LineStream::LineStream(const std::filesystem::path& file) {
  const std::optional<int> own = file == "-" ? STDOUT_FILENO : own_descriptor(file);
  name_ = own == STDOUT_FILENO ? "standard output" : file;
  descriptor_ = own ? fcntl(*own, F_DUPFD_CLOEXEC, 0)
                    : open(file.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOCTTY, 0666);
  if (descriptor_ < 0) fail_to_write(name_, errno);
}

LineStream::~LineStream() { close(descriptor_); }

bool LineStream::write(std::string_view lines) {
  pollfd state{descriptor_, POLLOUT, 0};
  if (lines.empty() && poll(&state, 1, 0) > 0 && (state.revents & (POLLERR | POLLHUP)) != 0)
    reader_gone_ = true;
  for (std::size_t done = 0; done < lines.size() && !reader_gone_;) {
    const ssize_t written = ::write(descriptor_, lines.data() + done, lines.size() - done);
    const int cause = errno;
    if (written >= 0) {
      done += written;
    } else if (cause == EPIPE) {
      reader_gone_ = true;
    } else if (cause == EAGAIN) {
      poll(&state, 1, -1);
    } else if (cause != EINTR) {
      const auto torn = static_cast<off_t>(done - (lines.substr(0, done).rfind('\n') + 1));
      // Where it cannot be cut off, the failure to report is still the first.
      if (torn > 0) std::ignore = ftruncate(descriptor_, lseek(descriptor_, -torn, SEEK_CUR));
      fail_to_write(name_, cause);
    }
  }
  return !reader_gone_;
}

}  // namespace voxscope
