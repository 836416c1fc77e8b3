#pragma once

#include <filesystem>

#include "core/frames/volume.hpp"

namespace voxscope {

/// The directions in a mesh that a viewer shows to the right and upwards.
struct Placement {
  Vec3f right, up;
};

/// Writes binary glTF 2.0 with vertex colours, standing on the origin. A mesh that is not in metres is
/// scaled to 2 m, which suits viewers. Throws an Error that names the file.
void write_glb(const std::filesystem::path& file, const Mesh& mesh, const Placement& placement);

}  // namespace voxscope
