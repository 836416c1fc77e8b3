#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include "core/base/error.hpp"
#include "core/base/portable.hpp"

namespace voxscope {

/// ".png" for "Photo.PNG"; empty where there is none.
std::string lower_extension(const std::filesystem::path& file);

/// The Error for an open or a read of `file` that failed with this `errno`.
Error unreadable(const std::filesystem::path& file, int cause);

/// Throws an Error that names the file if it is missing, a folder, unreadable or empty. It does not
/// open the file, so a pipe passes and loses nothing.
void check_input(const std::filesystem::path& file);

/// Checks a file and opens it for bytes.
std::ifstream open_input(const std::filesystem::path& file);

/// Checks a file or pipe and reads all of it. Throws an Error if it has more than `limit` bytes.
std::string read_file(const std::filesystem::path& file, std::size_t limit);

}  // namespace voxscope
