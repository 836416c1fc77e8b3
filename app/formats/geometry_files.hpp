#pragma once

#include <filesystem>

#include "core/base/view.hpp"
#include "core/frames/volume.hpp"

// Little-endian files of geometry. A mesh far from its origin is written in doubles, which STL has only as
// text. Each throws an Error that names the file.

namespace voxscope {

void write_ply(const std::filesystem::path& file, const Mesh& mesh);
void write_stl(const std::filesystem::path& file, const Mesh& mesh);
void write_pfm(const std::filesystem::path& file, const HostImage<float>& image);

}  // namespace voxscope
