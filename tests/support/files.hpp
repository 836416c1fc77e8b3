#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace voxscope::test {

/// A file of the public test data: under $VOXSCOPE_DATA, else ../shared/data.
std::filesystem::path data_file(std::string_view name);

/// Whether VOXSCOPE_REQUIRE_DATA is 1, which makes missing data a failure.
bool data_is_required();

/// Skips the test unless the public data is there, or with a name, that file or folder of it.
#define SKIP_WITHOUT_DATA(...)                                                                             \
  if (const auto needed = ::voxscope::test::data_file("" __VA_ARGS__); !std::filesystem::exists(needed)) { \
    if (::voxscope::test::data_is_required()) FAIL() << "the public test data is required: " << needed;    \
    GTEST_SKIP() << needed << " is absent; set VOXSCOPE_DATA to the folder of the public test data";       \
  }

/// A fresh folder, removed with its contents.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }
  /// Creates a file in the folder and returns its path.
  std::filesystem::path write(std::string_view name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

std::string contents_of(const std::filesystem::path& file);

}  // namespace voxscope::test
