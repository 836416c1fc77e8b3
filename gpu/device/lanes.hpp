#pragma once

#include <span>
#include <vector>

namespace voxscope {

/// Launches in the left lane may run beside those in the right. One in both follows all that came before it.
enum class Lane { Both, Left, Right };

/// For each launch of a sequence in these lanes, the earlier ones that it waits for directly.
inline std::vector<std::vector<int>> predecessors_in(std::span<const Lane> lanes) {
  std::vector<std::vector<int>> all;
  int left = -1, right = -1;  // The latest launch in each lane.
  for (const Lane lane : lanes) {
    const auto index = static_cast<int>(all.size());
    std::vector<int>& earlier = all.emplace_back();
    if (lane != Lane::Right && left >= 0) earlier.push_back(left);
    if (lane != Lane::Left && right >= 0 && (lane == Lane::Right || right != left)) earlier.push_back(right);
    if (lane != Lane::Right) left = index;
    if (lane != Lane::Left) right = index;
  }
  return all;
}

}  // namespace voxscope
