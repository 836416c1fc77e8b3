#pragma once

#include <future>
#include <vector>

#include "gpu/device/buffer.hpp"
#include "gpu/segment/foreground/faces.hpp"
#include "gpu/segment/foreground/seeds.hpp"

namespace voxscope::foreground {

/// The side of the squares that divide a frame into about `count`.
int side_for(Size2 size, int count);

/// Where one frame stands among the searches for faces.
///
/// A search runs on a thread of its own, and its answer is taken a fixed number of frames later, waiting
/// for it if need be. So masks never depend on how long it took.
class FaceSearch {
 public:
  /// Follows `before`, which is null at a start. Returns the bodies that this frame learns of, in cells of
  /// `cell_side` pixels. A start waits for its own search, since it may be the only frame.
  Bodies advance(const FaceSearch* before, const FaceFinder& find, Planes<const u8> frame, int cell_side,
                 Device& device, Buffer<u8>& grey);
  /// Whether it is this frame that is being searched.
  bool began() const { return age_ == 0; }

 private:
  int age_ = 0;
  bool answered_ = false;  ///< `latest_` is from a search before the pending one.
  std::vector<Face> latest_;
  std::shared_future<std::vector<Face>> pending_;
};

}  // namespace voxscope::foreground
