#pragma once

#include <filesystem>
#include <string>
#include <vector>

// What the window remembers besides its settings: named lists of text, in one file.

namespace voxscope {

constexpr std::size_t kMaxRecent = 8;

std::filesystem::path recent_file();
/// A missing file or list is empty. Throws an Error if it is damaged.
std::vector<std::string> read_recent(const std::filesystem::path& file, const std::string& list);
/// The file's other lists stay, unless it is damaged.
void write_recent(const std::filesystem::path& file, const std::string& list,
                  const std::vector<std::string>& names);
/// Puts a file, a folder or a stream at the front. An address with a password is never kept.
void add_recent(std::vector<std::string>& names, const std::string& spec);

}  // namespace voxscope
