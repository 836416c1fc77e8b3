#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace voxscope::test {

/// A file of the public test data: under $VOXSCOPE_DATA, else ../shared/data.
std::filesystem::path data_file(std::string_view name);

#define SKIP_WITHOUT_DATA()                                      \
  if (!std::filesystem::exists(::voxscope::test::data_file(""))) \
  GTEST_SKIP() << "the public test data is absent; set VOXSCOPE_DATA to its folder"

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
