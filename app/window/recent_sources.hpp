#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace voxscope {

constexpr std::size_t kMaxRecentSources = 8;

/// Newest first. A missing file lists none. Throws an Error if it is damaged.
std::vector<std::string> read_recent_sources(const std::filesystem::path& file);
void write_recent_sources(const std::filesystem::path& file, const std::vector<std::string>& sources);
/// Puts a file, a folder or a stream at the front. An address with a password is never kept.
void add_recent_source(std::vector<std::string>& sources, const std::string& spec);

}  // namespace voxscope
