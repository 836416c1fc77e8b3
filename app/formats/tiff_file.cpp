#include "app/formats/tiff_file.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdarg>
#include <cstdio>

#include "app/formats/output_file.hpp"
#include "app/formats/tiff.hpp"
#include "core/base/error.hpp"

namespace voxscope {
namespace {

int keep_first(TIFF* /*handle*/, void* complaint, const char* /*module*/, const char* format,
               va_list values) {
  std::array<char, 200> text{};
  std::vsnprintf(text.data(), text.size(), format, values);
  if (auto* kept = static_cast<std::string*>(complaint); kept != nullptr && kept->empty())
    *kept = text.data();
  return 1;
}

}  // namespace

TiffFile::TiffFile(int descriptor, const std::filesystem::path& file, const char* mode)
    : name_(file.string()) {
  TIFFOpenOptions* options = TIFFOpenOptionsAlloc();
  TIFFOpenOptionsSetErrorHandlerExtR(options, keep_first, &complaint_);
  TIFFOpenOptionsSetWarningHandlerExtR(options, keep_first, nullptr);
  handle_ = TIFFFdOpenExt(descriptor, file.filename().c_str(), mode, options);
  TIFFOpenOptionsFree(options);
  if (handle_ == nullptr) close(descriptor);
  // What libtiff could work around does not explain a later failure.
  if (handle_ != nullptr) complaint_.clear();
}

TiffFile::~TiffFile() {
  if (handle_ != nullptr) TIFFClose(handle_);
}

void TiffFile::refuse(std::string_view cause) const {
  throw Error(fmt::format("{}: {}{}; save or copy it again", name_, cause,
                          complained() ? " (" + complaint_ + ")" : ""));
}

void write_label_tiff(const std::filesystem::path& file, HostView<const u32> labels) {
  OutputFile output(file);
  {
    errno = EIO;
    const TiffFile tiff(dup(output.descriptor()), file, "w");
    TIFF* handle = tiff.handle();
    if (handle == nullptr) fail_to_write(file, errno);
    TIFFSetField(handle, TIFFTAG_IMAGEWIDTH, labels.extent.x);
    TIFFSetField(handle, TIFFTAG_IMAGELENGTH, labels.extent.y);
    TIFFSetField(handle, TIFFTAG_SAMPLESPERPIXEL, 1);
    TIFFSetField(handle, TIFFTAG_BITSPERSAMPLE, 32);
    TIFFSetField(handle, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_INT);
    TIFFSetField(handle, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    TIFFSetField(handle, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(handle, TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
    TIFFSetField(handle, TIFFTAG_ZIPQUALITY, 1);
    TIFFSetField(handle, TIFFTAG_ROWSPERSTRIP, 64);
    std::vector<u32> row;  // libtiff may change what it is given.
    for (int y = 0; y < labels.extent.y; ++y) {
      row.assign(labels.row(y), labels.row(y) + labels.extent.x);
      if (TIFFWriteScanline(handle, row.data(), y, 0) < 0) fail_to_write(file, errno);
    }
    if (TIFFFlush(handle) == 0) fail_to_write(file, errno);
  }
  output.commit();
}

}  // namespace voxscope
