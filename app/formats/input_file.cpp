#include "app/formats/input_file.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace voxscope {
namespace {

namespace fs = std::filesystem;

Error empty_file(const fs::path& file) {
  return Error{fmt::format("{}: the file is empty; save or copy it again", file.string())};
}

}  // namespace

Error unreadable(const fs::path& file, int cause) {
  const char* remedy = cause == EACCES ? "check its permissions" : "check the path and the disk";
  return Error{fmt::format("{}: cannot read it: {}; {}", file.string(), std::strerror(cause), remedy)};
}

std::string lower_extension(const fs::path& file) { return lower_case(file.extension().string()); }

void check_input(const fs::path& file) {
  std::error_code error;
  const fs::file_status status = fs::status(file, error);
  if (status.type() == fs::file_type::not_found)
    throw Error(fmt::format("{}: no such file; check the name and the folder", file.string()));
  if (error) throw unreadable(file, error.value());
  if (fs::is_directory(status))
    throw Error(fmt::format("{}: this is a folder; name a file in it", file.string()));
  if (access(file.c_str(), R_OK) != 0) throw unreadable(file, errno);
  if (fs::is_regular_file(status) && fs::file_size(file, error) == 0) throw empty_file(file);
}

std::ifstream open_input(const fs::path& file) {
  check_input(file);
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw unreadable(file, errno);
  return stream;
}

std::string read_file(const fs::path& file, std::size_t limit) {
  std::ifstream stream = open_input(file);
  const auto check_size = [&](std::size_t bytes) {
    if (bytes > limit) {
      throw Error(
          fmt::format("{}: the file is past the limit of {} bytes for its kind; check that it is the "
                      "right one",
                      file.string(), limit));
    }
  };
  std::string bytes;
  if (fs::is_regular_file(file)) {
    check_size(fs::file_size(file));
    bytes.reserve(fs::file_size(file));
  }
  std::array<char, 1 << 16> piece{};
  while (stream.read(piece.data(), piece.size()).gcount() > 0) {
    bytes.append(piece.data(), stream.gcount());
    check_size(bytes.size());
  }
  if (stream.bad()) throw unreadable(file, errno);
  if (bytes.empty()) throw empty_file(file);
  return bytes;
}

}  // namespace voxscope
