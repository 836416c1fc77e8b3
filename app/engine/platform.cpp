#include "app/engine/platform.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <tuple>

#include "app/formats/output_file.hpp"

namespace voxscope {
namespace {

namespace fs = std::filesystem;

std::atomic<bool> interrupt_seen{false};

fs::path xdg_folder(const char* variable, const char* under_home) {
  // The specification says to ignore a relative path.
  if (const char* set = std::getenv(variable); set != nullptr && set[0] == '/')
    return fs::path(set) / "voxscope";
  const char* home = std::getenv("HOME");
  return fs::path(home != nullptr ? home : ".") / under_home / "voxscope";
}

}  // namespace

fs::path config_folder() { return xdg_folder("XDG_CONFIG_HOME", ".config"); }
fs::path state_folder() { return xdg_folder("XDG_STATE_HOME", ".local/state"); }
fs::path last_settings_file() { return state_folder() / "last-settings.json"; }
fs::path tuning_file() { return state_folder() / "tuning.json"; }

fs::path assets_folder() {
  std::error_code ignored;
  const fs::path folder = fs::read_symlink("/proc/self/exe", ignored).parent_path();
  const fs::path built = folder / "assets";
  return fs::exists(built, ignored) ? built : folder.parent_path() / "share/voxscope";
}

void catch_interruptions() {
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) {
    // Programs such as timeout signal the process and then its group: that is one request, not two.
    static std::atomic<time_t> first{0};
    const time_t now = time(nullptr);
    time_t earlier = 0;
    if (!first.compare_exchange_strong(earlier, now) && now > earlier + 1) _exit(EXIT_FAILURE);
    interrupt_seen = true;
  };
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

bool interrupted() { return interrupt_seen; }
const std::atomic<bool>& interruption() { return interrupt_seen; }

bool stderr_is_terminal() { return isatty(STDERR_FILENO) != 0; }
bool stdout_is_terminal() { return isatty(STDOUT_FILENO) != 0; }

LineStream::LineStream(const fs::path& file) {
  const bool standard = file == "-" || file == "/dev/stdout";
  name_ = standard ? "standard output" : file;
  descriptor_ = standard ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                         : open(file.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOCTTY, 0666);
  if (descriptor_ < 0) fail_to_write(name_, errno);
}

LineStream::~LineStream() { close(descriptor_); }

bool LineStream::write(std::string_view lines) {
  pollfd state{descriptor_, POLLOUT, 0};
  if (lines.empty()) return poll(&state, 1, 0) <= 0 || (state.revents & (POLLERR | POLLHUP)) == 0;
  for (std::size_t done = 0; done < lines.size();) {
    const ssize_t written = ::write(descriptor_, lines.data() + done, lines.size() - done);
    const int cause = errno;
    if (written >= 0) {
      done += written;
    } else if (cause == EPIPE) {
      return false;
    } else if (cause == EAGAIN) {
      poll(&state, 1, -1);
    } else if (cause != EINTR) {
      const auto torn = static_cast<off_t>(done - (lines.substr(0, done).rfind('\n') + 1));
      // Where it cannot be cut off, the failure to report is still the first.
      if (torn > 0) std::ignore = ftruncate(descriptor_, lseek(descriptor_, -torn, SEEK_CUR));
      fail_to_write(name_, cause);
    }
  }
  return true;
}

}  // namespace voxscope
