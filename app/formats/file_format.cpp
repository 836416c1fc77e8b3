#include "app/formats/file_format.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <optional>
#include <string>

#include "app/formats/input_file.hpp"
#include "core/base/text.hpp"

namespace voxscope {
namespace {

using namespace std::string_view_literals;
using enum FileKind;

constexpr std::string_view kBioFormats = "convert it to OME-TIFF with Fiji or Bio-Formats' bfconvert";
constexpr std::string_view kSlicer = "convert it to NRRD with 3D Slicer or SimpleITK";
constexpr std::string_view kTifffile = "save its array as a TIFF, for example with Python's tifffile";
constexpr std::string_view kExport = "export it as PNG or TIFF";

struct Signature {
  std::size_t at;
  std::string_view bytes;
  FileFormat format;
};

// The first that matches wins.
constexpr auto kSignatures = std::to_array<Signature>({
    {0, "II*\0\x10\0\0\0CR"sv, {Foreign, "Canon raw", kExport}},
    {0, "II*\0"sv, {Tiff, "TIFF"}},
    {0, "MM\0*"sv, {Tiff, "TIFF"}},
    {0, "II+\0"sv, {Tiff, "BigTIFF"}},
    {0, "MM\0+"sv, {Tiff, "BigTIFF"}},
    {0, "SIMPLE  =", {Fits, "FITS"}},
    {0, "NRRD00", {Nrrd, "NRRD"}},
    {0, "\xEF\xBB\xBFNRRD00", {Nrrd, "NRRD"}},
    {0, "VOX ", {Vox, "MagicaVoxel"}},
    {0, "VXWORLD\n", {World, "voxscope world"}},
    {0, "\x89PNG", {Picture, "PNG"}},
    {0, "\xFF\xD8\xFF", {Picture, "JPEG"}},
    {8, "WEBPVP8", {Picture, "WebP"}},
    {4,
     "jP  \r\n\x87\n\0\0\0\x14"
     "ftypjp2"sv,
     {Picture, "JPEG 2000"}},
    {0, "v/1\x01", {Picture, "OpenEXR"}},
    {0, "#?RADIANCE", {Picture, "Radiance HDR"}},
    {0, "#?RGBE", {Picture, "Radiance HDR"}},
    {4, "ftypcrx ", {Foreign, "Canon raw", kExport}},
    {4, "ftyphei", {Heif, "HEIC"}},
    {4, "ftypmif1", {Heif, "HEIF"}},
    {4, "ftypavif", {Heif, "AVIF"}},
    {4, "ftyp", {Other, "MP4"}},
    {0, "\x1A\x45\xDF\xA3", {Other, "Matroska"}},
    {8, "AVI ", {Other, "AVI"}},
    {0, "GIF8", {Other, "GIF"}},
    {0, "ZISRAWFILE", {Foreign, "Zeiss CZI", kBioFormats}},
    {0, "\xDA\xCE\xBE\x0A", {Foreign, "Nikon ND2", kBioFormats}},
    {0, "OLYMPUSRAWFORMAT", {Foreign, "Olympus OIR", kBioFormats}},
    {13, "<\0L\0M\0S\0D\0"sv, {Foreign, "Leica LIF", kBioFormats}},
    {208, "MAP ", {Foreign, "MRC", kBioFormats}},
    {128, "DICM", {Foreign, "DICOM", kSlicer}},
    {344, "n+1\0"sv, {Foreign, "NIfTI", kSlicer}},
    {4, "n+2\0"sv, {Foreign, "NIfTI", kSlicer}},
    {0, "ObjectType = ", {Foreign, "MetaImage", kSlicer}},
    {0, "\x89HDF\r\n", {Foreign, "HDF5", kTifffile}},
    {0, "\x93NUMPY", {Foreign, "NumPy", kTifffile}},
    {0, "MATLAB ", {Foreign, "MATLAB", "save its array as a TIFF with imwrite"}},
    {0, "%PDF-", {Foreign, "PDF", kExport}},
    {0, "PK\x03\x04", {Foreign, "ZIP", "unpack it first"}},
    {0,
     "\x1F\x8B\x08",
     {Foreign, "gzip", "unpack it first, and convert a NIfTI in it to NRRD with 3D Slicer"}},
});

std::optional<FileFormat> format_in(std::string_view start) {
  const auto holds = [&](std::size_t at, std::string_view bytes) {
    return at <= start.size() && start.substr(at).starts_with(bytes);
  };
  for (const auto& [at, bytes, format] : kSignatures)
    if (holds(at, bytes)) return format;
  if (holds(0, "BM") && holds(6, "\0\0\0\0"sv)) return FileFormat{Picture, "BMP"};
  if (start.size() > 2 && start[0] == 'P' && kBlanks.find(start[2]) != std::string_view::npos) {
    if (start[1] == 'F' || start[1] == 'f') return FileFormat{Picture, "PFM"};
    if (start[1] >= '1' && start[1] <= '6') return FileFormat{Picture, "PNM"};
  }
  return std::nullopt;
}

}  // namespace

FileFormat format_by_name(const std::filesystem::path& file) {
  constexpr std::array<std::pair<FileKind, std::string_view>, 7> kExtensions{{
      {Tiff, ".tif .tiff .btf .tf2 .tf8 .lsm"},
      {Fits, ".fits .fit .fts"},
      {Picture, ".png .jpg .jpeg .jpe .jfif .webp .bmp .pbm .pgm .ppm .pnm .jp2 .pfm .exr"},
      {Heif, ".avif .heic .heif"},
      {Nrrd, ".nrrd .nhdr"},
      {Vox, ".vox"},
      {World, ".vxworld"},
  }};
  const std::string extension = lower_extension(file);
  for (const auto& [kind, extensions] : kExtensions)
    if (std::ranges::count(words_of(extensions), extension) > 0) return {kind};
  return {};
}

FileFormat format_of(const std::filesystem::path& file) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored)) return format_by_name(file);
  std::array<char, 352> start{};
  const auto count = std::ifstream(file, std::ios::binary).read(start.data(), start.size()).gcount();
  return format_in({start.data(), static_cast<std::size_t>(count)}).value_or(format_by_name(file));
}

FileFormat readable_format_of(const std::filesystem::path& file) {
  const FileFormat format = format_of(file);
  if (format.kind == Foreign)
    throw Error(
        fmt::format("{}: voxscope does not read {} files; {}", file.string(), format.name, format.remedy));
  return format;
}

}  // namespace voxscope
