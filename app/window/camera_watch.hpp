#pragma once

#include <future>
#include <optional>

#include "core/base/clock.hpp"
#include "core/frames/source_info.hpp"

namespace voxscope {

/// The camera that a show should change to: the one that it has `lost`, under its new path, or the first one
/// if it has had none. Never another, which may look at something that is not meant to be shown.
std::optional<std::string> camera_to_take(const std::vector<CameraDevice>& cameras, const SourceInfo& lost,
                                          const std::string& own_output);

/// Lists the cameras every few seconds, on another thread.
class CameraWatch {
 public:
  /// A new list, if there is one.
  std::optional<std::vector<CameraDevice>> look();

 private:
  std::future<std::vector<CameraDevice>> listing_;
  Clock::time_point listed_ = Clock::now();
};

}  // namespace voxscope
