#include "app/engine/platform.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <ctime>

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
  // Unless nohup has asked for it to be ignored.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) sigaction(SIGHUP, &action, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
}

void survive_size_limits() { std::signal(SIGXFSZ, SIG_IGN); }

const std::atomic<bool>& interrupted() { return interrupt_seen; }

bool stderr_is_terminal() { return isatty(STDERR_FILENO) != 0; }
bool stdout_is_terminal() { return isatty(STDOUT_FILENO) != 0; }

}  // namespace voxscope
