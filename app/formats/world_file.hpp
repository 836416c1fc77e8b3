#pragma once

#include <filesystem>
#include <istream>

#include "core/results/scan.hpp"

// A saved world. docs/depth.md gives its layout. Each function throws an Error that names the file.

namespace voxscope {

constexpr std::string_view kWorldExtension = ".vxworld";

/// Whether it exists, and is one by its content or its name.
bool is_world_file(const std::filesystem::path& file);

Scan parse_world(std::istream& stream, const std::string& source);
Scan read_world(const std::filesystem::path& file);
void write_world(const std::filesystem::path& file, const Scan& scan);

}  // namespace voxscope
