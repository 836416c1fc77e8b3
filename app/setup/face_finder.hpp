#pragma once

#include <filesystem>

#include "gpu/segment/foreground/faces.hpp"

namespace voxscope {

/// OpenCV's cascade for frontal faces, where OpenCV's packages put it.
std::filesystem::path installed_face_cascade();

/// Finds faces with an OpenCV cascade, which it reads on the first search. It is empty if there is no
/// such file.
FaceFinder make_face_finder(const std::filesystem::path& cascade = installed_face_cascade());

}  // namespace voxscope
