#pragma once

#include <array>
#include <filesystem>
#include <optional>

#include "core/camera/board_guide.hpp"
#include "core/frames/frame_set.hpp"

// Calibration from views of a chessboard (Zhang, 2000), by OpenCV.

namespace voxscope {

struct Board {
  Size2 corners;  ///< The inner ones.
  double square_m = 0;
};

/// Parses the likes of "9x6:25mm". Throws UsageError.
Board parse_board(std::string_view text);

struct BoardView {
  i64 frame = 0;
  Size2 size;
  /// In the left image, and in the right one if there is one. Both are empty unless each shows the board.
  std::array<std::vector<Vec2f>, 2> corners;
};

/// Slow, and safe on any thread.
BoardView find_board(const FrameSet& frames, const Board& board);

struct CalibrationReport {
  std::string summary;
  std::string views;  ///< A line for each, with its error.
  bool is_poor = false;
};

/// Collects the views that add something.
class BoardViews {
 public:
  explicit BoardViews(const Board& board);

  /// With `must_rest`, as in a video, it is taken only if the board has not moved since the last offer.
  void offer(const BoardView& view, bool must_rest);
  const Board& board() const { return board_; }
  const BoardGuide& guide() const { return guide_; }
  /// Whether more views would add little.
  bool is_complete() const;

  /// Calibrates and writes OpenCV's YAML. Throws an Error if the views are too few or too similar.
  CalibrationReport save(const std::filesystem::path& file) const;

 private:
  void take(const BoardView& view);

  Board board_;
  std::vector<BoardView> views_;
  int sightings_ = 0;
  BoardGuide guide_;
};

}  // namespace voxscope
