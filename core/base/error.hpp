#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace voxscope {

/// Bad input or a failure. The message names the thing, the cause and what to do.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Runs `action`, and returns false instead of any Error, for a caller who leaves that to be met elsewhere.
template <class Action>
bool succeeds(const Action& action) try {
  action();
  return true;
} catch (const Error&) {
  return false;
}

/// A wrong flag or value on the command line.
class UsageError : public Error {
 public:
  using Error::Error;
};

enum class Severity { Note, Warning, Failure };

/// Something that the user should know of, in the form that the Errors panel lists.
struct Problem {
  Severity severity = Severity::Failure;
  std::string stage;        ///< "capture", "raycast", ...
  std::string call;         ///< The API call or kernel, if any.
  std::string name;         ///< The CUDA or GL error name, if any.
  std::string explanation;  ///< In plain words.
  std::string remedy;
  bool operator==(const Problem&) const = default;

  /// The whole problem on one line.
  std::string text() const;
};

Problem warning(std::string stage, std::string explanation, std::string remedy = {});
/// One that is only a note.
Problem remark(std::string stage, std::string explanation, std::string remedy = {});

/// A backend call that failed.
class DeviceError : public Error {
 public:
  enum class Kind {
    Refused,      ///< The call had no effect and the device still works.
    OutOfMemory,  ///< Likewise, and less memory may do.
    Fatal,        ///< A sticky fault: this process cannot use the GPU again.
  };

  DeviceError(Kind kind, Problem problem)
      : Error(problem.text()), kind_(kind), problem_(std::move(problem)) {}
  Kind kind() const { return kind_; }
  const Problem& problem() const { return problem_; }

 private:
  Kind kind_;
  Problem problem_;
};

}  // namespace voxscope
