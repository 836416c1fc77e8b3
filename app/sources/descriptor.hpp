#pragma once

#include <unistd.h>

#include <string>
#include <system_error>

namespace voxscope {

/// Owns what `open` returned, which is negative after a failure.
class FileDescriptor {
 public:
  explicit FileDescriptor(int number) : number_(number) {}
  ~FileDescriptor() {
    if (number_ >= 0) close(number_);
  }
  FileDescriptor(const FileDescriptor&) = delete;
  FileDescriptor& operator=(const FileDescriptor&) = delete;

  int get() const { return number_; }
  bool valid() const { return number_ >= 0; }

 private:
  int number_;
};

inline std::string describe_errno(int cause) { return std::generic_category().message(cause); }

}  // namespace voxscope
