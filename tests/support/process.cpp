#include "tests/support/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <stdexcept>
#include <thread>

namespace voxscope::test {

Process::Process(const Words& command, const Words& environment) {
  // A test that runs in a shell's background would otherwise hand on an ignored SIGINT.
  Words words{"env", "--default-signal"};
  for (const std::string& variable : environment)
    if (variable.find('=') == std::string::npos) words.push_back("--unset=" + variable);
  for (const char* name : {"XDG_CONFIG_HOME=", "XDG_STATE_HOME="})
    words.push_back(name + folder_.path().string());
  for (const std::string& variable : environment)
    if (variable.find('=') != std::string::npos) words.push_back(variable);
  words.insert(words.end(), command.begin(), command.end());
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, (folder_ / "out").c_str(), O_WRONLY | O_CREAT,
                                   0600);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, (folder_ / "err").c_str(), O_WRONLY | O_CREAT,
                                   0600);
  pid_t id = 0;
  const int failure = posix_spawnp(&id, pointers[0], &files, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  if (failure != 0) throw std::runtime_error("cannot start " + command.at(0));
  id_ = id;
}

Process::~Process() {
  if (!id_) return;
  kill(*id_, SIGKILL);
  waitpid(*id_, nullptr, 0);
}

void Process::signal(int number) const { kill(id_.value(), number); }

Outcome Process::wait() {
  int status = 0;
  waitpid(id_.value(), &status, 0);
  id_.reset();
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), out(), err()};
}

Outcome run(const Words& command, const Words& environment) { return Process(command, environment).wait(); }

Outcome run_script(const std::string& script, const Words& arguments, const Words& environment) {
  Words command{"bash", "-o", "pipefail", "-c", script, "script"};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return run(command, environment);
}

std::filesystem::path built_file(std::string_view name) {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path() / name;
}

Outcome run_voxscope(Words arguments, const Words& environment) {
  arguments.insert(arguments.begin(), built_file("voxscope"));
  return run(arguments, environment);
}

bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return true;
}

}  // namespace voxscope::test
