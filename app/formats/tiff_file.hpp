#pragma once

#include <tiffio.h>

#include <filesystem>
#include <string>
#include <string_view>

#include "core/base/portable.hpp"

namespace voxscope {

/// An open libtiff handle, whose complaints are kept for errors and never printed.
class TiffFile {
 public:
  /// Takes over `descriptor`. `mode` is libtiff's. If the file is refused, `handle` is null.
  TiffFile(int descriptor, const std::filesystem::path& file, const char* mode);
  ~TiffFile();
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;

  TIFF* handle() const { return handle_; }
  const std::string& name() const { return name_; }
  bool complained() const { return !complaint_.empty(); }
  /// Throws an Error with the file's name and libtiff's first complaint.
  [[noreturn]] void refuse(std::string_view cause) const;

  /// A tag of the current page, in the type that libtiff documents for it.
  template <class T>
  T tag(u32 number, T otherwise = {}) const {
    TIFFGetField(handle_, number, &otherwise);
    return otherwise;
  }

 private:
  std::string name_;
  std::string complaint_;
  TIFF* handle_ = nullptr;
};

}  // namespace voxscope
