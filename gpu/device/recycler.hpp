#pragma once

#include <memory>
#include <vector>

namespace voxscope {

/// Hands out objects that nobody holds any more, so that each frame in flight has its own without allocating.
template <class T>
class Recycler {
 public:
  /// A new one is made from `arguments`.
  template <class... Arguments>
  std::shared_ptr<T> take(Arguments&... arguments) {
    for (const std::shared_ptr<T>& item : items_)
      if (item.use_count() == 1) return item;
    return items_.emplace_back(std::make_shared<T>(arguments...));
  }

 private:
  std::vector<std::shared_ptr<T>> items_;
};

}  // namespace voxscope
