#pragma once

#include "app/calibration/board_views.hpp"
#include "core/base/background.hpp"
#include "core/frames/source_info.hpp"

namespace voxscope {

/// Searches the latest frame for the board in the background, so that the picture never waits.
class LiveCalibration : public BoardViews {
 public:
  using BoardViews::BoardViews;

  /// Returns whether the guide has changed.
  bool follow(const FrameSet& frames, const SourceInfo& source) {
    const bool has_news = is_ready(search_);
    if (has_news) offer(search_.get(), source.fps > 0 || source.endless);
    if (!search_.valid() && std::exchange(searched_, frames.id) != frames.id)
      search_ = in_background([frames, board = board()] { return find_board(frames, board); });
    return has_news;
  }

 private:
  std::future<BoardView> search_;
  FrameId searched_{0, -1};
};

}  // namespace voxscope
