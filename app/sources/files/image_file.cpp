#include "app/sources/files/image_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <climits>
#include <opencv2/imgcodecs.hpp>

extern "C" {
#include <libavutil/crc.h>
#include <libavutil/intreadwrite.h>
}

#include "app/formats/file_format.hpp"
#include "app/formats/input_file.hpp"
#include "app/sources/files/exr_file.hpp"
#include "app/sources/files/heif_file.hpp"
#include "app/sources/files/image_header.hpp"
#include "app/sources/mask_frames.hpp"
#include "app/sources/mat.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace voxscope {
namespace {

/// Empty if the bytes are no image, which OpenCV reports in either of two ways.
cv::Mat decode(std::string& bytes, const ImageHeader& header) {
  try {
    // Unlike IMREAD_UNCHANGED, these flags apply the EXIF orientation.
    return cv::imdecode(cv::Mat(1, static_cast<int>(bytes.size()), CV_8U, bytes.data()),
                        cv::IMREAD_ANYDEPTH | (header.grey ? cv::IMREAD_GRAYSCALE : cv::IMREAD_ANYCOLOR) |
                            (header.orientation ? cv::IMREAD_IGNORE_ORIENTATION : 0));
  } catch (const cv::Exception&) {
    return {};
  }
}

cv::Mat upright(cv::Mat image, int orientation) {
  if (orientation >= 5) image = image.t();
  const int turn = (orientation - 1) % 4;
  // Left to right, both ways, and top to bottom.
  if (turn > 0) cv::flip(image, image, std::array{1, -1, 0}.at(turn - 1));
  return image;
}

/// Makes a PFM's factor 1 or -1, whose sign is the byte order, since OpenCV would divide by it. Returns
/// whether it may mean a unit. Middlebury's 1/255 only tells viewers where white is.
bool drop_scale(std::string& bytes) {
  const std::vector<std::string_view> words = words_of(std::string_view(bytes).substr(0, 80));
  const double scale = words.size() > 3 ? number_in<double>(words[3]).value_or(1) : 1;
  if (std::abs(scale) == 1) return false;
  bytes.replace(words[3].data() - bytes.data(), words[3].size(), scale < 0 ? "-1" : "1");
  return std::abs(255 * std::abs(scale) - 1) > 0.01;
}

/// Gives each index of a PNG's palette its own number as its grey, since OpenCV gives only the colours.
void make_palette_grey(std::string& bytes) {
  constexpr std::size_t kColourType = 25, kFirstChunk = 8, kChunkFrame = 12;
  if (bytes.size() <= kColourType || bytes[kColourType] != 3) return;
  for (std::size_t at = kFirstChunk, length = 0; at + kChunkFrame <= bytes.size(); at += length) {
    length = kChunkFrame + AV_RB32(&bytes[at]);
    if (bytes.compare(at + 4, 4, "PLTE") != 0) continue;
    std::string chunk = "....PLTE";
    for (int index = 0; index < 256; ++index) chunk.append(3, static_cast<char>(index));
    AV_WB32(chunk.data(), 3 * 256);
    const u32 sum = ~av_crc(av_crc_get_table(AV_CRC_32_IEEE_LE), ~0U, reinterpret_cast<const u8*>(&chunk[4]),
                            chunk.size() - 4);
    chunk.append(4, 0);
    AV_WB32(&chunk[chunk.size() - 4], sum);
    bytes.replace(at, length, chunk);
    return;
  }
}

}  // namespace

bool is_image_file(const std::filesystem::path& file) {
  const FileFormat format = readable_format_of(file);
  if (format.kind != FileKind::Picture || format_by_name(file).is_image()) return format.is_image();
  constexpr std::size_t kLongestFirstPicture = 32 << 20;
  std::string start(std::min(kLongestFirstPicture, std::filesystem::file_size(file)), 0);
  open_input(file).read(start.data(), std::ssize(start));
  const ImageHeader header = read_image_header(start);
  return !header.animated && !header.is_followed;
}

PictureNotes decode_image(const std::filesystem::path& file, const std::function<void(const FrameView&)>& use,
                          SourceRole role) {
  const std::string name = file.string();
  const FileFormat format = readable_format_of(file);
  if (format.name == "OpenEXR") {
    use(as_view(decode_exr(name, role == SourceRole::Depth), name));
    return {};
  }
  std::string bytes = read_file(file, INT_MAX);
  if (role == SourceRole::Masks) {
    const bool is_lossy_webp = format.name == "WebP" && bytes.find("VP8L") == std::string::npos;
    if (format.name == "JPEG" || format.kind == FileKind::Heif || is_lossy_webp)
      refuse_lossy_masks(name, format.name);
    if (format.name == "PNG") make_palette_grey(bytes);
  }
  if (format.kind == FileKind::Heif) {
    const HeifPicture picture = decode_heif(bytes, name);
    use(as_view(picture.pixels, name));
    return {picture.has_others};
  }
  const bool has_scale = format.name == "PFM" && drop_scale(bytes);
  const ImageHeader header = read_image_header(bytes);
  if (header.width > 0 && header.height > 0) check_frame_size(header.width, header.height, name);
  if (!header.complete)
    throw Error(fmt::format("{}: the image is truncated; copy or download it again", name));

  const cv::Mat image = decode(bytes, header);
  if (image.empty() && header.animated)
    throw Error(fmt::format("{}: this animation cannot be read; convert it to a video", name));
  if (image.empty() && !format.name.empty()) {
    throw Error(
        fmt::format("{}: this {} file cannot be decoded; if another program opens it, convert it to TIFF",
                    name, format.name));
  }
  if (image.empty())
    throw Error(fmt::format("{}: not an image, or a damaged one; check that another program opens it", name));
  check_frame_size(image.cols, image.rows, name);
  use(as_view(upright(image, header.orientation.value_or(1)), name));
  return {header.animated, has_scale};
}

}  // namespace voxscope
