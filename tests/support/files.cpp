#include "tests/support/files.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace voxscope::test {

std::filesystem::path data_file(std::string_view name) {
  const char* folder = std::getenv("VOXSCOPE_DATA");
  return std::filesystem::absolute(folder != nullptr ? folder : "../shared/data") / name;
}

bool data_is_required() {
  const char* value = std::getenv("VOXSCOPE_REQUIRE_DATA");
  return value != nullptr && std::string_view(value) == "1";
}

ScratchFolder::ScratchFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "voxscope-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot create " + pattern);
  path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path ScratchFolder::write(std::string_view name, std::string_view bytes) const {
  std::ofstream(path_ / name, std::ios::binary) << bytes;
  return path_ / name;
}

std::string contents_of(const std::filesystem::path& file) {
  std::ostringstream bytes;
  bytes << std::ifstream(file, std::ios::binary).rdbuf();
  return bytes.str();
}

}  // namespace voxscope::test
