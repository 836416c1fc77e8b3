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
  float depth_scale = 0;  ///< The units per metre of their data set, should they be depth. 0: unknown.
};

/// One image, those in a folder, or those that match a shell's pattern. Throws an Error if there are none.
PictureList list_pictures(const std::string& spec);
/// The images that a TUM list, such as rgb.txt, names.
PictureList read_picture_list(const std::filesystem::path& list);

}  // namespace voxscope
