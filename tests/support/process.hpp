#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tests/support/files.hpp"

namespace voxscope::test {

using Words = std::vector<std::string>;

/// What a program left behind.
struct Outcome {
  int status = 0;  ///< Its exit status, or 128 plus the signal that ended it.
  std::string out, err;
};

/// A running program, with no input and with XDG folders of its own. It is killed if it is not waited for.
class Process {
 public:
  /// `environment` holds NAME=VALUE, or NAME alone to unset it.
  explicit Process(const Words& command, const Words& environment = {});
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// What it has written so far.
  std::string out() const { return contents_of(folder_ / "out"); }
  std::string err() const { return contents_of(folder_ / "err"); }
  void signal(int number) const;
  Outcome wait();

 private:
  ScratchFolder folder_;
  std::optional<pid_t> id_;
};

Outcome run(const Words& command, const Words& environment = {});
/// Runs a bash script, with `arguments` as $1 and on.
Outcome run_script(const std::string& script, const Words& arguments = {}, const Words& environment = {});

/// A file beside the running test program, such as "voxscope".
std::filesystem::path built_file(std::string_view name);
Outcome run_voxscope(Words arguments, const Words& environment = {});

/// Polls for up to a minute. Returns whether the condition came true.
bool eventually(const std::function<bool()>& condition);

/// Skips the test unless the shell command succeeds.
#define SKIP_UNLESS_WORKS(command) \
  if (::voxscope::test::run_script(command).status != 0) GTEST_SKIP() << "this needs " << (command)

}  // namespace voxscope::test
