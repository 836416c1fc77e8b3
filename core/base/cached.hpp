#pragma once

#include <optional>
#include <tuple>

#include "core/base/stamp.hpp"

namespace voxscope {

/// A value and the stamp that it was made under. What is made from it takes the stamp as an input.
template <class T>
struct Stamped : T {
  Stamp stamp = 0;
};

/// A value that remembers what it was made from: other values' stamps, and the settings that it reads.
template <class T, class... Inputs>
class Cached {
 public:
  /// Calls `make` unless the value is of these inputs already. If that throws, there is no value.
  template <class Make>
  const Stamped<T>& get(const Inputs&... inputs, const Make& make) {
    if (!value_ || *inputs_ != std::tie(inputs...)) {
      value_.reset();
      value_.emplace(Stamped<T>{make(), new_stamp()});
      inputs_.emplace(inputs...);
    }
    return *value_;
  }
  /// Whatever its inputs were.
  const std::optional<Stamped<T>>& latest() const { return value_; }

 private:
  std::optional<std::tuple<Inputs...>> inputs_;
  std::optional<Stamped<T>> value_;
};

/// A stamp that changes whenever its inputs do.
template <class... Inputs>
class Version {
 public:
  Stamp of(const Inputs&... inputs) {
    return cached_.get(inputs..., [] { return Nothing{}; }).stamp;
  }

 private:
  struct Nothing {};
  Cached<Nothing, Inputs...> cached_;
};

}  // namespace voxscope
