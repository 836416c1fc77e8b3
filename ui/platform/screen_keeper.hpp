#pragma once

#include <memory>

namespace voxscope::ui {

/// Keeps the screen from blanking or locking for as long as it exists.
class ScreenKeeper {
 public:
  ScreenKeeper();
  ~ScreenKeeper();
  ScreenKeeper(const ScreenKeeper&) = delete;
  ScreenKeeper& operator=(const ScreenKeeper&) = delete;

  /// Call it often. An X server has to be told again and again.
  void remind();

 private:
  struct Connections;
  std::unique_ptr<Connections> connections_;
};

}  // namespace voxscope::ui
