#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "core/camera/pose.hpp"

// The text files of the TUM RGB-D benchmark: a time and its values on each line. Readers sort by time, give
// it in seconds, and throw an Error that names the file and the line.

namespace voxscope {

struct TumList {
  std::vector<std::filesystem::path> files;
  std::vector<double> clocks_s;
};

TumList read_tum_list(const std::filesystem::path& file);

/// Lines of `time tx ty tz qx qy qz qw`, unless a header gives another order.
std::vector<TimedPose> read_poses(const std::filesystem::path& file);
void write_poses(const std::filesystem::path& file, std::span<const TimedPose> poses);

}  // namespace voxscope
