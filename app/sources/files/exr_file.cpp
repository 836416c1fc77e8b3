#include "app/sources/files/exr_file.hpp"

#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <fmt/ranges.h>
#include <fnmatch.h>

#include <array>
#include <opencv2/imgcodecs.hpp>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/frames/frame.hpp"

namespace voxscope {
namespace {

struct ExrChannel {
  int part;
  std::string name;
  std::string path;  ///< In lower case, after its part's name and a point.
};
using ExrChannels = std::vector<ExrChannel>;

ExrChannels channels_of(const Imf::MultiPartInputFile& file) {
  ExrChannels channels;
  for (int part = 0; part < file.parts(); ++part) {
    const Imf::Header& header = file.header(part);
    for (auto at = header.channels().begin(); at != header.channels().end(); ++at) {
      const std::string name = at.name();
      const bool needs_layer = file.parts() > 1 && name.find('.') == std::string::npos;
      channels.push_back({part, name, lower_case((needs_layer ? "." + header.name() : "") + "." + name)});
    }
  }
  return channels;
}

/// Those that match the first of the shell patterns that any does.
ExrChannels matching(const ExrChannels& channels, std::string_view patterns) {
  ExrChannels found;
  for (const std::string_view pattern : words_of(patterns)) {
    for (const ExrChannel& channel : channels)
      if (fnmatch(std::string(pattern).c_str(), channel.path.c_str(), 0) == 0) found.push_back(channel);
    if (!found.empty()) break;
  }
  return found;
}

/// Blue, green and red, or one grey channel. None if it is not clear which layer is the picture.
ExrChannels picture_among(const ExrChannels& channels) {
  if (const ExrChannels reds = matching(channels, ".r *.combined.r *.image.r *.rgb*.r *.r"); !reds.empty()) {
    ExrChannels colour;
    for (const char last : {'b', 'g', 'r'}) {
      const std::string path = reds[0].path.substr(0, reds[0].path.size() - 1) + last;
      if (const auto found = std::ranges::find(channels, path, &ExrChannel::path); found != channels.end())
        colour.push_back(*found);
    }
    return colour.size() == 3 ? colour : ExrChannels{reds[0]};
  }
  ExrChannels grey = matching(channels, ".y");
  return grey.empty() ? matching(channels, "*[!.]? *.[!a]") : grey;
}

/// What lies outside the data window is 0.
cv::Mat read_channels(Imf::MultiPartInputFile& file, const ExrChannels& channels, const std::string& name) {
  Imf::InputPart part(file, channels[0].part);
  const auto area_of = [&](const Imath::Box2i& box) {
    check_frame_size(i64{box.max.x} - box.min.x + 1, i64{box.max.y} - box.min.y + 1, name);
    return cv::Rect(cv::Point(box.min.x, box.min.y), cv::Point(box.max.x + 1, box.max.y + 1));
  };
  const Imath::Box2i window = part.header().dataWindow();
  const cv::Rect data = area_of(window), shown = area_of(part.header().displayWindow());
  cv::Mat stored(data.size(), CV_32FC(static_cast<int>(channels.size())));
  Imf::FrameBuffer buffer;
  for (std::size_t index = 0; index < channels.size(); ++index)
    buffer.insert(channels[index].name, Imf::Slice::Make(Imf::FLOAT, stored.ptr<float>() + index, window,
                                                         stored.elemSize(), stored.step));
  part.setFrameBuffer(buffer);
  part.readPixels(window.min.y, window.max.y);
  if (data == shown) return stored;
  cv::Mat picture = cv::Mat::zeros(shown.size(), stored.type());
  if (const cv::Rect both = data & shown; !both.empty())
    stored(both - data.tl()).copyTo(picture(both - shown.tl()));
  return picture;
}

}  // namespace

cv::Mat decode_exr(const std::string& file, bool as_depth) try {
  Imf::MultiPartInputFile exr(file.c_str());
  const ExrChannels all = channels_of(exr);
  // Normals and positions have a Z too, so a layer must say that it is depth.
  const ExrChannels depth =
      matching(all, ".z *.depth.z *.depth.[vyr] *.depth *.z.[zvr] *depth*.z *depth*.[vyr] *depth* .rgb*.z");
  const ExrChannels picture = picture_among(all);
  const bool is_depth = !depth.empty() && (as_depth || (picture.size() != 3 && matching(all, ".y").empty()));
  const ExrChannels& chosen = is_depth ? depth : picture;
  const bool is_colour = !is_depth && chosen.size() == 3 && chosen[2].path.ends_with(".r");
  if (chosen.size() != 1 && !is_colour) {
    std::vector<std::string_view> names;
    for (const ExrChannel& channel : all) names.emplace_back(channel.name);
    throw Error(
        fmt::format("{}: it is not clear which of its channels {} to read; save one as Z, or as R, G and B",
                    file, fmt::join(names, ", ")));
  }
  cv::Mat pixels = read_channels(exr, chosen, file);
  // Luminance with subsampled chroma, which OpenCV turns into colour.
  if (!is_depth && !matching(all, ".ry").empty())
    pixels = cv::imread(file, cv::IMREAD_ANYDEPTH | cv::IMREAD_COLOR);
  if (as_depth || is_depth) {
    // Where a ray hits nothing, renderers write 1e10 or the greatest half float.
    cv::Mat values = pixels.reshape(1);
    values.setTo(0, (values >= 1e9) | (values == 65504));
  }
  return pixels;
} catch (const Iex::BaseExc& error) {
  throw Error(fmt::format("{}: this OpenEXR file cannot be decoded: {}", file, error.what()));
}

}  // namespace voxscope
