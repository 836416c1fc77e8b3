#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace voxscope {

/// The files of a sequence, in order.
struct PictureList {
  std::vector<std::filesystem::path> files;
  std::vector<double> clocks_s;    ///< One for each file, or none. They rise.
  std::filesystem::path left_out;  ///< A picture beside them that is not read, if there is one.
};

/// The images in a folder, or those that match a shell's pattern. Throws an Error if there are none.
PictureList list_pictures(const std::string& spec);

}  // namespace voxscope
