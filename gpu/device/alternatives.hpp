#pragma once

#include <map>
#include <memory>
#include <optional>

namespace voxscope {

/// The scenes, or the segment modes, that are alive. One that is left keeps its memory and history until the
/// next frame, so that changing back loses nothing.
template <class Name, class T>
class Alternatives {
 public:
  template <class Make>
  T& use(Name name, const Make& make) {
    std::unique_ptr<T>& item = items_[name];
    if (!item) item = make();
    in_use_ = name;
    return *item;
  }
  void use_none() { in_use_.reset(); }

  void next_frame() {
    std::erase_if(items_, [this](const auto& item) { return item.first != in_use_; });
  }
  void clear() { items_.clear(); }

 private:
  std::map<Name, std::unique_ptr<T>> items_;
  std::optional<Name> in_use_;
};

}  // namespace voxscope
