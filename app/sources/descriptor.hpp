#pragma once

#include <unistd.h>

#include <string>
#include <system_error>

namespace voxscope {

/// Owns what `open` returned, which is negative after a failure.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  int get() const { return number_; }
  bool valid() const { return number_ >= 0; }

 private:
  int number_;
};

inline std::string describe_errno(int cause) { return std::generic_category().message(cause); }

}  // namespace voxscope
